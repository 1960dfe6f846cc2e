"""N4: how often a point between two rows of one side is nearest to a row of the other."""

import numpy as np

from isgen._support.arrays import Bools, Ints, Singles
from isgen._support.compiling import inline_kernel, kernel
from isgen.features.distances import BLOCK, LANES, round_up, squared_distances
from isgen.features.splitmix import uniform

MAX_POINTS = 2000


@kernel
def stray_share(table: Singles, n_attributes: int, inside: Bools, label: int) -> float:
    """The share of interpolated points that stray, averaged over a class and the rest."""
    n_points, total = min(len(table), MAX_POINTS), 0.0
    members = np.empty(len(table), dtype=np.int64)
    for stream, side in ((2 * label, True), (2 * label + 1, False)):  # Each side draws from its own stream.
        n_members = strays = 0
        for row in range(len(table)):
            members[n_members] = row
            n_members += inside[row] == side
        for first in range(0, n_points, BLOCK):
            size = min(BLOCK, n_points - first)
            points = _interpolate(table, n_attributes, members[:n_members], stream * MAX_POINTS + first, size)
            strays += _count_strays(points, size, table, inside, side)
        total += strays / n_points
    return total / 2


@inline_kernel
def _interpolate(table: Singles, n_attributes: int, members: Ints, first_point: int, size: int) -> Singles:
    """Points (as columns) between two different members, with a separate weight for each attribute."""
    points = np.empty((table.shape[1], round_up(size, LANES)), dtype=np.float32)
    points.fill(0)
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


@inline_kernel
def _count_strays(points: Singles, size: int, table: Singles, inside: Bools, side: bool) -> int:
    """How many of the first ``size`` points are nearest to a row that is not on the side."""
    count = points.shape[1]
    squares, least = np.empty(count, dtype=np.float32), np.empty(count, dtype=np.float32)
    strays = np.empty(count, dtype=np.int32)
    least[:] = np.inf
    for row in range(len(table)):
        squared_distances(table, row, points, count, squares)
        is_outside = np.int32(inside[row] != side)
        for point in range(count):
            square, known = squares[point], least[point]
            strays[point] = is_outside if square < known else strays[point]
            least[point] = square if square < known else known
    total = 0
    for point in range(size):
        total += strays[point]
    return total
