"""N4: how often a point between two rows of one side is nearest to a row of the other."""

import numpy as np

from isgen.arrays import Bools, Ints, Singles
from isgen.features.distances import BLOCK, LANES, round_up, squared_distances
from isgen.features.splitmix import uniform
from isgen.jit import kernel

MAX_POINTS = 2000


@kernel
def stray_share(table: Singles, n_attributes: int, side: Bools, stream: int) -> float:
    """The share of a side's interpolated points that stray. Each side draws from its own ``stream``."""
    members = np.flatnonzero(side)
    n_points = min(len(table), MAX_POINTS)
    strays = 0
    for first in range(0, n_points, BLOCK):
        size = min(BLOCK, n_points - first)
        points = interpolate(table, n_attributes, members, stream * MAX_POINTS + first, size)
        nearest = nearest_rows(table, points)
        for point in range(size):
            strays += not side[nearest[point]]
    return strays / n_points


@kernel
def interpolate(table: Singles, n_attributes: int, members: Ints, first_point: int, size: int) -> Singles:
    """Points (as columns) between two different members, with a separate weight for each attribute."""
    points = np.zeros((table.shape[1], round_up(size, LANES)), dtype=np.float32)
    stride = n_attributes + 2
    draws = np.empty(size * stride)
    for index in range(len(draws)):  # In a loop of their own, they vectorise.
        draws[index] = uniform(first_point * stride + index)
    for point in range(size):
        draw = point * stride
        one = int(draws[draw] * len(members))
        other = one + 1 + int(draws[draw + 1] * (len(members) - 1))
        start, end = members[one], members[other - len(members) if other >= len(members) else other]
        for attribute in range(n_attributes):
            weight = np.float32(draws[draw + 2 + attribute])
            origin = table[start, attribute]
            points[attribute, point] = origin + weight * (table[end, attribute] - origin)
    return points


@kernel
def nearest_rows(table: Singles, points: Singles) -> Ints:
    count = points.shape[1]
    squares = np.empty(count, dtype=np.float32)
    least = np.full(count, np.inf, dtype=np.float32)
    nearest = np.zeros(count, dtype=np.int32)
    for row in range(len(table)):
        squared_distances(table, row, points, count, squares)
        for point in range(count):
            square, known = squares[point], least[point]
            nearest[point] = np.int32(row) if square < known else nearest[point]
            least[point] = square if square < known else known
    return nearest.astype(np.int64)
