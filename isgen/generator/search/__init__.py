"""Tuning a mixture until its table has the position or the features that were asked for."""
