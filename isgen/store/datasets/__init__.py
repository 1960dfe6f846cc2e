"""The rows of datasets, their tables and their recipes."""
