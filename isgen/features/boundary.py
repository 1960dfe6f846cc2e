"""N1: the share of rows that a minimum spanning tree joins to another class."""

import numpy as np

from isgen.arrays import Ints, Singles
from isgen.features.distances import LANES, as_points, round_up, squared_distances
from isgen.jit import kernel

_ROW_MASK = (1 << 32) - 1
_NEVER = np.iinfo(np.int64).max


@kernel
def spanning_tree(table: Singles) -> tuple[Ints, Singles, float]:
    """Prim's tree from row 0: each row's parent, its squared distance to its nearest row, and the largest."""
    n_rows = len(table)
    # Rows outside the tree fill the first slots of these arrays. The slots after them are idle.
    points = as_points(table, 0, n_rows)
    n_slots = points.shape[1]
    row_in = np.arange(n_slots)
    slot_of = np.arange(n_slots)
    link = np.zeros(n_slots, dtype=np.int32)
    # The bits of a non-negative float order as the float does, and integer minima vectorise.
    reach = np.full(n_slots, np.inf, dtype=np.float32).view(np.int32)
    distances = np.empty(n_slots, dtype=np.float32)
    distance_bits = distances.view(np.int32)
    row_in[n_rows:] = _NEVER

    parents = np.zeros(n_rows, dtype=np.int64)
    nearest = np.full(n_rows, np.inf, dtype=np.float32)
    nearest_bits = nearest.view(np.int32)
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
    return parents, nearest, float(distances[0])


@kernel
def boundary_share(parents: Ints, y: Ints, n_labels: int) -> float:
    """The share of rows that touch an edge between a class and the rest, averaged over the first classes."""
    total = 0.0
    for label in range(n_labels):
        touches = np.zeros(len(y), dtype=np.bool_)
        for row in range(1, len(y)):
            if (y[row] == label) != (y[parents[row]] == label):
                touches[row] = touches[parents[row]] = True
        total += np.count_nonzero(touches) / len(y)
    return total / n_labels
