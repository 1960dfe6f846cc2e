"""Celery workers. The job's row in the database is the truth, and a message only says "look"."""
