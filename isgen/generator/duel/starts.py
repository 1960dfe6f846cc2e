"""A varied stream of models for a duel to start from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats
from isgen.data import Dataset
from isgen.generator.knobs import N_KNOBS, KnobFamily, Knobs
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.mixture import Size
from isgen.generator.model.recipe import Recipe
from isgen.generator.planning import N_SIZES, Planner, Scope, rows_per_smallest
from isgen.generator.quality import LEAST_ATTRIBUTES, LEAST_PER_CLASS
from isgen.generator.search import Objective
from isgen.generator.settings import MAX_ROWS, GeneratorSettings
from isgen.generator.surrogate import shipped_surrogate

SIGNALS = ("separation", "scatter", "spread", "twist", "linear", "thresholds", "smooth")
"""The knobs that make classes differ."""
OBSTACLES = ("correlation", "clustering", "focus", "tails", "skew", "redundancy")
"""The knobs that hide a difference from some ways of looking for it."""
ROWS, MOST_ATTRIBUTES = 240, 32
FAINT_EVERY = 10
PLANS, AIMED_LIKENESS = 8, 0.1
NEARLY_AS_NEAR = 0.05
"""A plan is kept if its expected MSE is within this of the best plan's."""


class Entrant(NamedTuple):
    family: KnobFamily
    theta: Floats
    challenges: Challenges

    @property
    def size(self) -> Size:
        return self.family.size

    def recipe(self, seed: int, rows: int | None = None) -> Recipe:
        return Recipe(self.family.mixture(self.theta), rows or self.size.rows, seed, self.challenges)

    def table(self, seed: int, rows: int | None = None) -> Dataset:
        recipe = self.recipe(seed, rows)
        return recipe.draw(recipe.draws())


def free_starts(settings: GeneratorSettings, rng: np.random.Generator) -> Iterator[Entrant]:
    """Starts without a target: strong signals behind obstacles, and some faint ones in wide tables."""

    def entrant(rows: int, attributes: int, knobs: Floats) -> Entrant:
        # The fewest classes leave most room for an error. Rows are such that the classes have their ratio.
        unit = rows_per_smallest(settings.fixed_imbalance, settings.fewest_classes)
        rows = min(round(max(rows // unit, 2 * LEAST_PER_CLASS) * unit), MAX_ROWS)
        sized = replace(
            settings, rows=settings.rows or max(rows, 2 * settings.labels[0]), classes=settings.fewest_classes
        )
        scope = Scope.of(
            sized, sound=True, kinds=(0, attributes) if settings.continuous == 0 else (attributes, 0)
        )
        return _entrant(scope, scope.size(scope.low), knobs, rng)

    for count, knobs in enumerate(varied_knobs(rng), 1):
        yield entrant(
            ROWS, round(LEAST_ATTRIBUTES * (MOST_ATTRIBUTES / LEAST_ATTRIBUTES) ** rng.random()), knobs
        )
        if count % FAINT_EVERY == 0:
            yield entrant(ROWS // 2, MOST_ATTRIBUTES, np.array(Knobs(separation=rng.uniform(0.2, 0.45))))


def aimed_starts(
    settings: GeneratorSettings, objective: Objective, rng: np.random.Generator
) -> Iterator[Entrant]:
    """Starts for a target: sizes and class shares that suit it, and other knobs partly from that plan."""
    fewest = Scope.of(replace(settings, classes=settings.fewest_classes), sound=True)
    scopes = [fewest] * PLANS + [Scope.of(settings, sound=True)] * 2
    plans = [
        (scope, Planner(scope, objective, shipped_surrogate()).plan(rng, AIMED_LIKENESS)) for scope in scopes
    ]
    limit = min(plan.expected_mse for _, plan in plans) + NEARLY_AS_NEAR
    near = [(scope, plan) for scope, plan in plans if plan.expected_mse <= limit][:PLANS]
    is_share = np.isin(Knobs._fields, ("imbalance", "dominance"))
    for knobs, (scope, plan) in zip(varied_knobs(rng), cycle(near)):
        kept = is_share | (rng.random(N_KNOBS) < rng.choice([0, 0.5, 1]))
        yield _entrant(scope, plan.size, np.where(kept, plan.knobs, knobs), rng)


def _entrant(scope: Scope, size: Size, knobs: Floats, rng: np.random.Generator) -> Entrant:
    knobs = np.clip(knobs, scope.low[N_SIZES:], scope.high[N_SIZES:])
    return Entrant(KnobFamily(size, scope.imbalance, rng), knobs, scope.settings.challenges)


def varied_knobs(rng: np.random.Generator) -> Iterator[Floats]:
    """Knob settings that pair every signal with every obstacle, and now and then turn another knob."""
    pairs = list(product(SIGNALS, OBSTACLES))
    while True:
        for index in rng.permutation(len(pairs)):
            extras = {name: rng.random() for name in (*SIGNALS, *OBSTACLES) if rng.random() < 0.06}
            knobs = extras | {name: rng.uniform(0.6, 1) for name in pairs[index]}
            if "separation" in knobs:  # Classes that lie far apart are easy for all.
                knobs["separation"] *= 0.6
            yield np.array(Knobs(**knobs))
