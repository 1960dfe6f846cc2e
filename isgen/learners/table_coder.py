"""The part of fitting one of isgen's own classifiers that no setting changes, so that runs can share it."""

import numpy as np
from sklearn.base import BaseEstimator

from isgen._support.arrays import Floats
from isgen.learners.columns import CodedTable, Table, learn_columns, read_values
from isgen.learners.spacing import Spacing


class TableCoder(BaseEstimator):  # type: ignore[misc]
    """Codes the labels, and with ``space`` puts the numeric attributes on whole steps."""

    def __init__(self, *, space: bool = False) -> None:
        self.space = space

    def fit_transform(self, X: Table) -> CodedTable:
        self.columns_, values = learn_columns(self, X)
        if self.space:
            self.spacing_ = Spacing.of(np.where(self.columns_.label_counts > 0, np.nan, values))
        return self._coded(values)

    def transform(self, X: Table) -> CodedTable:
        return self._coded(read_values(self, X))

    def _coded(self, values: Floats) -> CodedTable:
        if self.space:
            values = np.where(self.columns_.label_counts > 0, values, self.spacing_.spaced(values))
        return CodedTable(self.columns_, values)
