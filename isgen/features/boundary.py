"""N1: the share of rows that a minimum spanning tree joins to another class."""

import numpy as np
from numpy.typing import NDArray

from isgen._support.arrays import Ints, Singles
from isgen._support.compiling import kernel
from isgen.features.distances import LANES, as_points, round_up, squared_distances

_ROW_MASK = (1 << 32) - 1
_NEVER = np.iinfo(np.int64).max
_INFINITE_BITS = int(np.float32(np.inf).view(np.int32))
_Bits = NDArray[np.int32]


def spanning_tree(table: Singles) -> tuple[Ints, Singles, float]:
    """Prim's tree from row 0: each row's parent, its squared distance to its nearest row, and the largest."""
    points = as_points(table)
    parents, nearest = np.zeros(len(table), dtype=np.int64), np.empty(len(table), dtype=np.float32)
    distances = np.empty(points.shape[1], dtype=np.float32)
    # The bits of a non-negative float order as the float does, and integer minima vectorise.
    _grow_tree(table, points, parents, nearest.view(np.int32), distances, distances.view(np.int32))
    return parents, nearest, float(distances[0])


@kernel
def _grow_tree(
    table: Singles,
    points: Singles,
    parents: Ints,
    nearest_bits: _Bits,
    distances: Singles,
    distance_bits: _Bits,
) -> None:
    """Leaves the largest distance in the first of ``distances``."""
    n_rows, n_slots = len(table), len(distances)
    # Rows outside the tree fill the first slots of these arrays and of ``points``. Later slots are idle.
    row_in, slot_of = np.empty(n_slots, dtype=np.int64), np.empty(n_slots, dtype=np.int64)
    link, reach = np.empty(n_slots, dtype=np.int32), np.empty(n_slots, dtype=np.int32)
    for slot in range(n_slots):
        row_in[slot], slot_of[slot] = slot if slot < n_rows else _NEVER, slot
        link[slot], reach[slot] = 0, _INFINITE_BITS
    nearest_bits[0] = _INFINITE_BITS
    largest = np.int32(0)
    newest = 0
    for n_outside in range(n_rows - 1, 0, -1):
        freed = slot_of[newest]
        for attribute in range(len(points)):
            points[attribute, freed] = points[attribute, n_outside]
        row_in[freed], link[freed], reach[freed] = row_in[n_outside], link[n_outside], reach[n_outside]
        slot_of[row_in[freed]] = freed
        row_in[n_outside] = _NEVER

        count = round_up(n_outside, LANES)
        squared_distances(table, newest, points, count, distances)
        best = _NEVER
        for slot in range(count):
            bits, known = distance_bits[slot], reach[slot]
            largest = max(largest, bits)
            link[slot] = np.int32(newest) if bits < known else link[slot]
            reach[slot] = min(bits, known)
            # Distance first and row second, so that a tie goes to the lowest row.
            best = min(best, np.int64(min(bits, known)) << 32 | row_in[slot])

        newest = best & _ROW_MASK
        parent = parents[newest] = link[slot_of[newest]]
        nearest_bits[newest] = best >> 32
        nearest_bits[parent] = min(nearest_bits[parent], best >> 32)
    distance_bits[0] = largest


@kernel
def boundary_share(parents: Ints, y: Ints, n_labels: int) -> float:
    """The share of rows that touch an edge between a class and the rest, averaged over the first classes."""
    total, touches = 0.0, np.empty(len(y), dtype=np.int32)
    for label in range(n_labels):
        touches[:] = count = 0
        for row in range(1, len(y)):
            if (y[row] == label) != (y[parents[row]] == label):
                count += 2 - touches[row] - touches[parents[row]]
                touches[row] = touches[parents[row]] = 1
        total += count / len(y)
    return total / n_labels
