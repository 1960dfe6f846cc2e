"""The models that a duel tries: tables like real ones, each with one signal and one strong ingredient."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from typing import Any, NamedTuple, Self

import numpy as np

from isgen._support.arrays import Floats
from isgen.data import Dataset
from isgen.errors import InputError
from isgen.generator.knobs import N_KNOBS, ExtraKnobs, KnobModels, Knobs
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.mixture import Size
from isgen.generator.model.recipe import Recipe
from isgen.generator.planning import N_SIZES, Planner, Scope, rows_per_smallest
from isgen.generator.quality import LEAST_PER_CLASS
from isgen.generator.search import Objective
from isgen.generator.settings import DEFAULT_LABELS, MAX_ROWS, GeneratorSettings
from isgen.generator.surrogate import shipped_surrogate

Ranges = Mapping[str, tuple[float, float]]
"""For knobs and settings by name, the two ends between which a value is drawn."""

ROWS = (400, 1200)
"""Around the corpus's median."""
BACKGROUND: Ranges = {
    "attributes": (5, 14),
    "imbalance": (0, 0.42),
    "linear": (0, 0.2),
    "focus": (0.15, 0.65),
    "redundancy": (0, 0.5),
    "correlation": (0.05, 0.35),
    "clustering": (0, 0.2),
    "uneven_labels": (0.1, 0.4),
    "coarseness": (0.25, 0.65),
    "skew": (0, 0.4),
    "floors": (0, 0.2),
    "units": (0, 0.15),
}
"""The marks of a real table, each too mild to decide a duel."""
SIGNALS: Mapping[str, Ranges] = {
    "linear": {"linear": (0.35, 0.6)},
    "separation": {"separation": (0.2, 0.36)},
    "steps": {"thresholds": (0.5, 0.75)},
    "rules": {"thresholds": (0.55, 0.75)},
    "smooth": {"smooth": (0.5, 0.75)},
    "scatter": {"scatter": (0.4, 0.6)},
    "twist": {"twist": (0.5, 0.8)},
    "spread": {"spread": (0.68, 0.8)},
}
"""The ways in which classes differ. Steps are threshold rules of one condition each."""
_ANY = ("smooth", "linear", "steps", "scatter", "separation", "twist", "rules", "spread")
_BY_CLUSTERS = ("scatter", "separation", "twist")
"""The rules read a number as it is recorded, so they would follow its skew and its outliers."""
STRONG: Mapping[str, tuple[tuple[str, ...], Ranges]] = {
    "scales": (_ANY, {"units": (0.9, 1.4), "coarseness": (0.1, 0.3), "label_share": (0, 0)}),
    "order": (
        ("smooth", "scatter", "linear", "steps", "separation", "rules"),
        {"attributes": (8, 16), "focus": (0.45, 0.7), "redundancy": (0, 0), "label_share": (0, 0)},
    ),
    "labels": (
        ("linear", "smooth", "steps", "separation", "twist", "scatter", "linear", "rules"),
        {"attributes": (8, 16), "label_share": (0.55, 0.8), "focus": (0.4, 0.7), "uneven_labels": (0.1, 0.6)},
    ),
    "imbalance": (_ANY, {"imbalance": (0.55, 0.72)}),
    "irrelevant": (_ANY, {"attributes": (4, 6), "settings.irrelevant": (12, 36)}),
    "skew": (
        _BY_CLUSTERS,
        {"skew": (0.85, 1), "floors": (0, 0), "coarseness": (0, 0.2), "label_share": (0, 0)},
    ),
    "outliers": (
        ("twist", "separation"),
        {"tails": (0.75, 1), "coarseness": (0, 0.2), "label_share": (0, 0)},
    ),
    "missing": (_ANY, {"settings.missing_share": (0.15, 0.35)}),
    "noise": (_ANY, {"settings.label_noise": (0.12, 0.25)}),
    "interactions": (("twist", "smooth", "rules", "scatter"), {"attributes": (4, 10)}),
    "thresholds": (("steps",), {"focus": (0.1, 0.5)}),
    "spread": (("spread",), {"label_share": (0, 0)}),
    "rotation": (
        ("separation", "linear", "smooth", "scatter"),
        {"attributes": (10, 24), "focus": (0, 0.1), "redundancy": (0, 0), "correlation": (0.35, 0.8)},
    ),
    "classes": (("scatter", "linear", "steps", "separation"), {"settings.classes": (5, 8)}),
    "few_rows": (("separation", "linear", "spread"), {"attributes": (16, 32), "settings.rows": (110, 200)}),
}
"""For each ingredient, the signals that it is tried with, and what makes it strong."""
TUNING_REACH = 0.15
"""How far tuning may turn a knob from its start, so that the table stays like a real one."""
PLANS, AIMED_LIKENESS = 8, 0.15
NEARLY_AS_NEAR = 0.05
"""A plan is kept if its expected MSE is within this of the best plan's."""


class Candidate(NamedTuple):
    """A model in a duel."""

    models: KnobModels
    size: Size
    theta: Floats
    bounds: tuple[Floats, Floats]
    challenges: Challenges
    extras: ExtraKnobs = ExtraKnobs()
    edit: Callable[[Dataset], Dataset] | None = None
    """Turns an ingredient off in the drawn table, in a way that no recipe holds."""

    @property
    def knobs(self) -> Knobs:
        return Knobs(*self.theta.tolist())

    def tuned_to(self, theta: Floats) -> Self:
        return self._replace(theta=np.clip(theta, *self.bounds))

    def recipe(self, seed: int, rows: int | None = None) -> Recipe:
        return Recipe(
            self.models.mixture(self.theta, self.extras), rows or self.size.rows, seed, self.challenges
        )

    def table(self, seed: int, rows: int | None = None) -> Dataset:
        recipe = self.recipe(seed, rows)
        table = recipe.draw(recipe.draws())
        return self.edit(table) if self.edit else table


def usual_rows(rng: np.random.Generator) -> int:
    return round(float(np.exp(rng.uniform(*np.log(ROWS)))))


def free_starts(settings: GeneratorSettings, rng: np.random.Generator) -> Iterator[Candidate]:
    """Without a target: each ingredient in turn, as far as the settings allow it."""
    rows = usual_rows(rng)
    streams = [starts_with(ingredient, settings, rows, rng) for ingredient in rng.permutation(list(STRONG))]
    while True:
        for stream in streams:
            yield from islice(stream, 1)


def starts_with(
    ingredient: str, settings: GeneratorSettings, rows: int, rng: np.random.Generator
) -> Iterator[Candidate]:
    """Models in which this ingredient is strong, unless the settings fix it. It ends if they forbid it."""
    signals, strong = STRONG[ingredient]
    with suppress(InputError):
        for signal in cycle(signals):
            drawn = _drawn({"label_share": (-0.4, 0.4), **BACKGROUND, **SIGNALS[signal], **strong}, rng)
            scope = _scope(settings, drawn, rows, ingredient == "labels", rng)
            start = np.clip(_knobs(drawn), scope.low[N_SIZES:], scope.high[N_SIZES:])
            reach = TUNING_REACH * np.isin(Knobs._fields, (*SIGNALS[signal], *strong, "focus"))
            bounds = np.clip([start - reach, start + reach], scope.low[N_SIZES:], scope.high[N_SIZES:])
            size, challenges = scope.size(scope.low), scope.settings.challenges
            models, extras = (
                KnobModels(size, scope.imbalance, rng),
                ExtraKnobs(drawn["units"], signal == "steps"),
            )
            if ingredient == "order":
                models.ranks = np.arange(size.attributes)[::-1]
            yield Candidate(models, size, start, (bounds[0], bounds[1]), challenges, extras)


def _drawn(ranges: Ranges, rng: np.random.Generator) -> dict[str, float]:
    return {name: float(rng.uniform(*ends)) for name, ends in ranges.items()}


def _knobs(drawn: Mapping[str, float]) -> Floats:
    return np.array(Knobs(**{name: value for name, value in drawn.items() if name in Knobs._fields}))


def _scope(
    settings: GeneratorSettings,
    drawn: Mapping[str, float],
    rows: int,
    many_labels: bool,
    rng: np.random.Generator,
) -> Scope:
    """One size, with the drawn settings where the user gave none. Raises if those cannot go together."""
    proposed: dict[str, Any] = {
        name.removeprefix("settings."): round(value) if value > 1 else round(value, 2)
        for name, value in drawn.items()
        if name.startswith("settings.")
    }
    if many_labels and settings.labels == DEFAULT_LABELS:
        settings = replace(settings, labels=(4, DEFAULT_LABELS[1]))
    wanted = replace(settings, **{key: value for key, value in proposed.items() if key not in settings.given})
    is_free = not (wanted.components or wanted.fixed_imbalance) and (wanted.rows or rows) >= ROWS[0]
    classes = wanted.classes or (
        int(rng.choice([2, 2, 2, 2, 2, 3, 3, 4])) if is_free else wanted.fewest_classes
    )
    # The rows are such that the classes have exactly their ratio.
    unit = rows_per_smallest(wanted.fixed_imbalance, classes)
    rows = min(round(max(rows // unit, 2 * LEAST_PER_CLASS) * unit), MAX_ROWS)
    sized = replace(wanted, rows=wanted.rows or max(rows, 2 * wanted.labels[0]), classes=classes)
    if wanted != settings:
        sized.check_together()
    attributes = round(drawn["attributes"])
    may_have_labels = settings.categorical != 0 and (sized.rows or 0) >= 10 * sized.labels[1]
    categorical = round(attributes * max(drawn["label_share"], 0)) * may_have_labels
    kinds = (0, max(attributes, 10)) if settings.continuous == 0 else (attributes - categorical, categorical)
    return Scope.of(sized, sound=True, kinds=kinds)


def aimed_starts(
    settings: GeneratorSettings, objective: Objective, rng: np.random.Generator
) -> Iterator[Candidate]:
    """Starts for a target: sizes and class shares that suit it, and other knobs partly from that plan."""
    fewest = Scope.of(replace(settings, classes=settings.fewest_classes), sound=True)
    scopes = [fewest] * PLANS + [Scope.of(settings, sound=True)] * 2
    plans = [
        (scope, Planner(scope, objective, shipped_surrogate()).plan(rng, AIMED_LIKENESS)) for scope in scopes
    ]
    limit = min(plan.expected_mse for _, plan in plans) + NEARLY_AS_NEAR
    near = [(scope, plan) for scope, plan in plans if plan.expected_mse <= limit][:PLANS]
    is_share = np.isin(Knobs._fields, ("imbalance", "dominance"))
    for scope, plan in cycle(near):
        signals, strong = STRONG[rng.choice(list(STRONG))]
        knobs = _knobs(_drawn({**BACKGROUND, **SIGNALS[rng.choice(signals)], **strong}, rng))
        kept = is_share | (rng.random(N_KNOBS) < rng.choice([0, 0.5, 1]))
        bounds = scope.low[N_SIZES:], scope.high[N_SIZES:]
        start, models = (
            np.clip(np.where(kept, plan.knobs, knobs), *bounds),
            KnobModels(plan.size, scope.imbalance, rng),
        )
        yield Candidate(models, plan.size, start, bounds, scope.settings.challenges)
