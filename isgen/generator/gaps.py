"""Find the emptiest spots of the map, and measure how much of it is covered."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy
import shapely
from numpy.typing import ArrayLike

from isgen._support.arrays import Floats, Point
from isgen.errors import InputError
from isgen.generator.reachable import Reach

COVERAGE_RADIUS = 0.25
"""The distance on the map within which a dataset covers a spot."""
_EDGE = 0.15
"""Targets keep this far inside the estimated reach, whose rim is uncertain and slow to hit."""
_COVERAGE_POINTS, _CANDIDATE_POINTS, _JUDGED_POINTS = 20_000, 3_600, 1_600


class GapPlan(NamedTuple):
    """The targets that would fill the map's gaps, and the region that they were chosen from.

    Attributes
    ----------
    targets : list of (float, float)
        The positions to generate datasets at, in the order in which they were chosen.
    region : shapely.Geometry
        The part of the map that is both selected and within reach.
    """

    targets: list[Point]
    region: shapely.Geometry


def plan_gaps(known: ArrayLike, reach: Reach, count: int, within: Sequence[Point] | None = None) -> GapPlan:
    """Choose targets in the emptiest parts of the map.

    Each in turn is the spot that brings the region's emptiest parts nearest to a dataset. A spot counts for
    less the nearer it is to an earlier target, so that they spread over the region. The region is where sound
    tables can go. Only if none of that is selected is it where any table can.

    Parameters
    ----------
    known : array-like of shape (n, 2)
        The positions of the datasets that exist.
    reach : Reach
        Where a search can go, from ``reach``.
    count : int
        How many targets to choose.
    within : sequence of (float, float), optional
        The corners of a polygon that the targets must lie in.

    Returns
    -------
    GapPlan

    Examples
    --------
    >>> import shapely
    >>> strip = shapely.box(0, 0, 4, 1)
    >>> [(z1, z2)] = plan_gaps([(0, 0.5)], Reach(strip, strip), count=1).targets
    >>> z1 > 2
    True
    """
    regions = [region.buffer(-_EDGE) for region in reach]
    if within is not None:
        regions = [region.intersection(_selection(within)) for region in regions]
    region = next((region for region in regions if len(_grid(region, _JUDGED_POINTS))), None)
    if region is None:
        remedy = (
            "Fix fewer sizes." if within is None else "Select a part that lies nearer the known datasets."
        )
        raise InputError(f"No part of that region is within reach. {remedy}")
    spots, judged = _grid(region, _CANDIDATE_POINTS), _grid(region, _JUDGED_POINTS)
    spots = np.vstack([spots, judged])
    # Fourth powers put the largest holes first, and their middles before their rims.
    remoteness = (scipy.spatial.distance.cdist(spots, judged, "sqeuclidean") ** 2).astype(np.float32)
    emptiness = (np.minimum(_distances(judged, known), 1e3) ** 4).astype(np.float32)
    spacing, room, targets = math.sqrt(region.area / count), np.ones(len(spots)), []
    for _ in range(count):
        gains = np.maximum(emptiness - remoteness, 0).sum(axis=1) + 1e-12
        best = (gains * room**6).argmax()
        room = np.minimum(room, np.linalg.norm(spots - spots[best], axis=1) / spacing)
        targets.append((float(spots[best, 0]), float(spots[best, 1])))
        emptiness = np.minimum(emptiness, remoteness[best])
    return GapPlan(targets, region)


def coverage(positions: ArrayLike, region: shapely.Geometry) -> float:
    """The share of a region that lies within ``COVERAGE_RADIUS`` of a dataset.

    Parameters
    ----------
    positions : array-like of shape (n, 2)
        The datasets' positions.
    region : shapely.Geometry
        A part of the map, such as a ``GapPlan``'s.

    Examples
    --------
    >>> import shapely
    >>> round(coverage([(0.5, 0.5)], shapely.box(0, 0, 1, 1)), 1)
    0.2
    """
    spots = _grid(region, _COVERAGE_POINTS)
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


def _grid(region: shapely.Geometry, points: int) -> Floats:
    if region.area == 0:
        return np.empty((0, 2))
    left, bottom, right, top = region.bounds
    side = int(points**0.5)
    z1, z2 = np.meshgrid(np.linspace(left, right, side), np.linspace(bottom, top, side))
    inside = shapely.contains_xy(region, z1, z2)
    return np.column_stack([z1[inside], z2[inside]])


def _distances(spots: Floats, positions: ArrayLike) -> Floats:
    """The distance from each spot to the nearest position."""
    points = np.reshape(np.asarray(positions, dtype=np.float64), (-1, 2))
    return (
        np.asarray(scipy.spatial.KDTree(points).query(spots)[0])
        if len(points)
        else np.full(len(spots), np.inf)
    )
