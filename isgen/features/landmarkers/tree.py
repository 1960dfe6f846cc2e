"""A quick classification tree, which names every row's class without having seen that row."""

import numpy as np

from isgen.arrays import Bools, Floats, Ints
from isgen.jit import kernel

DEPTH, LEAST_IN_LEAF = 8, 4


@kernel
def tree_votes(columns: Floats, order: Ints, y: Ints, folds: Ints, n_classes: int) -> Ints:
    """A Gini tree for each fold, grown a level at a time. The fold's own rows go down it as it grows."""
    n_rows = len(y)
    predicted = np.zeros(n_rows, dtype=np.int64)
    for fold in range(folds.max() + 1):
        trains = folds != fold
        node, n_nodes = np.zeros(n_rows, dtype=np.int64), 1
        for depth in range(DEPTH + 1):
            counts = np.zeros((n_nodes, n_classes), dtype=np.int64)
            for row in range(n_rows):
                if trains[row] and node[row] >= 0:
                    counts[node[row], y[row]] += 1
            attributes, cuts = _best_splits(columns, order, y, trains, node, counts)
            children, n_nodes = np.full(len(counts), -1), 0
            for parent in range(len(counts)):
                if attributes[parent] >= 0 and depth < DEPTH:
                    children[parent], n_nodes = n_nodes, n_nodes + 2
            for row in range(n_rows):
                parent = node[row]
                if parent >= 0 and children[parent] >= 0:
                    node[row] = children[parent] + (columns[attributes[parent], row] > cuts[parent])
                elif parent >= 0:
                    node[row] = -1
                    if not trains[row]:
                        predicted[row] = counts[parent].argmax()
            if n_nodes == 0:
                break
    return predicted


@kernel
def _best_splits(
    columns: Floats, order: Ints, y: Ints, trains: Bools, node: Ints, counts: Ints
) -> tuple[Ints, Floats]:
    """For each node the attribute, or -1, and the value at which to cut it."""
    n_nodes, n_classes = counts.shape
    sizes, squares = np.zeros(n_nodes, dtype=np.int64), np.zeros(n_nodes, dtype=np.int64)
    for each in range(n_nodes):
        for label in range(n_classes):
            sizes[each] += counts[each, label]
            squares[each] += counts[each, label] ** 2
    attributes, cuts, best = np.full(n_nodes, -1), np.zeros(n_nodes), squares / sizes + 1e-9
    is_open = (squares < sizes**2) & (sizes >= 2 * LEAST_IN_LEAF)
    counted = trains & (node >= 0) & is_open[node]
    left, n_left, last = np.zeros_like(counts), np.zeros_like(sizes), np.zeros(n_nodes)
    rows = np.empty(len(y) + 1, dtype=np.int64)
    for attribute in range(len(columns)):
        n_counted = 0
        for row in order[attribute]:  # Gathered without a branch, which would be mispredicted half the time.
            rows[n_counted] = row
            n_counted += counted[row]
        left[:] = n_left[:] = 0
        left_squares, right_squares = np.zeros_like(sizes), squares.copy()
        for row in rows[:n_counted]:
            each, label, value = node[row], y[row], columns[attribute, row]
            n_right = sizes[each] - n_left[each]
            if value > last[each] and min(n_left[each], n_right) >= LEAST_IN_LEAF:
                purity = left_squares[each] / n_left[each] + right_squares[each] / n_right
                if purity > best[each]:
                    best[each], attributes[each], cuts[each] = purity, attribute, (last[each] + value) / 2
            left_squares[each] += 2 * left[each, label] + 1
            right_squares[each] -= 2 * (counts[each, label] - left[each, label]) - 1
            left[each, label] += 1
            n_left[each] += 1
            last[each] = value
    return attributes, cuts
