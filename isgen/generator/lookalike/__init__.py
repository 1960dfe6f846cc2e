"""Fit the mixture to a real table, and move it on the map. docs/look-alikes.md describes the method."""

from isgen.generator.lookalike.search import Lookalike

__all__ = ["Lookalike"]
