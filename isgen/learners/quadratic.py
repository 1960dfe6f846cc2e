"""Quadratic discriminant analysis that also works where a class has fewer rows than attributes."""

from numbers import Real
from typing import ClassVar, NamedTuple

import numpy as np
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils._param_validation import Interval

from isgen._support.arrays import Floats, Ints
from isgen.learners.base import TableClassifier, softmax


class Gaussian(NamedTuple):
    """A Gaussian with ``variances`` along the ``axes`` that its rows span, and ``floor`` in all others."""

    mean: Floats
    axes: Floats
    variances: Floats
    floor: float

    def log_density(self, values: Floats) -> Floats:
        """Compute each row's log density, up to a constant."""
        centred = values - self.mean
        squares = (centred @ self.axes.T) ** 2
        total = squares @ (1 / self.variances) + np.log(self.variances).sum()
        if others := len(self.mean) - len(self.axes):
            beyond = (centred**2).sum(axis=1) - squares.sum(axis=1)
            total += beyond / self.floor + others * np.log(self.floor)
        return np.asarray(-total / 2)


class RegularisedQDA(TableClassifier):
    """A Gaussian for each class, with the covariance (1 − ``reg_param``) · S + ``reg_param`` · I.

    Takes complete numeric attributes, best standardised. No matrix of attributes by attributes is formed.
    """

    _parameter_constraints: ClassVar = {"reg_param": [Interval(Real, 0, 1, closed="right")]}

    def __init__(self, *, reg_param: float = 1e-3) -> None:
        self.reg_param = reg_param

    def _fit(self, values: Floats, y: Ints) -> None:
        assert_all_finite(values, input_name="X")
        self.priors_ = np.bincount(y) / len(y)
        self.gaussians_ = [self._gaussian(values[y == k]) for k in range(len(self.classes_))]

    def _gaussian(self, rows: Floats) -> Gaussian:
        mean = rows.mean(axis=0)
        _, lengths, axes = np.linalg.svd(rows - mean, full_matrices=False)
        variances = lengths**2 / max(len(rows) - 1, 1)
        return Gaussian(mean, axes, (1 - self.reg_param) * variances + self.reg_param, self.reg_param)

    def _probabilities(self, values: Floats) -> Floats:
        assert_all_finite(values, input_name="X")
        densities = np.column_stack([gaussian.log_density(values) for gaussian in self.gaussians_])
        return softmax(densities + np.log(self.priors_))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = False
        return tags
