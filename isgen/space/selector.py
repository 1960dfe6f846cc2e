"""Recommending an algorithm, by predicting each one's error from the known datasets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints, Point
from isgen._support.console import summary_html
from isgen._support.text import listed
from isgen.space.availability import marked
from isgen.space.footprints import standard_error
from isgen.space.ranks import Differences, rooted, unrooted
from isgen.space.sources import folds


class Moments(NamedTuple):
    """Weighted sums of products, from which any regression among these columns follows."""

    inputs: Floats
    """Inputs by inputs."""
    crossed: Floats
    """Inputs by targets."""

    @classmethod
    def of(cls, inputs: Floats, targets: Floats, weights: Floats) -> Self:
        weighted = inputs.T * weights
        return cls(weighted @ inputs, weighted @ targets)

    def among(self, chosen: Ints) -> Self:
        """Of some inputs only. The moments may be a stack, as of several folds."""
        return type(self)(self.inputs[..., chosen[:, None], chosen], self.crossed[..., chosen, :])

    def explained(self, slopes: Floats) -> Floats:
        """By how much these slopes lower each target's sum of squares."""
        return np.asarray((slopes * (2 * self.crossed - self.inputs @ slopes)).sum(axis=-2))

    def slopes(self, penalty: float | Floats) -> Floats:
        penalised = self.inputs + penalty * np.eye(self.inputs.shape[-1])
        return np.asarray(np.linalg.solve(penalised, self.crossed), dtype=np.float64)

    def axes(self, penalty: float, count: int) -> tuple[Floats, Floats]:
        """The best slopes that pass through so many axes: from inputs to axes, and from axes to targets."""
        slopes = self.slopes(penalty)
        leading = np.linalg.eigh(slopes.mT @ self.inputs @ slopes).eigenvectors[..., : -count - 1 : -1]
        return slopes @ leading, leading.mT


def centred(columns: Floats, weights: Floats) -> Floats:
    return np.asarray(columns - np.average(columns, axis=0, weights=weights))


def usual_penalty(inputs: int) -> float:
    """For standardised inputs, and weights that give each source a sum of one."""
    return float(inputs)


BUMPS = 40
OFF = 1e4
"""A penalty that switches its columns off."""
INPUT_PENALTIES, BUMP_PENALTIES = (1.0, 10.0, 100.0, OFF), (0.3, 3.0, OFF)


class Basis:
    """What is regressed on. It knows nothing of any result, so folds can share it."""

    def __init__(self, inputs: Floats, spare: int = 0) -> None:
        """The first ``spare`` inputs get no bumps, and a model may do without them."""
        self._range, self._spare = (inputs.min(axis=0), inputs.max(axis=0)), spare
        self._centres = inputs[np.random.default_rng(0).permutation(len(inputs))[:BUMPS], spare:]
        self._width = inputs[:, spare:].var(axis=0).sum() or 1.0
        counts = [1, spare, inputs.shape[1] - spare, len(self._centres)]
        self.penalties = [
            np.repeat([1e-9, of_spare, of_inputs, of_bumps], counts)
            for of_inputs, of_bumps in product(INPUT_PENALTIES, BUMP_PENALTIES)
            for of_spare in ((of_inputs, OFF) if spare else (OFF,))
        ]

    def __call__(self, inputs: Floats) -> Floats:
        """Beyond the known datasets, a prediction stays as it is at their edge."""
        from scipy.spatial.distance import cdist

        inputs = inputs.clip(*self._range)
        bumps = np.exp(-cdist(inputs[:, self._spare :], self._centres, "sqeuclidean") / self._width)
        return np.column_stack([np.ones(len(inputs)), inputs, bumps])


class Predictor:
    """Its penalties are chosen by cross-validation, and that choice is itself cross-validated.

    Each group of target columns gets its own penalties, and an array of its own among the predictions.
    """

    def __init__(
        self, basis: Basis, inputs: Floats, groups: Sequence[Floats], weights: Floats, fold: Ints
    ) -> None:
        self._basis, design, targets = basis, basis(inputs), np.hstack(groups)
        self._cuts = np.cumsum([group.shape[1] for group in groups])[:-1]
        members = [fold == number for number in np.unique(fold)]
        parts = (Moments.of(design[rows], targets[rows], weights[rows]) for rows in members)
        folds = Moments(*map(np.stack, zip(*parts, strict=True)))
        explained = np.array([_explained(folds, penalty) for penalty in basis.penalties])

        whole = Moments(*(sums.sum(axis=0) for sums in folds))
        self._slopes = self._tuned(whole, explained.trace(axis1=1, axis2=2))
        predicted = np.empty(targets.shape)
        for number, rows in enumerate(members):
            others = Moments(whole.inputs - folds.inputs[number], whole.crossed - folds.crossed[number])
            of_others = np.delete(explained[:, number], number, axis=1).sum(axis=1)
            predicted[rows] = design[rows] @ self._tuned(others, of_others)
        self.held_out = np.hsplit(predicted, self._cuts)
        """Each known row's prediction, by a model that was tuned and fitted without its fold."""

    def predict(self, inputs: Floats) -> list[Floats]:
        return np.hsplit(self._basis(inputs) @ self._slopes, self._cuts)

    def _tuned(self, moments: Moments, explained: Floats) -> Floats:
        """The slopes under each group's best penalty. ``explained`` is penalties by targets."""
        groups = zip(np.hsplit(moments.crossed, self._cuts), np.hsplit(explained, self._cuts), strict=True)
        return np.hstack(
            [
                Moments(moments.inputs, crossed).slopes(self._basis.penalties[scores.sum(axis=1).argmax()])
                for crossed, scores in groups
            ]
        )


def _explained(folds: Moments, penalty: Floats) -> Floats:
    """At [i, j], what a fit without folds i and j explains of each target in fold j."""
    count = len(folds.inputs)
    first, second = np.triu_indices(count)
    kept = np.ones((len(first), count))
    kept[np.arange(len(first)), first] = kept[np.arange(len(first)), second] = 0
    slopes = np.empty((count, count, *folds.crossed.shape[1:]))
    trained = Moments(*(np.tensordot(kept, sums, 1) for sums in folds))
    slopes[first, second] = slopes[second, first] = trained.slopes(penalty)
    return folds.explained(slopes)


FOLDS = 10
FEWEST_SOURCES = 10
COVERAGE = 0.9
"""Of a predicted error's interval."""
RESAMPLES = 1000
LEAST_LEAD = 0.005
"""The selector cannot foresee a smaller lead, however large the dataset."""


class Prediction(NamedTuple):
    algorithm: str
    error: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class SelectorScore:
    """The selector's cross-validated mean error, beside two baselines that are chosen in hindsight."""

    error: float
    best_single: str
    best_single_error: float
    oracle_error: float
    margin: float
    """The standard error of the difference between the selector and the best single algorithm."""
    closed_interval: tuple[float, float] | None
    """For ``closed``: the middle 95% of resamples of the sources."""
    datasets: int
    failures: int
    """Recommendations whose run had failed. Each is charged the worst error on its dataset."""
    best_single_can_run: bool = True

    @property
    def best_single_label(self) -> str:
        return marked(self.best_single, () if self.best_single_can_run else (self.best_single,))

    @property
    def closed(self) -> float | None:
        """The share of the way from the best single algorithm to the oracle. None if there is no way."""
        way = self.best_single_error - self.oracle_error
        return (self.best_single_error - self.error) / way if self.closed_interval else None

    @property
    def beats_best_single(self) -> bool:
        return self.error < self.best_single_error - 1e-12

    @property
    def verdict(self) -> str:
        rival = f"always choosing {self.best_single_label}"
        if not self.beats_best_single:
            return f"The selector does not beat {rival}."
        if self.best_single_error - self.error < 2 * self.margin:
            return f"The selector is ahead of {rival}, but by no more than chance could explain."
        return f"The selector beats {rival}."

    @property
    def progress(self) -> str:
        if self.closed is None or self.closed_interval is None:
            return f"{self.best_single_label} is the best on every dataset."
        low, high = self.closed_interval
        return (
            f"Against always using {self.best_single_label}, it gains {self.closed:.0%} of what the best "
            f"choice in hindsight would gain (95% interval: {low:.0%} to {high:.0%})."
        ).replace(" -", " −")


@dataclass(frozen=True, repr=False)
class Recommendation:
    """Which algorithm to try on a dataset, and how far that advice can be trusted.

    Attributes
    ----------
    predictions : tuple
        Each algorithm's ``error`` with a 90% interval from ``low`` to ``high``, the lowest error first.
    score : SelectorScore
        How such advice has fared on datasets that the selector had not seen.
    unavailable : dict
        Why some of the algorithms cannot run, by name. Their errors are predicted all the same.
    majority_error : float or None
        The error of always naming the dataset's largest class. None for a spot on the map.
    rows : float or None
        The dataset's rows, which decide how far chance moves an error.

    Examples
    --------
    >>> import isgen
    >>> found = isgen.recommend("iris")
    >>> found.predicted[found.algorithm] == min(found.predicted.values())
    True
    """

    predictions: tuple[Prediction, ...]
    score: SelectorScore
    unavailable: dict[str, str] = field(default_factory=dict, hash=False)
    majority_error: float | None = None
    rows: float | None = None

    def __repr__(self) -> str:
        return self.advice

    @property
    def algorithm(self) -> str:
        """The one with the lowest predicted error."""
        return self.predictions[0].algorithm

    @property
    def label(self) -> str:
        """The name of ``algorithm``, with a mark if it cannot run."""
        return marked(self.algorithm, self.unavailable)

    @property
    def tied(self) -> tuple[str, ...]:
        """The leaders: ``algorithm``, and all whose predicted errors lie within chance of its own."""
        limit = self.predictions[0].error + self._chance
        return tuple(each.algorithm for each in self.predictions if each.error <= limit)

    @property
    def beats_majority(self) -> bool | None:
        """Whether ``algorithm`` is predicted to beat the majority class by more than chance."""
        if self.majority_error is None:
            return None
        return self.predictions[0].error + self._chance < self.majority_error

    @property
    def advice(self) -> str:
        """What to try, in a sentence or two."""
        lowest, tied = self.predictions[0].error, [marked(name, self.unavailable) for name in self.tied]
        if self.beats_majority is False:
            return (
                "No algorithm is expected to clearly beat always naming the largest class, which errs "
                f"{self.majority_error:.3f}. The lowest predicted error is {lowest:.3f}, for {self.label}."
            )
        spread = self.predictions[len(tied) - 1].error - lowest
        choice = f"Try {self.label}."
        if len(tied) > 1:
            choice = f"The leaders are tied, within {spread:.3f}: try any of {listed(tied)}."
        if self.majority_error is None:
            return choice
        return f"{choice} Always naming the largest class errs {self.majority_error:.3f}."

    @property
    def _chance(self) -> float:
        noise = (
            0
            if self.rows is None
            else standard_error(np.array(self.predictions[0].error), np.array(self.rows))
        )
        return max(float(noise), LEAST_LEAD)

    @property
    def runnable(self) -> str | None:
        """The one with the lowest predicted error among those that can run."""
        return next((name for name in self.predicted if name not in self.unavailable), None)

    @property
    def notes(self) -> list[str]:
        """Why some cannot run, and what to try if ``algorithm`` is one of them."""
        instead = self.runnable not in (None, self.algorithm)
        return [*self.unavailable.values(), *[f"Of those that can run, try {self.runnable}."] * instead]

    @property
    def predicted(self) -> dict[str, float]:
        """The predicted errors, by algorithm."""
        return {each.algorithm: each.error for each in self.predictions}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """The ranges that hold nine in ten real errors, by algorithm."""
        return {each.algorithm: (each.low, each.high) for each in self.predictions}

    @property
    def verdict(self) -> str:
        """Whether the selector beats always choosing one algorithm, in a sentence."""
        return self.score.verdict

    def _repr_html_(self) -> str:
        body = ((marked(name, self.unavailable), *numbers) for name, *numbers in self.predictions)
        rows = [("Algorithm", "Predicted error", "From", "To"), *body]
        return summary_html(self.advice, rows, [*self.notes, self.verdict, self.score.progress])


class Evidence(NamedTuple):
    """Known results, a row for each dataset. A failed run holds the worst error of its row."""

    errors: Floats
    failed: Bools
    weights: Floats
    source_ids: Ints
    measured: Bools
    """False where a run was not made, and its error is an estimate to learn from."""

    @property
    def means(self) -> Floats:
        return np.asarray(self.weights @ self.errors / self.weights.sum())


class _Model:
    """How hard a dataset is and who leads on it are predicted apart, since the leads are far noisier."""

    def __init__(self, selector: "Selector", inputs: Floats, spare: int = 0) -> None:
        self._algorithms, self._unavailable = selector.algorithms, selector.unavailable
        self._evidence = evidence = selector.evidence
        self._known = Differences.of(evidence.errors, from_best=True)
        basis, fold = Basis(inputs, spare), folds(evidence.source_ids, FOLDS)
        targets = self._known.level[:, None], self._known.leads
        self._predictor = Predictor(basis, inputs, targets, evidence.weights, fold)

    def recommend(self, query: Floats) -> Recommendation:
        [roots] = self._roots(*self._predictor.predict(query[None]))
        ends = unrooted(roots + self._misses).clip(min(self._evidence.errors.min(), 0))
        predictions = map(Prediction, self._algorithms, unrooted(roots).tolist(), *ends.tolist())
        ranked = tuple(sorted(predictions, key=lambda each: each.error))
        unavailable = {name: why for name, why in self._unavailable.items() if name in self._algorithms}
        return Recommendation(ranked, self.score, unavailable)

    def _roots(self, level: Floats, leads: Floats) -> Floats:
        roots = self._known.roots(level[:, 0], leads)
        below = rooted(self._evidence.errors).min() - roots.min(axis=1, keepdims=True)
        return np.asarray(roots + below.clip(0))  # Shifting, unlike clipping, keeps the order.

    @cached_property
    def _misses(self) -> Floats:
        """How far below and above its held-out predictions each algorithm's rooted errors have lain."""
        errors, _, weights, _, measured = self._evidence
        # An algorithm without any measured error has only its estimates to go by.
        weights = weights[:, None] * (measured | ~measured.any(axis=0))
        misses = rooted(errors) - self._roots(*self._predictor.held_out)
        tails = (1 - COVERAGE) / 2, (1 + COVERAGE) / 2
        low, high = np.quantile(misses, tails, axis=0, weights=weights, method="inverted_cdf")
        return np.array([low.clip(max=0), high.clip(min=0)])

    @cached_property
    def score(self) -> SelectorScore:
        errors, failed, weights, source_ids, measured = self._evidence
        shares = weights / weights.sum()
        _, leads = self._predictor.held_out

        def lowest(values: Floats) -> tuple[Ints, Ints]:
            """Each dataset's choice falls on a run that was made."""
            return np.arange(len(errors)), np.where(measured, values, np.inf).argmin(axis=1)

        means = self._evidence.means
        chosen, single, oracle = lowest(leads), errors[lowest(means)], errors[lowest(errors)]
        best_single = self._algorithms[int(means.argmin())]
        gains, ways = single - errors[chosen], single - oracle
        return SelectorScore(
            error=float(shares @ errors[chosen]),
            best_single=best_single,
            best_single_can_run=best_single not in self._unavailable,
            best_single_error=float(shares @ single),
            oracle_error=float(shares @ oracle),
            margin=float(np.linalg.norm(np.bincount(source_ids, shares * (gains - shares @ gains)))),
            closed_interval=_ratio_interval(shares * gains, shares * ways, source_ids),
            datasets=len(errors),
            failures=int(failed[chosen].sum()),
        )


def _ratio_interval(parts: Floats, wholes: Floats, source_ids: Ints) -> tuple[float, float] | None:
    if wholes.sum() < 1e-12:
        return None
    source = np.unique_inverse(source_ids).inverse_indices
    drawn = np.random.default_rng(0).integers(source.max() + 1, size=(RESAMPLES, source.max() + 1))
    part, whole = (np.bincount(source, each)[drawn].sum(axis=1) for each in (parts, wholes))
    low, high = np.percentile(part[whole > 0] / whole[whole > 0], [2.5, 97.5]).tolist()
    return low, high


@dataclass(frozen=True, eq=False)
class Selector:
    """One model for datasets, which have all their features, and one for bare points of the map."""

    algorithms: tuple[str, ...]
    evidence: Evidence
    z: Floats
    features: Floats
    """Transformed. NaN where one has yet to be measured, which then counts as usual."""
    spare: int = 0
    """So many of the first features are used only where cross-validation finds that they help."""
    unavailable: Mapping[str, str] = field(default_factory=dict)

    def for_point(self, z: Point) -> Recommendation:
        return self._by_point.recommend(np.array(z, dtype=np.float64))

    def for_features(self, features: Floats) -> Recommendation:
        return self._by_features.recommend(self._standardised(features))

    @property
    def point_score(self) -> SelectorScore:
        return self._by_point.score

    @property
    def feature_score(self) -> SelectorScore:
        return self._by_features.score

    @cached_property
    def _by_point(self) -> _Model:
        return _Model(self, self.z)

    @cached_property
    def _by_features(self) -> _Model:
        return _Model(self, self._standardised(self.features), self.spare)

    def _standardised(self, features: Floats) -> Floats:
        known = np.ma.masked_invalid(self.features)
        deviation = known.std(axis=0).filled(0)
        spread = np.where(deviation > 1e-12, deviation, np.inf)
        return np.asarray(np.nan_to_num((features - known.mean(axis=0).filled(0)) / spread))
