"""Queueing work, and doing it in a worker."""
