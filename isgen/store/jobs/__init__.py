"""The rows of jobs and workers."""
