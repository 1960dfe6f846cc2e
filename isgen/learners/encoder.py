"""The one preparation step of a pipeline, which is learnt from the training rows."""

from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin

from isgen._support.arrays import Floats
from isgen.learners.columns import Table, learn_columns, read_values
from isgen.learners.label_limit import most_columns
from isgen.learners.spacing import Spacing

_MOST_CATEGORIES = 255
"""The limit of scikit-learn's histogram boosting."""


class Encoder(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """A transformer that gives the numeric attributes, then a 0/1 column for each training label.

    A missing value becomes the median or the most frequent label, and so does a label that training did
    not see. In a table of very many labels, the rarest of an attribute share a column. ``scale``
    standardises the numeric attributes, and ``space`` puts them on whole steps for a tree instead.
    """

    def __init__(self, *, scale: bool = True, space: bool = False) -> None:
        self.scale = scale
        self.space = space

    def fit(self, X: Table, y: object = None) -> Self:
        self._learn(X)
        return self

    def fit_transform(self, X: Table, y: object = None) -> Floats:
        return self._encode(self._learn(X))

    def transform(self, X: Table) -> Floats:
        return self._encode(read_values(self, X))

    def _learn(self, X: Table) -> Floats:
        self.columns_, values = learn_columns(self, X)
        numbers = values[:, self.columns_.label_counts == 0]
        self.medians_ = _medians(numbers)
        self.centres_, self.spreads_ = np.zeros(numbers.shape[1]), np.ones(numbers.shape[1])
        filled = np.where(np.isnan(numbers), self.medians_, numbers)
        self.spacing_ = Spacing.of(filled) if self.space else None
        if self.scale and not self.space:
            self.centres_ = filled.mean(axis=0)
            self.spreads_ = np.where(np.ptp(filled, axis=0) > 0, filled.std(axis=0), 1.0)
        self.codes_ = {j: _commonest_first(values[:, j]) for j in self.columns_.labels}
        counts = np.array([len(codes) for codes in self.codes_.values()], dtype=np.int64)
        self.most_columns_ = most_columns(len(values), counts)
        return values

    def _encode(self, values: Floats) -> Floats:
        numbers = values[:, self.columns_.label_counts == 0]
        filled = np.where(np.isnan(numbers), self.medians_, numbers)
        blocks = [self.spacing_.spaced(filled) if self.spacing_ else (filled - self.centres_) / self.spreads_]
        for j, codes in self.codes_.items():
            flags = values[:, j, None] == codes[: self.most_columns_]
            if len(codes) > self.most_columns_:
                flags[:, -1] = ~np.isnan(values[:, j]) & ~flags[:, :-1].any(axis=1)
            flags[:, 0] |= ~flags.any(axis=1)
            blocks.append(flags)
        return np.ascontiguousarray(np.hstack(blocks))


class FrameCoder(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """A transformer for boosters that handle labels and missing values themselves.

    Numbers are put on whole steps, and labels become pandas categories. A label that training did not see is
    missing, and so are the rarest of very many. A table without labels stays a matrix.
    """

    def fit(self, X: Table, y: object = None) -> Self:
        self.columns_, values = learn_columns(self, X)
        self.spacing_ = Spacing.of(values[:, self.columns_.label_counts == 0])
        self.codes_ = {j: _commonest_first(values[:, j])[:_MOST_CATEGORIES] for j in self.columns_.labels}
        return self

    def transform(self, X: Table) -> Floats | pd.DataFrame:
        values = read_values(self, X)
        numbers = self.spacing_.spaced(values[:, self.columns_.label_counts == 0])
        # Histogram boosting cannot bin a column that training left empty.
        numbers[:, np.isnan(self.spacing_.values[:, 0])] = 0
        if not self.codes_:
            return numbers
        labels = {}
        for j, codes in self.codes_.items():
            places = pd.Index(codes).get_indexer(pd.Index(values[:, j]))
            labels[f"c{j}"] = pd.Categorical.from_codes(places, pd.RangeIndex(len(codes)))
        return pd.concat([pd.DataFrame(numbers).add_prefix("x"), pd.DataFrame(labels)], axis=1)


def _medians(numbers: Floats) -> Floats:
    """Compute each attribute's median, or 0 if it is empty. Unlike nanmedian, it is quick and never warns."""
    ordered = np.sort(numbers, axis=0)
    known = np.count_nonzero(~np.isnan(numbers), axis=0)
    each = np.arange(numbers.shape[1])
    return np.where(known > 0, (ordered[(known - 1) // 2, each] + ordered[known // 2, each]) / 2, 0.0)


def _commonest_first(column: Floats) -> Floats:
    codes, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    return codes[np.argsort(-counts, kind="stable")] if len(codes) else np.zeros(1)
