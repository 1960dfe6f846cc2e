"""Recommending an algorithm from its errors on the nearest known datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from isgen.arrays import Bools, Floats, Ints, Point
from isgen.space.families import folds

FOLDS = 10
FEWEST_FAMILIES = 10
NEIGHBOURHOODS = (10, 20, 40, 80, 160)
MOST_PROBES = 250
"""The size of the neighbourhood is chosen on at most this many of the training datasets."""


class Prediction(NamedTuple):
    algorithm: str
    error: float
    spread: float
    """How far, as a root mean square, its errors on the nearest datasets lie from the prediction."""


@dataclass(frozen=True, kw_only=True)
class SelectorScore:
    """The selector's cross-validated mean error, beside two baselines that are chosen in hindsight."""

    error: float
    best_single: str
    best_single_error: float
    oracle_error: float
    margin: float
    """The standard error of the difference between the selector and the best single algorithm."""
    datasets: int
    failures: int
    """Recommendations whose run had failed. Each is charged the worst error on its dataset."""

    @property
    def beats_best_single(self) -> bool:
        return self.error < self.best_single_error - 1e-12

    @property
    def verdict(self) -> str:
        rival = f"always choosing {self.best_single}"
        if not self.beats_best_single:
            return f"The selector does not beat {rival}."
        if self.best_single_error - self.error < 2 * self.margin:
            return f"The selector is ahead of {rival}, but by no more than chance could explain."
        return f"The selector beats {rival}."


@dataclass(frozen=True)
class Recommendation:
    predictions: tuple[Prediction, ...]
    """The lowest error first."""
    score: SelectorScore

    @property
    def algorithm(self) -> str:
        return self.predictions[0].algorithm


class Evidence(NamedTuple):
    """Known results, a row for each dataset. A failed run holds the worst error of its row."""

    errors: Floats
    failed: Bools
    weights: Floats
    families: Ints

    @property
    def means(self) -> Floats:
        return np.asarray(self.weights @ self.errors / self.weights.sum())

    def rows(self, chosen: Bools) -> "Evidence":
        return Evidence(self.errors[chosen], self.failed[chosen], self.weights[chosen], self.families[chosen])


class _Neighbours:
    """How hard a dataset is changes quickly across the map, so that comes from the nearest few. The
    algorithms' advantages over each other are noisier, and are averaged over a wider neighbourhood."""

    def __init__(self, inputs: Floats, evidence: Evidence) -> None:
        self._tree = KDTree(inputs)
        self._evidence = evidence
        self._advantages = evidence.errors - evidence.errors.mean(axis=1, keepdims=True)
        self._size = self._best_size(inputs)

    def advantages(self, queries: Floats) -> Floats:
        return _averaged(self._advantages, *self._nearest(queries, self._size))

    def predict(self, query: Floats) -> tuple[Floats, Floats]:
        """Each algorithm's error and spread."""
        nearest, weights = self._nearest(query[None], NEIGHBOURHOODS[0])
        errors = self._evidence.errors
        predicted = _averaged(errors, nearest, weights).mean() + self.advantages(query[None])[0]
        predicted -= min(0, predicted.min() - errors.min())  # Shifting, unlike clipping, keeps the order.
        return predicted, np.sqrt(_averaged((errors - predicted) ** 2, nearest, weights)[0])

    def _nearest(self, queries: Floats, size: int) -> tuple[Ints, Floats]:
        count = min(size, self._tree.n)
        nearest = self._tree.query(queries, count)[1].reshape(len(queries), count)
        nearest = np.minimum(nearest, self._tree.n - 1)  # A distance that overflows finds no neighbour.
        return nearest, self._evidence.weights[nearest] * _taper(count)

    def _best_size(self, inputs: Floats) -> int:
        """The one that best predicts training datasets from the other families."""
        probes = np.arange(0, len(inputs), -(-len(inputs) // MOST_PROBES))
        families, weights = self._evidence.families, self._evidence.weights
        nearest, _ = self._nearest(inputs[probes], NEIGHBOURHOODS[-1])
        strangers = weights[nearest] * (families[nearest] != families[probes, None])

        def loss(size: int) -> float:
            near = nearest[:, :size]
            predicted = _averaged(self._advantages, near, strangers[:, :size] * _taper(near.shape[1]))
            return float(weights[probes] @ ((predicted - self._advantages[probes]) ** 2).sum(axis=1))

        return min(NEIGHBOURHOODS, key=loss)


def _taper(count: int) -> Floats:
    return 1 - np.arange(count) / count


def _averaged(values: Floats, nearest: Ints, weights: Floats) -> Floats:
    totals = np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
    return np.asarray((weights[:, None] @ values[nearest])[:, 0] / totals)


def cross_validated_choices(inputs: Floats, evidence: Evidence) -> Ints:
    """Each dataset's algorithm, from a model that was fitted and tuned without that dataset's family."""
    fold = folds(evidence.families, FOLDS)
    choices = np.zeros(len(inputs), dtype=np.int64)
    for held in (fold == number for number in np.unique(fold)):
        model = _Neighbours(inputs[~held], evidence.rows(~held))
        choices[held] = model.advantages(inputs[held]).argmin(axis=1)
    return choices


@dataclass(frozen=True, eq=False)
class _Model:
    algorithms: tuple[str, ...]
    inputs: Floats
    evidence: Evidence

    def recommend(self, query: Floats) -> Recommendation:
        errors, spreads = self._neighbours.predict(query)
        predictions = map(Prediction, self.algorithms, errors.tolist(), spreads.tolist())
        return Recommendation(tuple(sorted(predictions, key=lambda each: each.error)), self.score)

    @cached_property
    def _neighbours(self) -> _Neighbours:
        return _Neighbours(self.inputs, self.evidence)

    @cached_property
    def score(self) -> SelectorScore:
        errors, failed, weights, families = self.evidence
        shares = weights / weights.sum()
        chosen = np.arange(len(errors)), cross_validated_choices(self.inputs, self.evidence)
        single = int(self.evidence.means.argmin())
        gaps = errors[chosen] - errors[:, single]
        return SelectorScore(
            error=float(shares @ errors[chosen]),
            best_single=self.algorithms[single],
            best_single_error=float(shares @ errors[:, single]),
            oracle_error=float(shares @ errors.min(axis=1)),
            margin=float(np.linalg.norm(np.bincount(families, shares * (gaps - shares @ gaps)))),
            datasets=len(errors),
            failures=int(failed[chosen].sum()),
        )


class Selector:
    """One model for datasets, which have all their features, and one for bare points of the map."""

    def __init__(
        self,
        algorithms: tuple[str, ...],
        evidence: Evidence,
        *,
        z: Floats,
        features: Floats,
        standardise: Callable[[Floats], Floats],
    ) -> None:
        self._standardise = standardise
        self._by_point = _Model(algorithms, z, evidence)
        self._by_features = _Model(algorithms, standardise(features), evidence)

    def for_point(self, z: Point) -> Recommendation:
        return self._by_point.recommend(np.array(z, dtype=np.float64))

    def for_features(self, features: Floats) -> Recommendation:
        return self._by_features.recommend(self._standardise(features))

    @property
    def point_score(self) -> SelectorScore:
        return self._by_point.score

    @property
    def feature_score(self) -> SelectorScore:
        return self._by_features.score
