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
    for first in range(start, stop, BLOCK):
        size = min(BLOCK, stop - first)
        points = as_points(table, first, first + size)
        # Weights are relative to that of the nearest row, or a far outlier's would all underflow.
        top_powers = np.empty(points.shape[1], dtype=np.float32)
        for point in range(len(top_powers)):
            square = nearest[first + min(point, size - 1)]
            top_powers[point] = _power(np.sqrt(square * np.float32(1 / largest)))
        totals = np.zeros((2, size))
        for first_row in range(0, len(table), BLOCK):
            sums, weights = _partial_sums(table, first_row, points, first, top_powers, largest)
            for point in range(size):
                totals[0, point] += sums[point]
                totals[1, point] += weights[point]
        for point in range(size):
            means[first - start + point] = totals[0, point] / totals[1, point]
    return means


@kernel
def _partial_sums(
    table: Singles, first_row: int, points: Singles, first_point: int, top_powers: Singles, largest: float
) -> tuple[Singles, Singles]:
    """Weighted distances and weights over one block of rows, few enough to sum in single precision."""
    count = points.shape[1]
    scale = np.float32(1 / largest)
    sums, weights = np.zeros(count, dtype=np.float32), np.zeros(count, dtype=np.float32)
    distances, powers = np.empty(count, dtype=np.float32), np.empty(count, dtype=np.float32)
    for row in range(first_row, min(first_row + BLOCK, len(table))):
        squared_distances(table, row, points, count, distances)
        if 0 <= row - first_point < count:
            distances[row - first_point] = largest  # which gives a row no weight of its own
        # Two short loops run faster than one long chain of dependent steps.
        for point in range(count):
            distance = distances[point] = np.sqrt(distances[point] * scale)
            powers[point] = _power(distance) - top_powers[point]
        for point in range(count):
            weight = _two_to_the(powers[point])
            weights[point] += weight
            sums[point] += weight * distances[point]
    return sums, weights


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
