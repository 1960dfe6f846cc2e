"""Nearest neighbours, with each row left out in turn."""

import numpy as np

from isgen._support.arrays import Floats, Ints, Singles
from isgen._support.compiling import kernel
from isgen.features.counts import zero_counts
from isgen.features.distances import GROUP, as_points, squared_distances

NEIGHBOURS = 5


def neighbours_votes(X: Floats, y: Ints, n_classes: int) -> Ints:
    """The commonest class among each row's nearest others. A tie goes to the class that got there first."""
    padded = np.zeros((len(X), X.shape[1] + -X.shape[1] % GROUP), dtype=np.float32)
    padded[:, : X.shape[1]] = X
    predicted = np.empty_like(y)
    _vote(predicted, padded, as_points(padded), y, n_classes)
    return predicted


@kernel
def _vote(predicted: Ints, table: Singles, points: Singles, y: Ints, n_classes: int) -> None:
    n_rows = len(table)
    squares = np.empty(points.shape[1], dtype=np.float32)
    n_nearest = min(NEIGHBOURS, n_rows - 1)
    nearest, distances = zero_counts(n_nearest), np.empty(n_nearest, dtype=np.float32)
    votes = np.empty(n_classes, dtype=np.int64)
    for row in range(n_rows):
        squared_distances(table, row, points, len(squares), squares)
        squares[row] = distances[:] = np.inf
        for other in range(n_rows):
            slot = n_nearest - 1
            if squares[other] < distances[slot]:
                while slot > 0 and squares[other] < distances[slot - 1]:
                    nearest[slot], distances[slot] = nearest[slot - 1], distances[slot - 1]
                    slot -= 1
                nearest[slot], distances[slot] = other, squares[other]
        votes[:] = 0
        winner = y[nearest[0]]
        for neighbour in nearest:
            votes[y[neighbour]] += 1
            if votes[y[neighbour]] > votes[winner]:
                winner = y[neighbour]
        predicted[row] = winner
