"""Helpers that know nothing of datasets: files, text, validation, compiling and processes."""
