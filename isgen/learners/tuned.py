"""Learners that choose their settings inside each training set, on a small budget."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.utils.metaestimators import available_if

from isgen._support.arrays import Floats, Ints
from isgen.learners.registry import TUNING_ROWS

Candidates = list[dict[str, Any]]
"""Settings to choose from. A tie goes to the first."""

INNER_FOLDS = 3
ENOUGH_JUDGED = 300
"""Once this many rows have been held out, the remaining inner folds are skipped."""


@dataclass(eq=False, repr=False)
class Tuned(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Tries each candidate on inner folds of at most ``tuning_rows`` rows, and fits the best on all rows."""

    tuning_rows: int = TUNING_ROWS
    random_state: int = 0

    @abstractmethod
    def _model(self) -> Any: ...

    @abstractmethod
    def _candidates(self, rows: int, columns: int) -> Candidates:
        """For inner training sets of at least that many rows."""

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        folds = _inner_folds(X, codes, self.tuning_rows, self.random_state)
        candidates = self._candidates(min((len(train) for train, _ in folds), default=1), X.shape[1])
        self.best_params_ = candidates[0]
        if folds:
            grid = [{name: [value] for name, value in each.items()} for each in candidates]
            search = GridSearchCV(self._model(), grid, scoring=_score, cv=folds, refit=False)
            self.best_params_ = search.fit(X, codes).best_params_
        self.model_ = self._model().set_params(**self.best_params_).fit(X, codes)
        return self

    def predict(self, X: Any) -> Any:
        return self.classes_[self.model_.predict(X)]

    @available_if(lambda self: hasattr(self._model(), "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        return np.asarray(self.model_.predict_proba(X))

    @available_if(lambda self: hasattr(self._model(), "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        return np.asarray(self.model_.decision_function(X))


def _inner_folds(X: Any, y: Ints, most_rows: int, seed: int) -> list[tuple[Ints, Ints]]:
    rows = np.random.RandomState(seed).permutation(len(y))[:most_rows]
    rows = rows[np.argsort(y[rows], kind="stable")]
    hashes = pd.util.hash_pandas_object(pd.DataFrame(X).iloc[rows], index=False).to_numpy()
    folds: list[tuple[Ints, Ints]] = []
    for fold in range(INNER_FOLDS):
        held = np.arange(len(rows)) % INNER_FOLDS == fold
        # Copies of training rows would reward memorising. If most rows are copies, that is the task.
        unseen = held & ~np.isin(hashes, hashes[~held])
        judged = unseen if unseen.sum() > held.sum() / 2 else held
        if judged.any() and len(np.unique(y[rows[~held]])) > 1:
            folds.append((rows[~held], rows[judged]))
        if held.sum() * len(folds) >= ENOUGH_JUDGED:
            break
    return folds


def _score(model: Any, X: Any, y: Ints) -> float:
    """Minus the Brier score, which chance moves less than it does the error. Else the accuracy."""
    if not hasattr(model, "predict_proba"):
        return float(np.mean(model.predict(X) == y))
    probabilities, is_true = model.predict_proba(X), model.classes_ == y[:, None]
    return float(np.mean(((2 * is_true - probabilities) * probabilities).sum(axis=1)) - 1)


class TunedLogReg(Tuned):
    def _model(self) -> Any:
        return LogisticRegression(max_iter=300)

    def _candidates(self, rows: int, columns: int) -> Candidates:
        return [{"C": cost} for cost in (1.0, 0.1, 0.01, 30.0)]


class TunedKNN(Tuned):
    def _model(self) -> Any:
        return KNeighborsClassifier(algorithm="brute")

    def _candidates(self, rows: int, columns: int) -> Candidates:
        tried = ((5, "distance"), (2, "distance"), (12, "distance"), (12, "uniform"), (35, "uniform"))
        return [{"n_neighbors": min(count, rows), "weights": weights} for count, weights in tried]


class TunedSVM(Tuned):
    def _model(self) -> Any:
        return SVC(cache_size=500)

    def _candidates(self, rows: int, columns: int) -> Candidates:
        tried = ((1.0, 1.0), (10.0, 1.0), (3.0, 0.2), (50.0, 0.2), (3.0, 4.0), (10.0, 0.03))
        return [{"C": cost, "gamma": narrowness / columns} for cost, narrowness in tried]


class TunedMLP(Tuned):
    def _model(self) -> Any:
        return MLPClassifier(32, solver="lbfgs", max_iter=60, random_state=self.random_state)

    def _candidates(self, rows: int, columns: int) -> Candidates:
        return [{"alpha": penalty} for penalty in (3.0, 0.3, 20.0)]


class TunedLightGBM(Tuned):
    def _model(self) -> Any:
        from lightgbm import LGBMClassifier

        return LGBMClassifier(
            n_jobs=1, verbose=-1, deterministic=True, force_col_wise=True, random_state=self.random_state
        )

    def _candidates(self, rows: int, columns: int) -> Candidates:
        return [
            {"num_leaves": 12, "min_child_samples": 5, "colsample_bytree": 0.6, "learning_rate": 0.06},
            {"num_leaves": 3, "min_child_samples": 5, "reg_lambda": 1.0},
            {"num_leaves": 31, "min_child_samples": 20},
        ]
