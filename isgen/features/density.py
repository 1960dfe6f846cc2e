"""SD(ν): each row's mean distance to the others, with the near ones weighted most."""

import math

import numpy as np

from isgen.arrays import Floats, Singles
from isgen.features.distances import BLOCK, as_points, squared_distances
from isgen.jit import inline_kernel, kernel

_ONE = np.float32(1)
_SMALLEST_GAP = np.float32(1e-7)
_LOWEST_POWER = np.float32(-60)


@kernel
def weighted_distances(table: Singles, nearest: Singles, largest: float, start: int, stop: int) -> Floats:
    """For rows ``start`` to ``stop``. ``nearest`` and ``largest`` are squared distances."""
    means = np.empty(stop - start)
    scale = np.float32(1 / largest)
    squares = np.empty(BLOCK, dtype=np.float32)
    for first in range(start, stop, BLOCK):
        size = min(BLOCK, stop - first)
        points = as_points(table, first, first + size)
        count = points.shape[1]
        # Weights are relative to that of the nearest row, or a far outlier's would all underflow.
        top_power = np.empty(count, dtype=np.float32)
        for point in range(count):
            top_power[point] = _power(np.sqrt(nearest[first + min(point, size - 1)] * scale))
        weights, sums = np.zeros(count), np.zeros(count)
        for row in range(len(table)):
            squared_distances(table, row, points, count, squares)
            if first <= row < first + size:
                squares[row - first] = largest  # which gives a row no weight of its own
            for point in range(count):
                distance = np.sqrt(squares[point] * scale)
                weight = _two_to_the(_power(distance) - top_power[point])
                weights[point] += weight
                sums[point] += weight * distance
        for point in range(size):
            means[first - start + point] = sums[point] / weights[point]
    return means


@kernel
def spread(means: Floats) -> float:
    """The sample standard deviation times the root of the number of rows."""
    return float(means.std()) * len(means) / math.sqrt(len(means) - 1)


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
