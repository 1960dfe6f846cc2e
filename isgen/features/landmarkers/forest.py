"""A small random forest. Each row is judged by the trees whose sample left it out."""

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.compiling import inline_kernel, inner_kernel, kernel
from isgen.features.counts import place_of_most, zero_counts
from isgen.features.splitmix import uniform

TREES = 32
DRAWS_PER_TREE = 1 << 40
"""Each tree has so long a stretch of the stream of random numbers."""


def forest_votes(X: Floats, y: Ints, n_classes: int) -> Ints:
    columns = np.ascontiguousarray(X.T)
    order = columns.argsort(axis=1)
    # A row that no tree has left out goes to the largest class.
    votes = np.tile(1e-3 * np.bincount(y, minlength=n_classes) / len(y), (len(y), 1))
    for tree in range(TREES):
        _grow(columns, order, y, tree * DRAWS_PER_TREE, votes)
    return np.asarray(votes.argmax(axis=1))


@kernel
def _grow(columns: Floats, order: Ints, y: Ints, draw: int, votes: Floats) -> None:
    """Grow one tree in full. The rows that were not drawn go down it as it grows, and get its vote."""
    n_attributes, n_rows = columns.shape
    weights, node_of = zero_counts(n_rows), zero_counts(n_rows)
    for _ in range(n_rows):
        weights[int(uniform(draw) * n_rows)] += 1
        draw += 1
    rows, attributes, ordered = _numbered(n_rows), _numbered(n_attributes), zero_counts(n_rows + 1)
    counts, left = zero_counts(votes.shape[1]), zero_counts(votes.shape[1])
    # The nodes that wait are the stretches of rows from ``start`` to each of the stops, the nearest last.
    start, stops, n_waiting, number = 0, zero_counts(n_rows + 1), 1, 0
    stops[0] = n_rows
    while n_waiting:
        node, number, left_out, total = rows[start : stops[n_waiting - 1]], number + 1, 0, 0
        counts[:] = 0
        for row in node:
            counts[y[row]] += weights[row]
            total += weights[row]
            left_out += weights[row] == 0
            node_of[row] = number if weights[row] else -1
        best, chosen, cut, tried = 0.0, -1, 0.0, 0
        for place in range(n_attributes if left_out and counts[place_of_most(counts)] < total else 0):
            pick = place + int(uniform(draw) * (n_attributes - place))
            draw += 1
            attributes[place], attributes[pick] = attributes[pick], attributes[place]
            attribute = attributes[place]
            drawn = _in_order(columns[attribute], order[attribute], node, node_of, number, ordered)
            purity, value = _best_cut(columns[attribute], drawn, weights, y, counts, left)
            tried += purity > 0  # An attribute that is constant here does not count.
            if purity > best:
                best, chosen, cut = purity, attribute, value
            if (tried + 1) ** 2 > n_attributes and tried:
                break
        if chosen >= 0:
            stops[n_waiting] = start + _partition(node, columns[chosen], cut)
            n_waiting += 1
        else:
            _vote(node, weights, counts, total, votes)
            start, n_waiting = start + len(node), n_waiting - 1


@inner_kernel
def _numbered(length: int) -> Ints:
    numbers = np.empty(length, dtype=np.int64)
    for place in range(length):
        numbers[place] = place
    return numbers


@inline_kernel
def _in_order(column: Floats, order: Ints, node: Ints, node_of: Ints, number: int, out: Ints) -> Ints:
    """The node's drawn rows by value: picked from the whole order, or sorted if they are few."""
    count = 0
    if len(node) ** 2 > 3 * len(order):
        for row in order:
            out[count] = row
            count += node_of[row] == number
        return out[:count]
    for row in node:
        if node_of[row] == number:
            slot = count
            while slot and column[out[slot - 1]] > column[row]:
                out[slot] = out[slot - 1]
                slot -= 1
            out[slot] = row
            count += 1
    return out[:count]


@inline_kernel
def _best_cut(
    column: Floats, drawn: Ints, weights: Ints, y: Ints, counts: Ints, left: Ints
) -> tuple[float, float]:
    """The highest Gini purity of two sides, or 0 if there is no cut, and the value at which to cut."""
    n_left, n_right, left_squares, right_squares = 0, 0, 0, 0
    for label in range(len(counts)):
        left[label] = 0
        n_right += counts[label]
        right_squares += counts[label] ** 2
    best, below, above, last = 0.0, 0.0, 0.0, column[drawn[0]]
    for row in drawn:
        label, weight, value = y[row], weights[row], column[row]
        if value > last:
            purity = left_squares / n_left + right_squares / n_right
            if purity > best:
                best, below, above = purity, last, value
        left_squares += weight * (2 * left[label] + weight)
        right_squares -= weight * (2 * (counts[label] - left[label]) - weight)
        left[label] += weight
        n_left, n_right, last = n_left + weight, n_right - weight, value
    middle = (below + above) / 2
    return best, middle if middle < above else below


@inline_kernel
def _partition(node: Ints, column: Floats, cut: float) -> int:
    """Put the rows up to the cut first, and count them."""
    count = 0
    for place in range(len(node)):
        row = node[place]
        node[place], node[count] = node[count], row
        count += column[row] <= cut
    return count


@inline_kernel
def _vote(leaf: Ints, weights: Ints, counts: Ints, total: int, votes: Floats) -> None:
    for row in leaf:
        if weights[row] == 0:
            for label in range(len(counts)):
                votes[row, label] += counts[label] / total
