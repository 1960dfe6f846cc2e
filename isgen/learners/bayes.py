"""Naive Bayes for tables that mix numeric and categorical attributes."""

from numbers import Real
from typing import ClassVar

import numpy as np
from sklearn.utils._param_validation import Interval

from isgen._support.arrays import Floats, Ints
from isgen.learners.base import TableClassifier, softmax


class NaiveBayes(TableClassifier):
    """A Gaussian for each numeric attribute and label frequencies for each categorical one.

    A missing value is left out, in training and in prediction. ``alpha`` is added to every label's count.
    ``var_smoothing`` is the share of an attribute's own variance that is added to each class's, so that
    its unit does not matter.
    """

    _parameter_constraints: ClassVar = {
        "alpha": [Interval(Real, 0, None, closed="neither")],
        "var_smoothing": [Interval(Real, 0, None, closed="neither")],
    }

    def __init__(self, *, alpha: float = 1.0, var_smoothing: float = 1e-9) -> None:
        self.alpha = alpha
        self.var_smoothing = var_smoothing

    def _fit(self, values: Floats, y: Ints) -> None:
        self.class_log_prior_ = np.log(np.bincount(y) / len(y))
        self.label_log_prob_ = {j: self._label_log_prob(values[:, j], y) for j in self.columns_.labels}
        varies = np.fmax.reduce(values) > np.fmin.reduce(values)
        self.numeric_ = np.flatnonzero(varies & (self.columns_.label_counts == 0))
        numbers = values[:, self.numeric_]
        mean, variance = np.nanmean(numbers, axis=0), np.nanvar(numbers, axis=0)
        moments = np.array([_moments(numbers[y == k], mean, variance) for k in range(len(self.classes_))])
        self.theta_, self.var_ = moments[:, 0], moments[:, 1] + self.var_smoothing * variance

    def _label_log_prob(self, column: Floats, y: Ints) -> Floats:
        """Labels by classes. A label that no training row has says nothing about the class."""
        known = ~np.isnan(column)
        codes = column[known].astype(np.int64)
        counts = np.zeros((codes.max(initial=-1) + 1, len(self.classes_)))
        np.add.at(counts, (codes, y[known]), 1)
        seen = counts.any(axis=1)
        smoothed = counts[seen] + self.alpha
        counts[seen] = np.log(smoothed / smoothed.sum(axis=0))
        return counts

    def _probabilities(self, values: Floats) -> Floats:
        numbers = values[:, self.numeric_]
        scores = np.tile(self.class_log_prior_, (len(values), 1))
        for k, (mean, variance) in enumerate(zip(self.theta_, self.var_, strict=True)):
            scores[:, k] -= np.nansum((numbers - mean) ** 2 / variance + np.log(variance), axis=1) / 2
        for j, log_prob in self.label_log_prob_.items():
            known = values[:, j] < len(log_prob)
            scores[known] += log_prob[values[known, j].astype(np.int64)]
        return softmax(scores)


def _moments(numbers: Floats, overall_mean: Floats, overall_variance: Floats) -> tuple[Floats, Floats]:
    """One class's means and variances, or the whole table's where the class has no value."""
    known = np.count_nonzero(~np.isnan(numbers), axis=0)
    mean = np.nansum(numbers, axis=0) / np.maximum(known, 1)
    variance = np.nansum((numbers - mean) ** 2, axis=0) / np.maximum(known, 1)
    return np.where(known > 0, mean, overall_mean), np.where(known > 0, variance, overall_variance)
