"""scikit-learn's random forest, tree for tree, without the checks that it repeats for each tree.

On a few hundred rows those take six times as long as growing the trees, and keep other threads waiting.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from math import isqrt
from typing import Any, Self

import numpy as np
import sklearn
from numpy.typing import ArrayLike
from sklearn.ensemble import RandomForestClassifier
from sklearn.utils import check_array

from isgen._support.arrays import Floats, Ints, Singles

CHECKED_RELEASE = "1.9."
"""The tree builder is private to scikit-learn, so any other release grows its forest itself."""
_LARGEST = np.iinfo(np.int32).max


def quickened(classifier: Any, threads: int = 1) -> Any:
    """A stand-in that predicts the same, if the classifier is a forest of the usual kind. Else itself."""
    if type(classifier) is not RandomForestClassifier or not sklearn.__version__.startswith(CHECKED_RELEASE):
        return classifier
    trees, seed = classifier.n_estimators, classifier.random_state
    usual = RandomForestClassifier(trees, random_state=seed)
    return QuickForest(trees, seed, threads) if classifier.get_params() == usual.get_params() else classifier


@dataclass
class QuickForest:
    n_trees: int
    seed: int
    threads: int

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        seeds = np.random.RandomState(self.seed).randint(_LARGEST, size=self.n_trees)
        grow = partial(self._grow, check_array(X, dtype=np.float32), codes[:, None].astype(np.float64))
        with ThreadPoolExecutor(self.threads) as pool:
            self._trees = [
                tree for part in pool.map(grow, np.array_split(seeds, self.threads)) for tree in part
            ]
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        rows = check_array(X, dtype=np.float32)
        votes = np.zeros((len(rows), len(self.classes_)))
        for tree in self._trees:
            votes += tree.predict(rows)
        return votes / self.n_trees

    def predict(self, X: ArrayLike) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _grow(self, X: Singles, y: Floats, seeds: Ints) -> list[Any]:
        # Only the checked release is sure to have these modules.
        from sklearn.tree import _criterion, _splitter, _tree

        (n_rows, n_attributes), n_classes = X.shape, np.array([len(self.classes_)], dtype=np.intp)
        trees, stream = [], np.random.RandomState()
        for seed in seeds:
            # The sample and the splits each start from the tree's seed.
            stream.seed(seed)
            weights = np.bincount(stream.randint(n_rows, size=n_rows), minlength=n_rows).astype(np.float64)
            stream.seed(seed)
            splitter = _splitter.BestSplitter(
                _criterion.Gini(1, n_classes),
                max_features=isqrt(n_attributes),
                min_samples_leaf=1,
                min_weight_leaf=0,
                random_state=stream,
                monotonic_cst=None,
            )
            builder = _tree.DepthFirstTreeBuilder(
                splitter,
                min_samples_split=2,
                min_samples_leaf=1,
                min_weight_leaf=0,
                max_depth=_LARGEST,
                min_impurity_decrease=0,
            )
            trees.append(_tree.Tree(n_attributes, n_classes, 1))
            builder.build(trees[-1], X, y, weights)
        return trees
