"""All that a duel knows of a classifier: it learns from one table and names the classes of another."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from isgen.arrays import Floats, Ints
from isgen.data import Dataset
from isgen.learners import learner_named

Contestant = Callable[[Dataset, Dataset, int], Ints]
"""Takes the training rows, the test rows and a seed, and gives a class code for each test row."""


def contestant_named(name: str) -> Contestant:
    """One of the registry's learners at its defaults, as the experiments run it."""
    learner = learner_named(name)

    def predict(train: Dataset, test: Dataset, seed: int) -> Ints:
        pipeline = learner.build(seed=seed if learner.randomised else 0)
        return np.asarray(pipeline.fit(_inputs(train), train.y).predict(_inputs(test)))

    return predict


def _inputs(table: Dataset) -> pd.DataFrame | Floats:
    """Only labels need a frame, which takes as long to build as a quick classifier takes to fit."""
    return table.to_frame().iloc[:, :-1] if table.label_counts.any() else table.values
