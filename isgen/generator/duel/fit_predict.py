"""A classifier as a duel sees it: a function that fits one table and predicts the classes of another."""

from __future__ import annotations

import weakref
from collections.abc import Callable

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.compiling import cores
from isgen.data import Dataset
from isgen.errors import IsgenError
from isgen.experiments.outcome import Failure
from isgen.experiments.sandbox import Sandbox
from isgen.experiments.setups import CatalogueBuild, Setup
from isgen.experiments.validation import Holdout
from isgen.lazy import pd
from isgen.learners import learner_named

FitPredict = Callable[[Dataset, Dataset, int], Ints]
"""Takes the training rows, the test rows and a seed, and gives a class code for each test row."""
FIT_SECONDS = 20.0
MOST_DEATHS = 3


def fit_predict_named(name: str) -> FitPredict:
    """One of the registry's learners at its defaults, as the experiments run it."""
    learner = learner_named(name)

    def predict(train: Dataset, test: Dataset, seed: int) -> Ints:
        coder, classifier = CatalogueBuild(learner, {}, seed if learner.randomised else 0).stages(cores())
        classifier.fit(coder.fit_transform(_inputs(train)), train.y)
        return np.asarray(classifier.predict(coder.transform(_inputs(test))))

    return predict


class SandboxedFitPredict:
    """A user's classifier, in a process of its own. After a few hangs or crashes it is not asked again."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._sandbox = Sandbox()
        self._deaths: list[Failure] = []
        weakref.finalize(self, self._sandbox.close)

    def __call__(self, train: Dataset, test: Dataset, seed: int) -> Ints:
        if len(self._deaths) == MOST_DEATHS:
            raise IsgenError(self._deaths[-1].reason)
        answer = self._sandbox.perform(self._setup, Holdout(self._setup.build, train, test, FIT_SECONDS))
        if not isinstance(answer, Failure):
            return answer
        if answer.status != "failed":
            self._deaths.append(answer)
        raise IsgenError(answer.reason)


def _inputs(table: Dataset) -> pd.DataFrame | Floats:
    """The attributes, as a frame only if there are labels: building one takes as long as a quick fit."""
    return table.to_frame().iloc[:, :-1] if table.label_counts.any() else table.values
