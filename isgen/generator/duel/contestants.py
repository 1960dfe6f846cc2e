"""All that a duel knows of a classifier: it learns from one table and names the classes of another."""

from collections.abc import Callable

import numpy as np

from isgen.arrays import Ints
from isgen.data import Dataset
from isgen.learners import learner_named

Contestant = Callable[[Dataset, Dataset, int], Ints]
"""Takes the training rows, the test rows and a seed, and gives a class code for each test row."""


def contestant_named(name: str) -> Contestant:
    """One of the registry's learners at its defaults, as the experiments run it."""
    learner = learner_named(name)

    def predict(train: Dataset, test: Dataset, seed: int) -> Ints:
        X, X_test = (table.to_frame().iloc[:, :-1] for table in (train, test))
        pipeline = learner.build(seed=seed if learner.randomised else 0)
        return np.asarray(pipeline.fit(X, train.y).predict(X_test))

    return predict
