"""Predicting columns by ridge regression on standardised inputs, and on bumps around some datasets."""

from collections.abc import Sequence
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
    """Its penalties are chosen by cross-validation, and that choice is itself cross-validated.

    Each group of target columns gets its own penalties, and an array of its own among the predictions.
    """

    def __init__(
        self, basis: Basis, inputs: Floats, groups: Sequence[Floats], weights: Floats, fold: Ints
    ) -> None:
        self._basis, design, targets = basis, basis(inputs), np.hstack(groups)
        self._cuts = np.cumsum([group.shape[1] for group in groups])[:-1]
        members = [fold == number for number in np.unique(fold)]
        parts = (Moments.of(design[rows], targets[rows], weights[rows]) for rows in members)
        folds = Moments(*map(np.stack, zip(*parts, strict=True)))
        explained = np.array([_explained(folds, penalty) for penalty in basis.penalties])

        whole = Moments(*(sums.sum(axis=0) for sums in folds))
        self._slopes = self._tuned(whole, explained.trace(axis1=1, axis2=2))
        predicted = np.empty(targets.shape)
        for number, rows in enumerate(members):
            others = Moments(whole.inputs - folds.inputs[number], whole.crossed - folds.crossed[number])
            of_others = np.delete(explained[:, number], number, axis=1).sum(axis=1)
            predicted[rows] = design[rows] @ self._tuned(others, of_others)
        self.held_out = np.hsplit(predicted, self._cuts)
        """Each known row's prediction, by a model that was tuned and fitted without its fold."""

    def predict(self, inputs: Floats) -> list[Floats]:
        return np.hsplit(self._basis(inputs) @ self._slopes, self._cuts)

    def _tuned(self, moments: Moments, explained: Floats) -> Floats:
        """The slopes under each group's best penalty. ``explained`` is penalties by targets."""
        groups = zip(np.hsplit(moments.crossed, self._cuts), np.hsplit(explained, self._cuts), strict=True)
        return np.hstack(
            [
                Moments(moments.inputs, crossed).slopes(self._basis.penalties[scores.sum(axis=1).argmax()])
                for crossed, scores in groups
            ]
        )


def _explained(folds: Moments, penalty: Floats) -> Floats:
    """At [i, j], what a fit without folds i and j explains of each target in fold j."""
    count = len(folds.inputs)
    first, second = np.triu_indices(count)
    kept = np.ones((len(first), count))
    kept[np.arange(len(first)), first] = kept[np.arange(len(first)), second] = 0
    slopes = np.empty((count, count, *folds.crossed.shape[1:]))
    trained = Moments(*(np.tensordot(kept, sums, 1) for sums in folds))
    slopes[first, second] = slopes[second, first] = trained.slopes(penalty)
    return folds.explained(slopes)
