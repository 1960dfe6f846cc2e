"""Squared distances in single precision, computed on the fly so that no rows-by-rows matrix is held.

The loops run along many points at once (stored as columns), which is what lets them vectorise.
"""

import numpy as np

from isgen._support.arrays import Floats, Singles
from isgen._support.compiling import inline_kernel, inner_kernel, kernel

GROUP = 4
"""Attributes handled in one pass. ``unit_scaled`` pads with zero columns up to a multiple of this."""
LANES = 16
"""Points are padded to a multiple of this, so that no loop ends in a slow scalar tail."""
BLOCK = 256
"""Points compared with the table at a time: few enough to stay in the processor's first cache."""


@inner_kernel
def round_up(count: int, multiple: int) -> int:
    return (count + multiple - 1) // multiple * multiple


def unit_scaled(columns: Floats) -> Singles:
    """Rows by attributes, each attribute scaled to [0, 1]."""
    table = np.zeros((columns.shape[1], round_up(len(columns), GROUP)), dtype=np.float32)
    _scale_into(table, columns)
    return table


@kernel
def _scale_into(table: Singles, columns: Floats) -> None:
    n_attributes, n_rows = columns.shape
    for attribute in range(n_attributes):
        low = high = columns[attribute, 0]
        for row in range(n_rows):
            low, high = min(low, columns[attribute, row]), max(high, columns[attribute, row])
        if high > low:
            # Halved first, since the range of two huge values may itself overflow.
            for row in range(n_rows):
                table[row, attribute] = (columns[attribute, row] / 2 - low / 2) / (high / 2 - low / 2)


def as_points(rows: Singles) -> Singles:
    """The rows as columns, padded with copies of the last."""
    points = np.empty((rows.shape[1], round_up(len(rows), LANES)), dtype=np.float32)
    points.T[: len(rows)], points.T[len(rows) :] = rows, rows[-1]
    return points


@inline_kernel
def squared_distances(table: Singles, row: int, points: Singles, count: int, out: Singles) -> None:
    """From one row of the table to the first ``count`` points, summed in attribute order."""
    for group in range(table.shape[1] // GROUP):
        first = group * GROUP
        a, b, c, d = table[row, first], table[row, first + 1], table[row, first + 2], table[row, first + 3]
        for point in range(count):
            da, db = points[first, point] - a, points[first + 1, point] - b
            dc, dd = points[first + 2, point] - c, points[first + 3, point] - d
            so_far = out[point] if group else np.float32(0)
            out[point] = so_far + da * da + db * db + dc * dc + dd * dd
