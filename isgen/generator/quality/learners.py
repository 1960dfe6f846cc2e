"""Four small, unlike classifiers, tested out of sample and quick enough to run inside a search."""

from typing import NamedTuple, Self

import numpy as np

from isgen.arrays import Bools, Floats, Ints
from isgen.data import Dataset, complete
from isgen.features.distances import GROUP
from isgen.generator.quality.kernels import neighbours_votes, tree_votes

FOLDS = 5
MOST_ROWS, MOST_CELLS, LEAST_PER_CLASS = 2000, 400_000, 10
"""A larger table is stood in for by a sample."""
_MOST_LABELS, _MOST_IN_DISCRIMINANT = 12, 100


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
    X, y, classes = _encoded(table.values[rows], label_counts), table.y[rows], table.n_classes
    folds = np.empty(len(y), dtype=np.int64)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % FOLDS
    members = (y == np.arange(classes)[:, None]).astype(np.float64)
    fit, columns = _Folds.of(X, members, folds), np.ascontiguousarray(X.T)
    padded = np.zeros((len(X), X.shape[1] + -X.shape[1] % GROUP), dtype=np.float32)
    padded[:, : X.shape[1]] = X
    right = y == [
        neighbours_votes(padded, y, classes),
        tree_votes(columns, columns.argsort(axis=1), y, folds, classes),
        _discriminant(fit, X),
        _naive_bayes(fit, X, int(np.count_nonzero(label_counts == 0))),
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


def stratified_rows(y: Ints, share: float, least: int) -> Ints:
    """Evenly spaced rows: that share of each class, and at least ``least`` where it has so many."""
    members = [np.flatnonzero(y == label) for label in range(y.max() + 1)]
    counts = [min(max(round(share * len(rows)), least), len(rows)) for rows in members]
    picks = (rows[np.arange(n) * len(rows) // n] for rows, n in zip(members, counts, strict=True))
    return np.sort(np.concatenate(list(picks)))


def _encoded(values: Floats, label_counts: Ints) -> Floats:
    """The learners' inputs: standardised numbers, then a flag for each common label."""
    numbers = values[:, label_counts == 0]
    numbers = numbers / np.maximum(np.abs(numbers).max(axis=0), 1e-300)  # Squares of huge values overflow.
    standard = (numbers - numbers.mean(axis=0)) / np.maximum(numbers.std(axis=0), 1e-300)
    flags = (
        codes[:, None] == np.argsort(-np.bincount(codes), kind="stable")[:_MOST_LABELS]
        for codes in values[:, label_counts > 0].T.astype(np.int64)
    )
    return np.hstack([standard, *flags])


class _Folds(NamedTuple):
    """Each fold's training rows, summed up by class. All folds are fitted at once, along the first axis."""

    trains: Bools
    counts: Floats
    means: Floats
    variances: Floats

    @classmethod
    def of(cls, X: Floats, members: Floats, folds: Ints) -> Self:
        trains = folds != np.arange(FOLDS)[:, None]
        weights = members * trains[:, None]
        counts = np.maximum(weights.sum(axis=2, keepdims=True), 1e-300)
        means = weights @ X / counts
        return cls(trains, counts, means, np.maximum(weights @ X**2 / counts - means**2, 0))

    def decide(self, scores: Floats) -> Ints:
        """Each row's predicted class, from the log-likelihoods of folds by classes by rows."""
        return np.asarray((scores + np.log(self.counts)).argmax(axis=1).T[~self.trains.T])


def _discriminant(fit: _Folds, X: Floats) -> Ints:
    means, columns = fit.means, X.T[None]
    if X.shape[1] > _MOST_IN_DISCRIMINANT:
        ratios = means.var(axis=1) / (fit.variances.mean(axis=1) + 1e-6)
        best = np.argsort(-ratios)[:, :_MOST_IN_DISCRIMINANT]
        means, columns = np.take_along_axis(means, best[:, None], axis=2), X.T[best]
    scatter = (columns * fit.trains[:, None]) @ columns.mT - (fit.counts * means).mT @ means
    covariance = scatter / fit.counts.sum(axis=1, keepdims=True) + 1e-5 * np.eye(means.shape[2])
    weights = np.linalg.solve(covariance, means.mT).mT
    return fit.decide(weights @ columns - 0.5 * (weights * means).sum(axis=2, keepdims=True))


def _naive_bayes(fit: _Folds, X: Floats, numbers: int) -> Ints:
    """Naive Bayes on inputs whose first columns are numbers, and the rest flags."""
    values, means, variances = X.T[:numbers], fit.means[..., :numbers], fit.variances[..., :numbers] + 1e-6
    constants = (np.log(variances) + means**2 / variances).sum(axis=2, keepdims=True)
    scores = (means / variances) @ values - 0.5 * ((1 / variances) @ values**2 + constants)
    chances = (fit.means[..., numbers:] * fit.counts + 1) / (fit.counts + 2)
    return fit.decide(scores + np.log(chances) @ X.T[numbers:])
