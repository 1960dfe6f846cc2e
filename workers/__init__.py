"""Celery workers. The job's row in the database is the truth, and a message only says "look"."""

COMPILING = b"c"
"""A worker writes this to its launcher when it begins to compile, and the launcher tells the user."""
