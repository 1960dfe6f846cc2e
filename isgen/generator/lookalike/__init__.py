"""Fit the mixture to a real table, and move it on the map. docs/your-data.md describes the method."""

from isgen.generator.lookalike.search import LookalikeSearch

__all__ = ["LookalikeSearch"]
