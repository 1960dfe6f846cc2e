"""Predicting columns by ridge regression on standardised inputs, and on bumps around some datasets."""

from functools import cached_property
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

from isgen.arrays import Floats, Ints
from isgen.space.regression import Moments

BUMPS = 40
OFF = 1e4
"""A penalty that switches its columns off."""
INPUT_PENALTIES, BUMP_PENALTIES = (1.0, 10.0, 100.0, OFF), (0.3, 3.0, OFF)


class Basis:
    """What is regressed on. It knows nothing of any result, so folds can share it."""

    def __init__(self, inputs: Floats, spare: int = 0) -> None:
        """The first ``spare`` inputs get no bumps, and a model may do without them."""
        self._range, self._spare = (inputs.min(axis=0), inputs.max(axis=0)), spare
        self._centres = inputs[np.random.default_rng(0).permutation(len(inputs))[:BUMPS], spare:]
        self._width = inputs[:, spare:].var(axis=0).sum() or 1.0
        counts = [1, spare, inputs.shape[1] - spare, len(self._centres)]
        self.penalties = [
            np.repeat([1e-9, of_spare, of_inputs, of_bumps], counts)
            for of_inputs, of_bumps in product(INPUT_PENALTIES, BUMP_PENALTIES)
            for of_spare in ((of_inputs, OFF) if spare else (OFF,))
        ]

    def __call__(self, inputs: Floats) -> Floats:
        """Beyond the known datasets, a prediction stays as it is at their edge."""
        inputs = inputs.clip(*self._range)
        bumps = np.exp(-cdist(inputs[:, self._spare :], self._centres, "sqeuclidean") / self._width)
        return np.column_stack([np.ones(len(inputs)), inputs, bumps])


class Predictor:
    """Its penalties are chosen by cross-validation, and that choice is itself cross-validated."""

    def __init__(self, basis: Basis, inputs: Floats, targets: Floats, weights: Floats, fold: Ints) -> None:
        self._basis, self._design = basis, basis(inputs)
        self._members = [fold == number for number in np.unique(fold)]
        parts = (Moments.of(self._design[rows], targets[rows], weights[rows]) for rows in self._members)
        self._folds = Moments(*map(np.stack, zip(*parts, strict=True)))

    def predict(self, inputs: Floats) -> Floats:
        return self._basis(inputs) @ self._slopes

    @cached_property
    def held_out(self) -> Floats:
        """Each known row's prediction, by a model that was tuned and fitted without its fold."""
        predicted = np.empty((len(self._design), self._folds.crossed.shape[-1]))
        for number, rows in enumerate(self._members):
            others = Moments(*(np.delete(sums, number, axis=0) for sums in self._folds))
            predicted[rows] = self._design[rows] @ self._tuned(others)
        return predicted

    @cached_property
    def _slopes(self) -> Floats:
        return self._tuned(self._folds)

    def _tuned(self, folds: Moments) -> Floats:
        whole = Moments(*(sums.sum(axis=0) for sums in folds))
        trained = Moments(whole.inputs - folds.inputs, whole.crossed - folds.crossed)
        best = max(self._basis.penalties, key=lambda each: folds.explained(trained.slopes(each)).sum())
        return whole.slopes(best)
