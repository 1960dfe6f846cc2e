"""Find the emptiest spots of the map, and measure how much of it is covered."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from isgen.arrays import Floats, Point
from isgen.errors import InputError
from isgen.generator.search.reachable import Reach

COVERAGE_RADIUS = 0.25
_EDGE = 0.15
"""Targets keep this far inside the estimated reach, whose rim is uncertain and slow to hit."""
_GRID_POINTS = 20_000


class GapPlan(NamedTuple):
    targets: list[Point]
    region: shapely.Geometry


def plan_gaps(known: ArrayLike, reach: Reach, count: int, within: Sequence[Point] | None = None) -> GapPlan:
    """Each target is the spot furthest from all datasets and from the targets before it.

    The whole map is filled with tables of the usual size. A selection may go wherever any table can.
    """
    region = (reach.usual if within is None else reach.any).buffer(-_EDGE)
    if within is not None:
        region = region.intersection(_selection(within))
    spots = _grid(region)
    if len(spots) == 0:
        raise InputError("No part of that region is within reach. Select another, or fix fewer sizes.")
    room = _distances(spots, known)
    targets = []
    for _ in range(count):
        spot = spots[room.argmax()]
        targets.append((float(spot[0]), float(spot[1])))
        room = np.minimum(room, np.linalg.norm(spots - spot, axis=1))
    return GapPlan(targets, region)


def coverage(positions: ArrayLike, region: shapely.Geometry) -> float:
    """The share of the region that lies within ``COVERAGE_RADIUS`` of a dataset."""
    spots = _grid(region)
    return float(np.mean(_distances(spots, positions) <= COVERAGE_RADIUS)) if len(spots) else 0.0


def _selection(vertices: Sequence[Point]) -> shapely.Geometry:
    try:
        ring = np.array(vertices, dtype=np.float64)
    except (TypeError, ValueError):
        ring = np.empty(0)
    if ring.ndim != 2 or ring.shape[1] != 2 or len(ring) < 3 or not (np.abs(ring) < 1e6).all():
        raise InputError("A region needs at least three corners, each two numbers: z1 and z2.")
    # A lasso drawn by hand often crosses itself.
    return shapely.make_valid(shapely.Polygon(ring), method="structure", keep_collapsed=False)


def _grid(region: shapely.Geometry) -> Floats:
    if region.area == 0:
        return np.empty((0, 2))
    left, bottom, right, top = region.bounds
    side = int(_GRID_POINTS**0.5)
    z1, z2 = np.meshgrid(np.linspace(left, right, side), np.linspace(bottom, top, side))
    inside = shapely.contains_xy(region, z1, z2)
    return np.column_stack([z1[inside], z2[inside]])


def _distances(spots: Floats, positions: ArrayLike) -> Floats:
    """From each spot to the nearest position."""
    points = np.reshape(np.asarray(positions, dtype=np.float64), (-1, 2))
    return np.asarray(KDTree(points).query(spots)[0]) if len(points) else np.full(len(spots), np.inf)
