"""The landmarkers that fit sums of the rows: the discriminants, naive Bayes and ridge regression."""

from typing import NamedTuple, Self

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints

FOLDS = 5
_MOST_IN_DISCRIMINANT, _MOST_IN_QUADRATIC = 100, 60
_QUADRATIC_FLOOR = 1e-3


def dealt_folds(y: Ints) -> Ints:
    folds = np.empty(len(y), dtype=np.int64)
    folds[np.argsort(y, kind="stable")] = np.arange(len(y)) % FOLDS
    return folds


class FoldSums(NamedTuple):
    """Each fold's training rows, summed up by class. All folds are fitted at once, along the first axis."""

    trains: Bools
    counts: Floats
    means: Floats
    variances: Floats

    @classmethod
    def of(cls, X: Floats, members: Floats, folds: Ints) -> Self:
        """``members`` marks the rows of each class."""
        trains = folds != np.arange(FOLDS)[:, None]
        weights = members * trains[:, None]
        counts = np.maximum(weights.sum(axis=2, keepdims=True), 1e-300)
        means = weights @ X / counts
        return cls(trains, counts, means, np.maximum(weights @ X**2 / counts - means**2, 0))

    def decide(self, scores: Floats) -> Ints:
        """Each row's predicted class, from the log-likelihoods of folds by classes by rows."""
        return np.asarray((scores + np.log(self.counts)).argmax(axis=1).T[~self.trains.T])


def _most_telling(fit: FoldSums, X: Floats, most: int) -> tuple[Floats, Floats]:
    """The classes' means and the values in the columns whose means differ most, as each fold sees them."""
    if X.shape[1] <= most:
        return fit.means, X.T[None]
    ratios = fit.means.var(axis=1) / (fit.variances.mean(axis=1) + 1e-6)
    best = np.argsort(-ratios)[:, :most]
    return np.take_along_axis(fit.means, best[:, None], axis=2), X.T[best]


def discriminant_votes(fit: FoldSums, X: Floats) -> Ints:
    means, columns = _most_telling(fit, X, _MOST_IN_DISCRIMINANT)
    scatter = (columns * fit.trains[:, None]) @ columns.mT - (fit.counts * means).mT @ means
    covariance = scatter / fit.counts.sum(axis=1, keepdims=True) + 1e-5 * np.eye(means.shape[2])
    weights = np.linalg.solve(covariance, means.mT).mT
    return fit.decide(weights @ columns - 0.5 * (weights * means).sum(axis=2, keepdims=True))


def quadratic_votes(fit: FoldSums, X: Floats, y: Ints) -> Ints:
    means, columns = _most_telling(fit, X, _MOST_IN_QUADRATIC)
    scores = np.empty((FOLDS, means.shape[1], len(y)))
    for label in range(means.shape[1]):
        centred = columns - means[:, label, :, None]
        own = centred[..., y == label] * fit.trains[:, None, y == label]
        covariance = own @ own.mT / np.maximum(fit.counts[:, label, None] - 1, 1)
        root = np.linalg.cholesky(covariance + _QUADRATIC_FLOOR * np.eye(means.shape[2]))
        width = np.log(np.diagonal(root, axis1=1, axis2=2)).sum(axis=1, keepdims=True)
        scores[:, label] = -0.5 * ((np.linalg.inv(root) @ centred) ** 2).sum(axis=1) - width
    return fit.decide(scores)


def naive_bayes_votes(fit: FoldSums, X: Floats, numbers: int) -> Ints:
    """Naive Bayes on inputs whose first columns are numbers, and the rest flags."""
    values, means, variances = X.T[:numbers], fit.means[..., :numbers], fit.variances[..., :numbers] + 1e-6
    constants = (np.log(variances) + means**2 / variances).sum(axis=2, keepdims=True)
    scores = (means / variances) @ values - 0.5 * ((1 / variances) @ values**2 + constants)
    chances = (fit.means[..., numbers:] * fit.counts + 1) / (fit.counts + 2)
    return fit.decide(scores + np.log(chances) @ X.T[numbers:])


LINEAR_PENALTY, KERNEL_PENALTY = 1.0, 0.5
_LARGEST_BLOCK = 40


def linear_votes(X: Floats, members: Floats) -> Ints:
    """``members`` marks the rows of each class."""
    if X.shape[1] >= len(X):
        return _votes_by_similarity(X @ X.T + 1, members, LINEAR_PENALTY)
    design = np.c_[X, np.ones(len(X))]
    whitened = design @ _inverse_root(design.T @ design, LINEAR_PENALTY).T
    residuals = members - members @ whitened @ whitened.T
    return _votes(members, residuals / (1 - (whitened**2).sum(axis=1)))


def kernel_votes(X: Floats, members: Floats) -> Ints:
    """With the kernel exp(−d²/m) + 1, where m is the number of columns."""
    scaled = X / np.sqrt(X.shape[1])
    squares = (scaled**2).sum(axis=1)
    similarities = 2 * scaled @ scaled.T
    similarities -= squares
    similarities -= squares[:, None]
    np.exp(similarities, out=similarities)
    similarities += 1
    return _votes_by_similarity(similarities, members, KERNEL_PENALTY)


def _votes_by_similarity(similarities: Floats, members: Floats, penalty: float) -> Ints:
    root = _inverse_root(similarities, penalty)
    return _votes(members, members @ root.T @ root / np.einsum("ij,ij->j", root, root))


def _inverse_root(gram: Floats, penalty: float) -> Floats:
    """The inverse of the Cholesky factor of the penalised matrix, which is overwritten."""
    gram[np.diag_indices_from(gram)] += penalty
    _invert_factor(gram)
    return gram


def _invert_factor(gram: Floats) -> None:
    """By halves. numpy has no triangular inverse, and importing SciPy's takes a tenth of a short command."""
    if len(gram) <= _LARGEST_BLOCK:
        gram[:] = np.linalg.inv(np.linalg.cholesky(gram))
        return
    half = len(gram) // 2
    first, second = gram[:half, :half], gram[half:, half:]
    _invert_factor(first)
    below = gram[half:, :half] @ first.T
    second -= below @ below.T
    _invert_factor(second)
    gram[half:, :half], gram[:half, half:] = -second @ (below @ first), 0


def _votes(members: Floats, left_out_residuals: Floats) -> Ints:
    # Rounded, so that a true tie falls the same way on every processor.
    return np.asarray(np.round(members - left_out_residuals, 9).argmax(axis=0))
