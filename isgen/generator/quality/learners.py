"""Four small, unlike classifiers, tested out of sample and quick enough to run inside a search."""

from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.data import Dataset, complete
from isgen.features.landmarkers.gaussian import FoldSums, dealt_folds, discriminant_votes, naive_bayes_votes
from isgen.features.landmarkers.inputs import encoded, stratified_rows
from isgen.features.landmarkers.neighbours import neighbours_votes
from isgen.features.landmarkers.tree import tree_votes

MOST_ROWS, MOST_CELLS, LEAST_PER_CLASS = 2000, 400_000, 10
"""A larger table is stood in for by a sample."""
_MOST_LABELS = 12


class Marks(NamedTuple):
    """One figure for each learner: neighbours, tree, linear discriminant and naive Bayes."""

    errors: Floats
    skills: Floats
    """Balanced accuracy, from 0 for guessing to 1."""
    rows: int


def try_learners(table: Dataset) -> Marks:
    table = complete(table)
    rows = _sampled_rows(table)
    label_counts = table.label_counts
    X, y, classes = encoded(table.values[rows], label_counts, _MOST_LABELS), table.y[rows], table.n_classes
    folds = dealt_folds(y)
    members = (y == np.arange(classes)[:, None]).astype(np.float64)
    fit, columns = FoldSums.of(X, members, folds), np.ascontiguousarray(X.T)
    right = y == [
        neighbours_votes(X, y, classes),
        tree_votes(columns, columns.argsort(axis=1), y, folds, classes),
        discriminant_votes(fit, X),
        naive_bayes_votes(fit, X, int(np.count_nonzero(label_counts == 0))),
    ]
    recalls = right @ members.T / np.bincount(y)
    return Marks(1 - right.mean(axis=1), (classes * recalls.mean(axis=1) - 1) / (classes - 1), len(y))


def cost_of_trying(table: Dataset) -> float:
    """The cost of running the four learners, in the estimated seconds of ``Size.cost``."""
    rows, width = _sampled_shape(table)
    return 5e-4 + rows * width * (3e-7 + 1e-10 * rows)


def _sampled_shape(table: Dataset) -> tuple[int, int]:
    width = int(np.clip(table.label_counts, 1, _MOST_LABELS).sum())
    return min(table.n_rows, MOST_ROWS, max(MOST_CELLS // width, MOST_ROWS // 2)), width


def _sampled_rows(table: Dataset) -> Ints:
    share = _sampled_shape(table)[0] / table.n_rows
    return np.arange(table.n_rows) if share >= 1 else stratified_rows(table.y, share, LEAST_PER_CLASS)
