"""Testing a recipe on fresh samples: one family at its defaults, against the others at their best."""

from collections.abc import Iterator, Mapping
from itertools import product

import numpy as np

from isgen.data import Dataset
from isgen.evaluation.folds import FOLDS
from isgen.evaluation.metrics import scores_of
from isgen.generator import Recipe
from isgen.learners import learner_named
from isgen.learners.families import FAMILY_OF
from isgen.learners.registry import ON_THE_MAP

TEST_ROWS = 2000
_COSTS = {"C": (0.01, 100.0)}
GRIDS: Mapping[str, Mapping[str, tuple[object, ...]]] = {
    "NB": {"var_smoothing": (0.01,)},
    "QDA": {"reg_param": (1e-4, 0.1, 0.5)},
    "KNN": {"n_neighbors": (1, 9, 25)},
    "LogReg": _COSTS,
    "L_SVM": _COSTS,
    "poly_SVM": {"degree": (2, 3), "coef0": (1.0,), "C": (1.0, 10.0)},
    "RBF_SVM": {"C": (1.0, 10.0, 100.0), "gamma": (0.001, 0.01, 0.1, 1.0, 10.0)},
    "MLP": {"learning_rate_init": (0.01,), "alpha": (1e-4, 1.0)},
    "CART": {"min_samples_split": (2,), "min_samples_leaf": (1,)},
    "RandF": {"max_features": (0.5,)},
    "LightGBM": {"num_leaves": (4, 31), "min_child_samples": (5,)},
}
"""The light tuning. Each learner is also tried at its defaults."""


def trial(
    recipe: Recipe, family: str, seed: int, algorithms: tuple[str, ...] = ON_THE_MAP
) -> dict[str, list[float]]:
    """Weighted errors by algorithm: at its defaults, and then for a loser at each setting of its grid."""
    train = recipe.sample(recipe.rows * (FOLDS - 1) // FOLDS, seed)
    test = recipe.sample(TEST_ROWS, seed + 2**20)
    return {
        name: [_error(name, params, train, test) for params in _settings(name, FAMILY_OF[name] != family)]
        for name in algorithms
    }


def _settings(name: str, tuned: bool) -> Iterator[dict[str, object]]:
    yield {}
    if tuned and (grid := GRIDS.get(name)):
        yield from (dict(zip(grid, values, strict=True)) for values in product(*grid.values()))


def _error(name: str, params: Mapping[str, object], train: Dataset, test: Dataset) -> float:
    (X, y), (X_test, y_test) = ((each.attribute_frame(), _codes(each, train)) for each in (train, test))
    predicted = learner_named(name).build(params).fit(X, y).predict(X_test)
    cells = np.c_[y_test, predicted, np.ones_like(y_test)].tolist()
    return scores_of(cells, 0.0, None).weighted_error


def _codes(table: Dataset, like: Dataset) -> np.typing.NDArray[np.int64]:
    return np.array([like.classes.index(name) for name in table.classes])[table.y]
