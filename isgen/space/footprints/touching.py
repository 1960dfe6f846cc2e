"""Which points lie in which triangles. It answers as shapely does, without making an object for each."""

import math

import numpy as np
import shapely

from isgen.arrays import Bools, Floats, Ints

_ROUNDING = 1e-15
"""The relative error of a difference of two products of differences is at most a third of this."""


def touching_pairs(points: Floats, triangles: Floats) -> tuple[Ints, Ints]:
    """Each point with each triangle that it is in, or on the edge of. A triangle is three points."""
    corners = np.ascontiguousarray(triangles.T)  # By axis, corner and triangle.
    point, triangle = _boxed(points, corners.min(axis=1), corners.max(axis=1))
    x, y = corners.take(triangle, axis=2) - points.T.take(point, axis=1)[:, None]
    inside, outside = _sides(x, y)
    inside |= ((x == 0) & (y == 0)).any(axis=0)
    close = ~(inside | outside)
    inside[close] = shapely.intersects_xy(shapely.polygons(triangles[triangle[close]]), points[point[close]])
    return point[inside], triangle[inside]


def _sides(x: Floats, y: Floats) -> tuple[Bools, Bools]:
    """Whether the origin is inside these corners, and whether outside. Neither if rounding could decide."""
    one, other = x * np.roll(y, 1, axis=0), y * np.roll(x, 1, axis=0)
    turn, doubt = one - other, _ROUNDING * np.abs(one + other)
    left, right = turn > doubt, turn < -doubt
    inside, outside = left.all(axis=0) | right.all(axis=0), left.any(axis=0) & right.any(axis=0)
    return np.asarray(inside), np.asarray(outside)


def _boxed(points: Floats, low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """Each point with each box that holds it, found in horizontal strips of points that are sorted by x."""
    count, order = len(points), np.argsort(points[:, 0])
    x, y = points[order].T
    floors = np.sort(y)[:: math.isqrt(count) + 1]
    keys = np.sort(floors.searchsorted(y, "right") * count + np.arange(count))
    box, strip = _ranges(floors.searchsorted(low[1], "right"), floors.searchsorted(high[1], "right") + 1)
    ends = x.searchsorted(low[0]), x.searchsorted(high[0], "right")
    crossing, place = _ranges(*(keys.searchsorted(strip * count + end[box]) for end in ends))
    rank, box = keys[place] % count, box[crossing]
    held = (low[1][box] <= y[rank]) & (y[rank] <= high[1][box])
    return order[rank[held]], box[held]


def _ranges(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """For every member of these ranges, the number of its range and itself."""
    lengths = stops - starts
    number = np.arange(len(starts)).repeat(lengths)
    return number, np.arange(len(number)) + (stops - lengths.cumsum())[number]
