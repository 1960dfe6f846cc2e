"""Holte's 1R (1993): the best rule that looks at a single attribute."""

from numbers import Integral
from typing import ClassVar, NamedTuple

import numpy as np
from sklearn.utils import Tags
from sklearn.utils._param_validation import Interval

from isgen._support.arrays import Floats, Ints
from isgen._support.compiling import kernel
from isgen.learners.base import TableClassifier


class Rule(NamedTuple):
    attribute: int
    cuts: Floats
    """Where each bucket but the first begins. A label's bucket is its code."""
    counts: Ints
    """Buckets by classes. The last bucket is that of missing values."""


class OneR(TableClassifier):
    """Holte's one-rule classifier, which predicts from the attribute with the fewest training errors.

    A numeric attribute is cut into intervals. Missing is a value of its own. A value that no training row had
    is answered with the overall frequencies.

    Parameters
    ----------
    min_bucket : int, default=6
        Each interval but the last has at least this many rows of its majority class.

    Examples
    --------
    >>> from isgen.learners import OneR
    >>> model = OneR(min_bucket=2).fit([[1], [2], [8], [9]], ["low", "low", "high", "high"])
    >>> model.predict([[0], [7]]).tolist()
    ['low', 'high']
    """

    _parameter_constraints: ClassVar = {"min_bucket": [Interval(Integral, 1, None, closed="left")]}

    def __init__(self, *, min_bucket: int = 6) -> None:
        self.min_bucket = min_bucket

    def _fit(self, values: Floats, y: Ints) -> None:
        rules = (self._rule(j, column, y) for j, column in enumerate(values.T))
        self.rule_ = max(rules, key=lambda rule: int(rule.counts.max(axis=1).sum()))

    def _rule(self, attribute: int, column: Floats, y: Ints) -> Rule:
        if n_labels := self.columns_.label_counts[attribute]:
            cuts = np.arange(1.0, n_labels)
        else:
            known = ~np.isnan(column)
            cuts = self._cuts(column[known], y[known])
        return Rule(attribute, cuts, self._tally(_buckets(column, cuts), y, len(cuts) + 2))

    def _cuts(self, column: Floats, y: Ints) -> Floats:
        distinct, places = np.unique(column, return_inverse=True)
        counts = self._tally(places, y, len(distinct)).take(self.class_order_, axis=1)
        starts = _interval_starts(counts, self.min_bucket)
        low, high = distinct[starts - 1], distinct[starts]
        return np.maximum(low / 2 + high / 2, np.nextafter(low, high))

    def _tally(self, buckets: Ints, y: Ints, n_buckets: int) -> Ints:
        n_classes = len(self.classes_)
        return np.bincount(buckets * n_classes + y, minlength=n_buckets * n_classes).reshape(-1, n_classes)

    def _probabilities(self, values: Floats) -> Floats:
        attribute, cuts, counts = self.rule_
        counts = np.where(counts.any(axis=1, keepdims=True), counts, counts.sum(axis=0))
        return np.asarray((counts / counts.sum(axis=1, keepdims=True))[_buckets(values[:, attribute], cuts)])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        return tags


def _buckets(column: Floats, cuts: Floats) -> Ints:
    return np.where(np.isnan(column), len(cuts) + 1, np.searchsorted(cuts, column, side="right"))


@kernel
def _interval_starts(counts: Ints, min_bucket: int) -> Ints:
    """Where the majority class changes, given the class counts of each distinct value in rising order."""
    starts, majorities = np.empty(len(counts), np.int64), np.empty(len(counts), np.int64)
    bucket, start, found = np.zeros(counts.shape[1], np.int64), 0, 0
    for i in range(len(counts)):
        bucket += counts[i]
        majority = bucket.argmax()
        if i + 1 == len(counts) or (bucket[majority] >= min_bucket and counts[i + 1].argmax() != majority):
            if not found or majority != majorities[found - 1]:
                starts[found], majorities[found] = start, majority
                found += 1
            bucket[:] = 0
            start = i + 1
    return starts[1:found]
