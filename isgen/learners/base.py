"""What isgen's own classifiers share: they take mixed tables with missing values as they are."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, column_or_1d

from isgen._support.arrays import Floats, Ints
from isgen.learners.columns import Table, learn_columns, read_values
from isgen.learners.table_coder import TableCoder


class TableClassifier(ClassifierMixin, BaseEstimator, ABC):  # type: ignore[misc]
    """Checks and codes the input, so that a subclass sees only a float matrix and class indices."""

    def fit(self, X: Table, y: ArrayLike) -> Self:
        """Learn from an array, or from a frame whose category, text and boolean columns are categorical."""
        if not get_config()["skip_parameter_validation"]:
            self._validate_params()
        self.columns_, values = learn_columns(self, X)
        target = _checked_classes(y, len(values))
        self.classes_, indices = np.unique(target, return_inverse=True)
        dtype = getattr(y, "dtype", None)
        declared = dtype.categories if isinstance(dtype, pd.CategoricalDtype) else None
        self.n_declared_classes_ = len(self.classes_ if declared is None else declared)
        self.class_order_ = np.argsort(
            self.classes_ if declared is None else declared.get_indexer(pd.Index(self.classes_))
        )
        self._fit(values, indices)
        return self

    def predict_proba(self, X: Table) -> Floats:
        """Each row's probability of each class, in the order of ``classes_``."""
        return self._probabilities(read_values(self, X))

    def predict(self, X: Table) -> NDArray[Any]:
        """Each row's most probable class. A tie goes to the one that is declared, or sorts, first."""
        return self._most_probable(self.predict_proba(X))

    def stages(self) -> tuple[TableCoder, "TableClassifier"]:
        """A coder and a classifier, which together predict as this one does."""
        return TableCoder(), self

    def _most_probable(self, probabilities: Floats) -> NDArray[Any]:
        order = self.class_order_
        return np.asarray(self.classes_[order[probabilities[:, order].argmax(axis=1)]])

    @abstractmethod
    def _fit(self, values: Floats, y: Ints) -> None: ...

    @abstractmethod
    def _probabilities(self, values: Floats) -> Floats: ...

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def _checked_classes(y: ArrayLike, n_rows: int) -> NDArray[Any]:
    if isinstance(y, np.ndarray) and y.shape == (n_rows,) and y.dtype.kind in "iub":
        return y
    target: NDArray[Any] = check_array(
        column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y"
    )
    check_consistent_length(range(n_rows), target)
    check_classification_targets(target)
    return target


def softmax(scores: Floats) -> Floats:
    """Probabilities from log scores, row by row."""
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
