"""Choose a search's size and knobs with the surrogate.

A plan takes a real table near the target as its example. Of the models that land on the target, it wants the
one whose size, columns and quick learners' errors are most like the example's.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from isgen._support.arrays import Floats
from isgen.features.registry import FEATURE_KEYS, LANDMARKER_KEYS
from isgen.generator.knobs import N_KNOBS, STEEPNESS, Knobs
from isgen.generator.model.challenges import falling_shares
from isgen.generator.model.mixture import COMPONENTS_PER_CLASS, Size, cost_of
from isgen.generator.quality import (
    LEAST_ATTRIBUTES,
    LEAST_PER_CLASS,
    LEAST_ROWS,
    PLANNED,
    SafetyMargin,
    SoundnessRule,
)
from isgen.generator.request import Request
from isgen.generator.search import HOPELESS, Objective, fixed_settings
from isgen.generator.settings import MAX_CELLS, MAX_ROWS, GeneratorSettings
from isgen.generator.surrogate import (
    MOST_ATTRIBUTES,
    PROFILE_KEYS,
    SOUNDNESS,
    Candidates,
    Surrogate,
    profile_columns,
    quick_errors,
    shipped_surrogate,
)
from isgen.space import Space

MOST_FREE_ROWS, MOST_FREE_CLASSES = 10_000, 50
N_SIZES = 4
"""A choice is the rows, the attributes, the share of categorical ones and the classes, and then the knobs."""
LOG_UNIT = 4.0
"""Counts are chosen as logarithms in this unit, which makes their steps about as large as a knob's."""
_AFFORDABLE_COST = 0.12
_STARTS, _ITERATIONS, _PROBE = 120, 6, 0.01
_DAMPINGS = np.geomspace(1e-4, 10, 8)

FEW_FEATURES = 4
"""To match more of them takes a model that CMA-ES can tune finely, and just the right number of rows."""
_PLANS = 3
_DOUBTFUL_MSE, _HOPELESS_MSE = 0.06, 1.0
"""Distances of 0.35, which tuning seldom makes up for, and of 1.4, far more than the surrogate errs by."""

_LIKENESS = (
    dict.fromkeys(FEATURE_KEYS, 0.2)
    | dict.fromkeys(LANDMARKER_KEYS, 10.0)
    | {"mi": 5, "sd_v": 3, "rows": 80, "attributes": 60, "classes": 60, "label_share": 25}
    | {"distinct": 25, "skewness": 20, "ties": 6, "correlation": 8, "top_label": 3}
)
"""The weight of each difference from the example, in the corpus's deviations."""
_LIKENESS_UNIT, _VARIETY = 0.001, 0.05
_NEIGHBOURHOOD, _USUAL_WITHIN = 6, 0.06
"""About so many sources around the target share the chance of being the example.

That chance falls quickly once a table's error is further than the second number from the usual one.
"""
_USUAL_QUANTILE = 0.6
"""Above the median, since the best learner gains more on the quick ones in our tables than in real ones."""
_USUAL_KNOBS = (
    Knobs(0, 0, 0, 0.25, 0.44, 0, 0.5, 0.3, 0, 0.1, 0.5, 0.15, 0, 0.05, 0.1, 0.4, 0.05, 0),
    Knobs(0.7, 0.5, 0.35, 0.8, 0.5, 0.02, 1, 1, 0.2, 0.5, 1, 0.6, 0.4, 0.5, 0.7, 1, 0.6, 0.45),
)
"""A plan is drawn to a random point between these, so that each seed gives another kind of table.

Of the knobs that make classes differ, only the proportions count: their strength is what the target needs.
The ranges were tuned so that the families of learners win as often as on one half of the corpus.
"""
_IS_SIGNAL = np.isin(Knobs._fields, ("separation", "scatter", "twist", "linear", "thresholds", "smooth"))
_FIRMNESS = 1 + 2 * (_IS_SIGNAL | (np.array(Knobs._fields) == "spread"))


class Plan(NamedTuple):
    size: Size
    choice: Floats
    expected_mse: float
    """With the expected shortfall in soundness, where that is wanted."""
    error: float
    """That which the quick learners are expected to make."""

    @property
    def knobs(self) -> Floats:
        return self.choice[N_SIZES:]


@dataclass(frozen=True, eq=False)
class Scope:
    """The choices that obey the user's settings. Irrelevant attributes come on top of a choice's own."""

    settings: GeneratorSettings
    least_per_class: int
    low: Floats
    high: Floats
    kinds: tuple[int, int] | None
    """The continuous and the categorical attributes, if they are fixed."""
    imbalance: float | None
    components_per_class: int = COMPONENTS_PER_CLASS
    """Unless the settings fix the components."""

    @classmethod
    def of(
        cls,
        settings: GeneratorSettings,
        *,
        sound: bool,
        kinds: tuple[int, int] | None = None,
        imbalance: float | None = None,
    ) -> Self:
        """``kinds`` and ``imbalance`` apply where the settings leave them open."""
        least, imbalance = LEAST_PER_CLASS if sound else 2, settings.fixed_imbalance or imbalance
        kinds = _fixed_kinds(settings) or kinds
        needs_labels = settings.continuous == 0 or bool(settings.categorical)
        for_classes = round(least * rows_per_smallest(imbalance, settings.fewest_classes))
        for_labels = (
            0 if settings.categorical == 0 or (kinds and not needs_labels) else 2 * settings.labels[0]
        )
        fewest = min(max(LEAST_ROWS if sound else 8, for_classes, for_labels), MAX_ROWS // 2)
        rows = (settings.rows,) * 2 if settings.rows else (fewest, max(MOST_FREE_ROWS, 2 * fewest))
        most_classes = settings.classes or min(MOST_FREE_CLASSES, settings.components or MOST_FREE_CLASSES)
        classes = settings.fewest_classes, max(most_classes, settings.fewest_classes)
        widest = max(
            min(MOST_ATTRIBUTES, MAX_CELLS // rows[1] - (settings.irrelevant or 0)), LEAST_ATTRIBUTES
        )
        attributes = (sum(kinds),) * 2 if kinds else (LEAST_ATTRIBUTES if sound else 1, widest)

        low, high = np.zeros(N_SIZES + N_KNOBS), np.ones(N_SIZES + N_KNOBS)
        low[[0, 1, 3]], high[[0, 1, 3]] = np.log([rows, attributes, classes]).T / LOG_UNIT
        fixed: dict[int, float] = {}
        if kinds or needs_labels or settings.categorical == 0 or rows[1] < for_labels:
            fixed[2] = kinds[1] / sum(kinds) if kinds else needs_labels
        elif settings.skew:
            high[2] = 0.5
        knobs: dict[str, float] = {}
        if imbalance is not None:
            knobs |= {"imbalance": math.sqrt(math.log(imbalance) / STEEPNESS), "dominance": 0}
        if settings.skew is not None:  # The challenge alone then decides the numbers' shape.
            knobs |= {"skew": 0, "floors": 0, "coarseness": 0}
        fixed |= {N_SIZES + Knobs._fields.index(name): value for name, value in knobs.items()}
        low[list(fixed)] = high[list(fixed)] = list(fixed.values())
        return cls(settings, least, low, high, kinds, imbalance)

    def candidates(self, choices: Floats) -> Candidates:
        settings, imbalance = self.settings, self.imbalance
        rows, attributes, classes = np.exp(LOG_UNIT * choices[:, [0, 1, 3]]).T
        # Classes that fall by equal factors have about this many rows each, in rows of the smallest.
        usual = (imbalance - 1) / math.log(imbalance) if imbalance and imbalance > 1 else 1
        classes = np.minimum(
            classes, np.maximum(rows / self.least_per_class / usual, settings.fewest_classes)
        )
        categorical = attributes * np.clip(choices[:, 2], 0, 1)
        sizes = rows, attributes - categorical, categorical, classes
        least = self.least_per_class if imbalance is None else 1
        per_class = settings.components / classes if settings.components else self.components_per_class
        fixed = settings.labels, per_class, settings.challenges
        return Candidates(*sizes, choices[:, N_SIZES:], least, *fixed)

    def size(self, choice: Floats) -> Size:
        """The whole numbers nearest to a choice's."""
        settings, least, imbalance = self.settings, self.least_per_class, self.imbalance
        rows, continuous, categorical, classes = (
            float(each[0]) for each in self.candidates(choice[None])[:4]
        )
        n_rows, n_categorical = round(rows), round(categorical)
        n_classes = max(min(round(classes), n_rows // least), settings.fewest_classes)
        if imbalance is not None and not settings.rows:
            # The rows are raised a little, so that the classes have exactly their ratio.
            unit = rows_per_smallest(imbalance, n_classes)
            n_rows = min(round(max(math.ceil(n_rows / unit - 1e-9), least) * unit), MAX_ROWS)
        kinds = self.kinds or (round(continuous + categorical) - n_categorical, n_categorical)
        components = settings.components or self.components_per_class * n_classes
        least = min(least if imbalance is None else 1, n_rows // n_classes)
        return Size(n_rows, *kinds, n_classes, components, settings.labels, least)

    def at_size(self, size: Size) -> Self:
        """With only the knobs left to choose."""
        low, high = self.low.copy(), self.high.copy()
        low[:N_SIZES] = high[:N_SIZES] = _sizes(size.rows, size.attributes, size.categorical, size.classes)
        return replace(self, low=low, high=high)

    def smooth(self) -> Self:
        """Without rules and, if the settings allow, without labels. Both make a table change in jumps."""
        is_rule = np.isin(Knobs._fields, ("linear", "thresholds", "smooth"))
        return replace(self, high=np.where([False, False, True, False, *is_rule], self.low, self.high))

    def random_choices(self, count: int, rng: np.random.Generator) -> Floats:
        return rng.uniform(self.low, self.high, (count, len(self.low)))


def _sizes(rows: float, attributes: float, categorical: float, classes: float) -> Floats:
    logarithms = np.log([rows, attributes, classes]) / LOG_UNIT
    return np.insert(logarithms, 2, categorical / attributes)


def _fixed_kinds(settings: GeneratorSettings) -> tuple[int, int] | None:
    """The numbers of attributes that tell of the class."""
    if not (settings.continuous or settings.categorical):
        return None
    irrelevant = settings.irrelevant or 0
    labelled = settings.challenges.irrelevant_categorical or (0 if settings.continuous else irrelevant)
    return (settings.continuous or 0) - irrelevant + labelled, (settings.categorical or 0) - labelled


def rows_per_smallest(imbalance: float | None, classes: int) -> float:
    """All the rows over those of the smallest class."""
    return float(1 / falling_shares(imbalance or 1, classes)[-1])


@dataclass(frozen=True, eq=False)
class Planner:
    scope: Scope
    objective: Objective
    surrogate: Surrogate
    margin: SafetyMargin | None = PLANNED
    """None if any table will do."""
    wishes: Callable[[Floats], Floats] | None = None
    """Turns profiles into further differences that should be small."""

    def plan(self, rng: np.random.Generator, likeness: float = 1.0, bias: Floats | float = 0) -> Plan:
        """``likeness`` weighs the example and the seed's own leanings. A remote target needs it low.

        ``bias`` is how far the model's profile is expected to lie from the surrogate's guess.
        """
        scope, (example, difficulty) = self.scope, self._example(rng)
        sizes = np.exp(example[profile_columns("rows", "attributes", "classes")])
        leaning = np.append(
            _sizes(sizes[0], sizes[1], sizes[1] * example[_LABEL_SHARE], sizes[2]), _usual_knobs(rng)
        )
        weights = np.array([_LIKENESS.get(key, 0) for key in PROFILE_KEYS]) * ~np.isnan(example)
        weights[PROFILE_KEYS.index("rows")] *= len(self.objective.goal) <= FEW_FEATURES
        weights = np.sqrt(likeness * _LIKENESS_UNIT * weights) / np.nanstd(
            self.surrogate.real.profiles, axis=0
        )
        example, mix = np.nan_to_num(example), leaning[N_SIZES:] * _IS_SIGNAL
        mix /= np.linalg.norm(mix)

        cheapest = scope.candidates(scope.low[None])
        usual_cost = cost_of(cheapest.rows, cheapest.continuous + cheapest.categorical + 8, cheapest.classes)
        affordable = max(1.5 * float(usual_cost[0]), _AFFORDABLE_COST)

        def differences(choices: Floats) -> Floats:
            candidates = scope.candidates(choices)
            profiles = self.surrogate.predict(candidates)
            drawn = (choices - leaning)[:, N_SIZES:]
            drawn = math.sqrt(likeness * _VARIETY) * (drawn - np.outer(drawn @ mix, mix)) * _FIRMNESS
            harder = 4 * math.sqrt(likeness) * (_difficulty(profiles) - difficulty)
            parts = (
                self.misses(profiles + bias),
                weights * (profiles - example),
                harder,
                drawn,
                _expense(candidates, affordable),
            )
            return np.hstack(parts)

        # A remote target has few good starts, and they lie at the limits of the sizes.
        starts = scope.random_choices(_STARTS if likeness > 0.1 else 10 * _STARTS, rng)
        starts[-len(starts) // 4 :, 0] = scope.low[0]
        starts[: _STARTS // 2, :N_SIZES] = leaning[:N_SIZES]
        starts[: _STARTS // 2, N_SIZES:] = (starts[: _STARTS // 2, N_SIZES:] + 3 * leaning[N_SIZES:]) / 4
        starts = np.clip(starts, scope.low, scope.high)
        choice = _least_squares(differences, starts[(differences(starts) ** 2).sum(axis=1).argmin()], scope)
        size = scope.size(choice)
        choice = self.corrected(_least_squares(differences, choice, scope.at_size(size), 2), size, bias)
        expected = self.expected(choice, size) + bias
        return Plan(
            size, choice, float(np.sum(self.misses(expected[None]) ** 2)), float(quick_errors(expected))
        )

    def corrected(
        self, choice: Floats, size: Size, bias: Floats | float, error: float | None = None
    ) -> Floats:
        """The nearest knobs that land on the target, if this model's profile is ``bias`` from the guess.

        As far as the target allows, they also give the quick learners this ``error``.
        """
        # A weak signal turns less readily than a strong one, which keeps their proportions.
        stiffness = _STIFFNESS * np.where(_IS_SIGNAL, np.sqrt(0.3 / (0.03 + choice[N_SIZES:])), 1)

        def differences(choices: Floats) -> Floats:
            profiles = self.surrogate.predict(self.scope.candidates(choices)) + bias
            harder = profiles[:, :0] if error is None else quick_errors(profiles)[:, None] - error
            return np.hstack([self.misses(profiles), harder, stiffness * (choices - choice)[:, N_SIZES:]])

        return _least_squares(differences, choice, self.scope.at_size(size), iterations=3)

    def expected(self, choice: Floats, size: Size) -> Floats:
        scope = self.scope.at_size(size)
        return np.asarray(
            self.surrogate.predict(scope.candidates(np.clip(choice, scope.low, scope.high)[None]))[0]
        )

    @cached_property
    def _excused(self) -> frozenset[SoundnessRule]:
        return frozenset(self.scope.settings.unsound_sizes)

    def misses(self, profiles: Floats) -> Floats:
        """For each profile, differences whose squares sum to its MSE and its shortfall in soundness."""
        misses = self._off_target(profiles) / math.sqrt(max(len(self.objective.goal), 1))
        parts = [misses] if self.wishes is None else [misses, self.wishes(profiles)]
        if self.margin:
            parts.append(self.margin.shortfalls(profiles[:, SOUNDNESS], self._excused))
        return np.hstack(parts)

    def _off_target(self, profiles: Floats) -> Floats:
        return self.objective.misses(self.objective.space.features.pick(profiles))

    def _example(self, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """A real table's profile near the target, with its size varied, and the usual difficulty there."""
        real = self.surrogate.real
        _, sources, counts = np.unique(real.sources, return_inverse=True, return_counts=True)
        shares, squares = 1 / counts[sources], (self._off_target(real.profiles) ** 2).sum(axis=1)
        nearest = squares.argsort()
        radius = squares[nearest[np.searchsorted(np.cumsum(shares[nearest]), _NEIGHBOURHOOD)]]
        chances = shares * np.exp(-(squares - squares.min()) / max(radius - squares.min(), 1e-9))
        # Real tables at one spot differ widely in their errors. The example is one of usual difficulty.
        errors = quick_errors(real.profiles)
        usual = np.quantile(errors, _USUAL_QUANTILE, weights=chances, method="inverted_cdf")
        chances *= np.exp(-(((errors - usual) / _USUAL_WITHIN) ** 2))
        example: Floats = real.profiles[rng.choice(len(chances), p=chances / chances.sum())].copy()
        difficulty = _difficulty(example)
        example[profile_columns("rows", "attributes")] += rng.normal(0, (0.2, 0.15))
        return example, difficulty * (usual + 0.01) / (difficulty[0] + 0.01)


_LABEL_SHARE = PROFILE_KEYS.index("label_share")
_STIFFNESS = 0.12 * np.array(Knobs(1, 1, 1, 1, 3, 1, 1, 1, 1, 2, 2, 3, 2, 2, 3, 3, 3, 3))
"""A correction turns the knobs of the classes more readily than those of the columns."""


def _difficulty(profiles: Floats) -> Floats:
    """The quick learners' error, and the best landmarker's, which shows what a stronger learner finds."""
    *leads, median = profiles[..., profile_columns(*LANDMARKER_KEYS)].T
    best = np.maximum(median + np.min(leads, axis=0), 0) ** 2
    return np.stack([quick_errors(profiles), best], axis=-1)


def _usual_knobs(rng: np.random.Generator) -> Floats:
    """Most real classes follow a weighted sum and thresholds, so the other signals are more often weak."""
    low, high = np.array(_USUAL_KNOBS)
    is_seldom = np.isin(Knobs._fields, ("separation", "scatter", "twist", "smooth"))
    return np.asarray(low + (high - low) * rng.random(N_KNOBS) ** np.where(is_seldom, 1.7, 1))


def _expense(candidates: Candidates, affordable: float) -> Floats:
    """Grows once the free sizes make an evaluation slow."""
    costs = cost_of(candidates.rows, candidates.continuous + candidates.categorical, candidates.classes)
    return 0.1 * np.maximum(np.log(costs / affordable), 0)[:, None]


def _least_squares(
    differences: Callable[[Floats], Floats], start: Floats, scope: Scope, iterations: int = _ITERATIONS
) -> Floats:
    """Levenberg and Marquardt's method within the scope. The network tries all dampings in one call."""
    choice, probes = np.clip(start, scope.low, scope.high), _PROBE * np.eye(len(start))
    for _ in range(iterations):
        here, *probed = differences(np.vstack([choice, choice + probes]))
        slopes = (np.array(probed) - here) / _PROBE
        gradient = slopes @ here
        is_free = np.where(gradient > 0, choice > scope.low, choice < scope.high)
        if not is_free.any():
            break
        curvatures, axes = np.linalg.eigh(slopes[is_free] @ slopes[is_free].T)
        tried = np.tile(choice, (len(_DAMPINGS) + 1, 1))
        tried[1:, is_free] -= gradient[is_free] @ axes / (curvatures + _DAMPINGS[:, None]) @ axes.T
        tried = np.clip(tried, scope.low, scope.high)
        if not (best := (differences(tried) ** 2).sum(axis=1).argmin()):
            break
        choice = tried[best]
    return choice


def is_hopeless(request: Request, space: Space) -> bool:
    """Whether the target is far beyond every table, of any size."""
    return request.target is not None and _least_mse(request, GeneratorSettings(), space) > _HOPELESS_MSE


def warning_for(request: Request, space: Space) -> str | None:
    """What can be said before a search of a target that the default method is not expected to reach."""
    if request.target is None or (mse := _least_mse(request, request.settings, space)) < _DOUBTFUL_MSE:
        return None
    if is_hopeless(request, space):
        return HOPELESS
    if not (fixed := fixed_settings(request)):
        return None
    return (
        f"These settings are not expected to reach the target: the nearest table should lie about "
        f"{math.sqrt(2 * mse):.1f} from it, so the search will be brief. Fixed are: {', '.join(fixed)}."
    )


def _least_mse(request: Request, settings: GeneratorSettings, space: Space) -> float:
    scope, margin = Scope.of(settings, sound=settings.sound), PLANNED if settings.sound else None
    planner, rng = (
        Planner(scope, Objective.of(request, space), shipped_surrogate(), margin),
        np.random.default_rng(0),
    )
    least = math.inf
    for _ in range(_PLANS):
        if (least := min(least, planner.plan(rng, likeness=0).expected_mse)) < _DOUBTFUL_MSE:
            break
    return least
