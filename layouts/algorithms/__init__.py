"""The Algorithms page: every algorithm's footprint, side by side."""
