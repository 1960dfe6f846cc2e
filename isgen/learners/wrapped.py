"""Other libraries' models as scikit-learn classifiers: on one core, with any labels, and writing no files."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from isgen._support.arrays import Floats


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

        return XGBClassifier(**self.get_params(), enable_categorical=True, n_jobs=1)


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
        # Statistics of combined labels would make it several times slower.
        labels = {"one_hot_max_size": 10, "max_ctr_complexity": 1}
        return CatBoostClassifier(**self.get_params(), **quiet, **labels, thread_count=1)

    def fit(self, X: Any, y: Any) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.model_ = self._new_model().fit(_pool(X, codes))
        return self

    def predict_proba(self, X: Any) -> Floats:
        return np.asarray(self.model_.predict_proba(_pool(X), thread_count=1))


def _pool(X: Any, y: Any = None) -> Any:
    """CatBoost refuses a missing label, so that becomes a label of its own."""
    from catboost import Pool

    labelled = list(X.select_dtypes("category")) if hasattr(X, "columns") else []
    coded = X.assign(**{name: X[name].cat.codes for name in labelled}) if labelled else X
    return Pool(coded, y, cat_features=labelled, thread_count=1)
