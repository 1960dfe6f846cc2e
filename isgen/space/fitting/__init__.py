"""Fitting a space to a table of features and results."""
