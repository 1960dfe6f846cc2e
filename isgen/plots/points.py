"""What the map knows of one dataset."""

from collections.abc import Mapping
from typing import NamedTuple

from isgen._support.arrays import Point


class Performance(NamedTuple):
    """How the algorithms did on one dataset."""

    errors: Mapping[str, float]
    """By algorithm, for those that have a number."""
    failed: frozenset[str] = frozenset()
    good: frozenset[str] = frozenset()
    best: tuple[str, ...] = ()
    """All that tie for the lowest error."""
    final: bool = False
    """Whether no more results can come, as for a row of an imported table."""
    unavailable: frozenset[str] = frozenset()
    """The algorithms that cannot run, so that a result which they lack will not come."""


class MapPoint(NamedTuple):
    """A dataset as the map draws it."""

    id: int | str
    """A stored dataset's id, or any text that names a row of an imported table."""
    name: str
    origin: str
    z: Point
    values: Mapping[str, float]
    """The sizes and features that are known, by the keys of their colourings."""
    missed: bool = False
    """Whether it was generated for a target that it did not reach."""
    performance: Performance | None = None
    """None for a metric that a published table lacks."""
