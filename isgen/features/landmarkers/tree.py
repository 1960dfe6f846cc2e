"""A quick classification tree, which names every row's class without having seen that row."""

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen._support.compiling import kernel
from isgen.features.counts import place_of_most, zero_counts

DEPTH, LEAST_IN_LEAF = 8, 4


def tree_votes(columns: Floats, order: Ints, y: Ints, folds: Ints, n_classes: int) -> Ints:
    """A Gini tree for each fold, grown a level at a time. The fold's own rows go down it as it grows."""
    predicted = np.zeros_like(y)
    for fold in range(folds.max() + 1):
        trains, node, n_nodes = folds != fold, np.zeros_like(y), 1
        for depth in range(DEPTH + 1):
            counts = np.zeros((n_nodes, n_classes), dtype=np.int64)
            attributes, cuts = np.empty(n_nodes, dtype=np.int64), np.empty(n_nodes)
            _choose_splits(attributes, cuts, counts, columns, order, y, trains, node, depth < DEPTH)
            if not (n_nodes := _descend(node, predicted, attributes, cuts, counts, columns, trains)):
                break
    return predicted


@kernel
def _descend(
    node: Ints, predicted: Ints, attributes: Ints, cuts: Floats, counts: Ints, columns: Floats, trains: Bools
) -> int:
    """Move each row to its child, or out of the tree at a leaf, and count the children."""
    children, n_nodes = zero_counts(len(counts)), 0
    for parent in range(len(counts)):
        children[parent] = n_nodes
        n_nodes += 2 * (attributes[parent] >= 0)
    for row in range(len(node)):
        parent = node[row]
        if parent >= 0 and attributes[parent] >= 0:
            node[row] = children[parent] + (columns[attributes[parent], row] > cuts[parent])
        elif parent >= 0:
            node[row] = -1
            if not trains[row]:
                predicted[row] = place_of_most(counts[parent])
    return n_nodes


@kernel
def _choose_splits(
    attributes: Ints,
    cuts: Floats,
    counts: Ints,
    columns: Floats,
    order: Ints,
    y: Ints,
    trains: Bools,
    node: Ints,
    may_split: bool,
) -> None:
    """For each node the attribute, or -1, the value at which to cut it, and its rows of each class."""
    n_nodes, n_classes = counts.shape
    sizes, squares, counted = zero_counts(n_nodes), zero_counts(n_nodes), zero_counts(len(y))
    for row in range(len(y)):
        each = node[row]
        if trains[row] and each >= 0:
            squares[each] += 2 * counts[each, y[row]] + 1
            counts[each, y[row]] += 1
            sizes[each] += 1
    for row in range(len(y)):
        each = node[row]
        if trains[row] and each >= 0:
            counted[row] = squares[each] < sizes[each] * sizes[each] and sizes[each] >= 2 * LEAST_IN_LEAF
    best, last, rows = np.empty(n_nodes), np.empty(n_nodes), zero_counts(len(y) + 1)
    for each in range(n_nodes):
        attributes[each], best[each], last[each] = -1, squares[each] / sizes[each] + 1e-9, 0.0
    for attribute in range(len(columns) if may_split else 0):
        n_counted = 0
        for row in order[attribute]:  # Gathered without a branch, which would be mispredicted half the time.
            rows[n_counted] = row
            n_counted += counted[row]
        left, n_left = zero_counts(n_nodes * n_classes), zero_counts(n_nodes)
        left_squares, right_loss = zero_counts(n_nodes), zero_counts(n_nodes)
        for row in rows[:n_counted]:
            each, label, value = node[row], y[row], columns[attribute, row]
            n_right = sizes[each] - n_left[each]
            if value > last[each] and min(n_left[each], n_right) >= LEAST_IN_LEAF:
                purity = left_squares[each] / n_left[each] + (squares[each] - right_loss[each]) / n_right
                if purity > best[each]:
                    best[each], attributes[each], cuts[each] = purity, attribute, (last[each] + value) / 2
            cell = each * n_classes + label
            left_squares[each] += 2 * left[cell] + 1
            right_loss[each] += 2 * (counts[each, label] - left[cell]) - 1
            left[cell] += 1
            n_left[each] += 1
            last[each] = value
