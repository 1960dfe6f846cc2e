"""The map, and the panel beside it."""
