"""SD(ν): each row's mean distance to the others, with the near ones weighted most."""

import math

import numpy as np

from isgen._support.arrays import Floats, Singles
from isgen._support.compiling import inline_kernel, kernel
from isgen.features.distances import BLOCK, as_points, squared_distances

_ONE = np.float32(1)
_SMALLEST_GAP = np.float32(1e-7)
_LOWEST_POWER = np.float32(-60)


def weighted_distances(table: Singles, nearest: Singles, largest: float, start: int, stop: int) -> Floats:
    """For rows ``start`` to ``stop``. ``nearest`` and ``largest`` are squared distances."""
    means = []
    for first in range(start, stop, BLOCK):
        rows = table[first : min(first + BLOCK, stop)]
        points = as_points(rows)
        totals = np.zeros((2, points.shape[1]))
        _add_up(totals, table, points, first, nearest, largest)
        means.append(totals[0, : len(rows)] / totals[1, : len(rows)])
    return np.concatenate(means)


@kernel
def _add_up(
    totals: Floats, table: Singles, points: Singles, first: int, nearest: Singles, largest: float
) -> None:
    """Each point's weighted distances to all rows, and its weights. The first point is row ``first``."""
    count, scale = points.shape[1], np.float32(1 / largest)
    sums, weights = np.empty(count, dtype=np.float32), np.empty(count, dtype=np.float32)
    distances, powers = np.empty(count, dtype=np.float32), np.empty(count, dtype=np.float32)
    # Weights are relative to that of the nearest row, or a far outlier's would all underflow.
    top_powers = np.empty(count, dtype=np.float32)
    for point in range(count):
        top_powers[point] = _power(np.sqrt(nearest[min(first + point, len(table) - 1)] * scale))
        sums[point] = weights[point] = 0
    for row in range(len(table)):
        squared_distances(table, row, points, count, distances)
        if 0 <= row - first < count:
            distances[row - first] = largest  # which gives a row no weight of its own
        # Two short loops run faster than one long chain of dependent steps.
        for point in range(count):
            distance = distances[point] = np.sqrt(distances[point] * scale)
            powers[point] = _power(distance) - top_powers[point]
        for point in range(count):
            weight = _two_to_the(powers[point])
            weights[point] += weight
            sums[point] += weight * distances[point]
        if (row + 1) % BLOCK == 0 or row + 1 == len(table):  # So few rows can be summed in single precision.
            for point in range(count):
                totals[0, point] += sums[point]
                totals[1, point] += weights[point]
                sums[point] = weights[point] = 0


@kernel
def spread(means: Floats) -> float:
    """The sample standard deviation times the root of the number of rows."""
    total = squares = 0.0
    for mean in means:
        total += mean
    for mean in means:
        squares += (mean - total / len(means)) * (mean - total / len(means))
    return math.sqrt(squares / len(means)) * len(means) / math.sqrt(len(means) - 1)


@inline_kernel
def _power(distance: np.float32) -> np.float32:
    return np.float32(-2) * distance / max(_ONE - distance, _SMALLEST_GAP)


@inline_kernel
def _two_to_the(power: np.float32) -> np.float32:
    """A short series for the 32nd root, squared five times. Unlike the library's exp, it vectorises."""
    x = min(max(power, _LOWEST_POWER), np.float32(0)) * np.float32(math.log(2) / 32)
    tail = np.float32(1 / 6) + x * (np.float32(1 / 24) + x * np.float32(1 / 120))
    value = _ONE + x * (_ONE + x * (np.float32(1 / 2) + x * tail))
    for _ in range(5):
        value *= value
    return value
