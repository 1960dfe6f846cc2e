"""Other libraries' models as scikit-learn classifiers: on one core, with any labels, and writing no files."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from isgen.arrays import Floats


class Wrapped(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    @abstractmethod
    def _new_model(self) -> Any: ...

    def fit(self, X: Floats, y: Any) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.model_ = self._new_model().fit(X, codes)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        given = self.model_.predict_proba(X)
        if given.shape[1] == len(self.classes_):
            return np.asarray(given)
        # A model that leaves out training rows may have lost a class.
        probabilities = np.zeros((len(X), len(self.classes_)))
        probabilities[:, self.model_.classes_] = given
        return probabilities

    def predict(self, X: Floats) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


@dataclass(eq=False, repr=False)
class XGBoost(Wrapped):
    n_estimators: int = 100
    learning_rate: float = 0.3
    max_depth: int = 6
    min_child_weight: float = 1.0
    subsample: float = 1.0
    colsample_bytree: float = 1.0
    reg_lambda: float = 1.0
    random_state: int = 0

    def _new_model(self) -> Any:
        from xgboost import XGBClassifier

        return XGBClassifier(**self.get_params(), n_jobs=1)


@dataclass(eq=False, repr=False)
class CatBoost(Wrapped):
    iterations: int = 200
    learning_rate: float | None = 0.1
    depth: int = 6
    l2_leaf_reg: float = 3.0
    random_state: int = 0

    def _new_model(self) -> Any:
        from catboost import CatBoostClassifier

        quiet = {"logging_level": "Silent", "allow_writing_files": False}
        return CatBoostClassifier(**self.get_params(), **quiet, thread_count=1)
