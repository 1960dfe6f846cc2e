"""The landmarkers of a complete table."""

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen.data import Dataset
from isgen.features.landmarkers import linear
from isgen.features.landmarkers.forest import forest_votes
from isgen.features.landmarkers.inputs import encoded, stratified_rows
from isgen.features.landmarkers.linear import kernel_votes, linear_votes
from isgen.features.landmarkers.neighbours import neighbours_votes
from isgen.features.landmarkers.tree import tree_votes

MOST_ROWS, MOST_COLUMNS, MOST_LABELS = 1000, 2000, 32
"""A larger table is stood in for by a sample of its rows, and of its columns."""


def measure_landmarkers(table: Dataset) -> Floats:
    """Each one's weighted error out of sample, in the order of ``LANDMARKERS``, and last their median."""
    rows = stratified_rows(table.y, min(MOST_ROWS / table.n_rows, 1), least=1)
    X, y, classes = (
        encoded(table.values[rows], table.label_counts, MOST_LABELS),
        table.y[rows],
        table.n_classes,
    )
    members = (y == np.arange(classes)[:, None]).astype(np.float64)
    is_number = np.arange(X.shape[1]) < np.count_nonzero(table.label_counts == 0)
    kept = np.linspace(0, X.shape[1], min(X.shape[1], MOST_COLUMNS), endpoint=False, dtype=np.int64)
    X, folds = X[:, kept], linear.dealt_folds(y)
    fit, columns = linear.FoldSums.of(X, members, folds), np.ascontiguousarray(X.T)
    votes = (
        linear_votes(X, members),
        kernel_votes(X, members),
        neighbours_votes(X, y, classes),
        forest_votes(X, y, classes),
        tree_votes(columns, columns.argsort(axis=1), y, folds, classes),
        linear.discriminant_votes(fit, X),
        linear.quadratic_votes(fit, X, y),
        linear.naive_bayes_votes(fit, X, int(is_number[kept].sum())),
    )
    errors = [_weighted_error(y, each, classes) for each in votes]
    return np.array([*errors, np.median(errors)])


def _weighted_error(y: Ints, votes: Ints, classes: int) -> float:
    actual, named, hits = (np.bincount(each, minlength=classes) for each in (y, votes, y[y == votes]))
    return float(actual @ (actual + named - 2 * hits) / len(y) ** 2)
