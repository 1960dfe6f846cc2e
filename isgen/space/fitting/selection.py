"""Choosing a few features out of many, by how well a space of them predicts datasets that it has not seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.space.families import folds
from isgen.space.regression import Moments, centred, usual_penalty

FOLDS = 10


class Step(NamedTuple):
    feature: int
    r2: Floats
    """For each target, held out, with this feature and those chosen before it."""


class HeldOut:
    """Regressions through a few axes, each tested on the sources that it was not fitted to."""

    def __init__(self, features: Floats, targets: Floats, weights: Floats, sources: Ints, axes: int) -> None:
        fold, self._axes = folds(sources, FOLDS), axes
        trained, tested, self._total = [], [], np.zeros(targets.shape[1])
        for held in (fold == number for number in np.unique(fold)):
            inputs, wanted = (centred(columns, weights * ~held) for columns in (features, targets))
            trained.append(Moments.of(inputs[~held], wanted[~held], weights[~held]))
            tested.append(Moments.of(inputs[held], wanted[held], weights[held]))
            self._total += weights[held] @ wanted[held] ** 2
        self._trained, self._tested = (
            Moments(*map(np.stack, zip(*each, strict=True))) for each in (trained, tested)
        )

    def r2(self, chosen: Ints) -> Floats:
        """The share of each target's variation that these features explain."""
        to_axes, to_targets = self._trained.among(chosen).axes(usual_penalty(len(chosen)), self._axes)
        explained = self._tested.among(chosen).explained(to_axes @ to_targets).sum(axis=0)
        return np.asarray(explained / self._total)

    def forward(self, offered: Ints, count: int) -> Iterator[Step]:
        """Add the feature that raises the mean R² most, until there are so many."""
        chosen: list[int] = []
        for _ in range(count):
            steps = (
                Step(each, self.r2(np.array([*chosen, each])))
                for each in offered.tolist()
                if each not in chosen
            )
            best = max(steps, key=lambda step: step.r2.mean())
            chosen.append(best.feature)
            yield best
