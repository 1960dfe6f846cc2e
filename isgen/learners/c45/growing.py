"""Grow the full tree. Each numeric attribute is sorted once, and its order is handed down the branches."""

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.compiling import kernel
from isgen.learners.c45.splits import Rules, choose_test
from isgen.learners.c45.tree import (
    AT_MOST,
    EACH_LABEL,
    EPSILON,
    MISSING,
    ONE_LABEL,
    Sample,
    Tree,
    distribute,
    divide,
)

_MANY_LABELS = 0.3
"""An attribute with this many labels per row is nearly an id, and its gain would set too high a bar."""


def grow(
    sample: Sample, rows: Ints, label_counts: Ints, *, n_classes: int, min_leaf: int, binary: bool
) -> Tree:
    """The unpruned tree of these rows of the sample."""
    n_rows = len(sample.y)
    modest = label_counts < _MANY_LABELS * n_rows
    whole = np.arange(n_rows + 2, dtype=np.float64)
    bits = whole * np.log2(np.maximum(whole, 1))
    rules = Rules(label_counts, modest | (not modest.any()), n_classes, float(min_leaf), binary, bits)
    numbers = sample.columns[label_counts == 0]
    ordered = np.ascontiguousarray(rows[np.argsort(numbers[:, rows], axis=1)])
    present = int(sample.y.max()) + 1
    nodes = np.array(_grow(sample, rows, ordered, np.sort(sample.columns, axis=1), present, rules))
    attribute, kind, first_child, n_children = np.ascontiguousarray(nodes[:, :4].T, dtype=np.int64)
    tree = Tree(attribute, kind, nodes[:, 4].copy(), first_child, n_children, np.zeros((len(nodes), present)))
    distribute(tree, sample, 0, rows, np.ones(len(rows)), tree.counts)
    return tree


@kernel
def _grow(
    sample: Sample, rows: Ints, ordered: Ints, sorted_values: Floats, n_classes: int, rules: Rules
) -> list[tuple[int, int, int, int, float]]:
    """Each node's attribute, kind of test, first child, number of children and threshold."""
    leaf = (-1, 0, 0, 0, 0.0)
    nodes, pending = [leaf], [(0, rows, np.ones(len(rows)), ordered)]
    weight_of = np.empty(len(sample.y))
    while len(pending):
        node, rows, weights, ordered = pending.pop()
        counts = np.zeros(n_classes)
        for i, row in enumerate(rows):
            weight_of[row] = weights[i]
            counts[sample.y[row]] += weights[i]
        attribute, threshold = choose_test(sample, rows, ordered, weight_of, counts, rules)
        if attribute < 0:
            continue
        kind, width = ONE_LABEL, 2
        if not rules.label_counts[attribute]:
            kind, threshold = AT_MOST, _value_at_or_below(sorted_values[attribute], threshold)
        elif not rules.binary:
            kind, width = EACH_LABEL, rules.label_counts[attribute]
        nodes[node] = (attribute, kind, len(nodes), width, threshold)
        dealt, parts, starts = divide(sample, attribute, kind, threshold, width, rows, weights)
        orders = _divide_orders(ordered, sample.branches, starts)
        for branch in range(width):
            start, end = starts[branch], starts[branch + 1]
            pending.append((len(nodes), dealt[start:end], parts[start:end], orders[branch]))
            nodes.append(leaf)
    return nodes


@kernel
def _value_at_or_below(sorted_values: Floats, cut: float) -> float:
    """C4.5's thresholds are values that occur in the table."""
    low, high = 0, len(sorted_values)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if sorted_values[middle] - cut < EPSILON else (low, middle)
    return float(sorted_values[low])


@kernel
def _divide_orders(ordered: Ints, branches: Ints, starts: Ints) -> list[Ints]:
    """For each branch, the rows that ``divide`` gave it, still sorted by each numeric attribute."""
    width, n_numeric = len(starts) - 1, len(ordered)
    flat, ends = np.empty(n_numeric * starts[width], np.int64), np.empty(width, np.int64)
    for branch in range(width):
        ends[branch] = n_numeric * starts[branch]
    for row in ordered.ravel():
        own = branches[row]
        for branch in range(width) if own == MISSING else range(own, own + 1):
            if starts[branch + 1] > starts[branch]:
                flat[ends[branch]] = row
                ends[branch] += 1
    return [
        flat[n_numeric * starts[b] : ends[b]].reshape(n_numeric, starts[b + 1] - starts[b])
        for b in range(width)
    ]
