"""Generating datasets: one, a batch that fills the gaps, or a series."""
