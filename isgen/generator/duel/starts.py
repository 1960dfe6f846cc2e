"""A varied stream of mixtures for a duel to start from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product

import numpy as np

from isgen.arrays import Floats
from isgen.generator.duel.family import KNOB_NAMES, N_SHAPES, DuelFamily, Entrant
from isgen.generator.knobs import SHARE_KNOBS
from isgen.generator.objective import Objective
from isgen.generator.planning import N_CHOICES, USUAL_ATTRIBUTES, Plan, Scope, plan, scopes_for
from isgen.generator.request import Request
from isgen.generator.surrogate import shipped_surrogate

SIGNALS = ("separation", "scatter", "minority_spread", "stripes", "slant", "crossing")
"""The knobs that make classes differ."""
OBSTACLES = ("centring", "haze", "clustering", "focus", "tails", "correlation", "twist")
"""The knobs that hide a difference from some ways of looking for it."""
ROWS, ROWS_PER_CLASS, MOST_ATTRIBUTES = 240, 20, 32
PLANS = 6
NEARLY_AS_NEAR = 0.05
"""A plan is kept if its expected MSE is within this of the best plan's."""


def free_starts(request: Request, rng: np.random.Generator) -> Iterator[Entrant]:
    """As few classes as allowed, and equal ones, since they leave the most room for a weighted error."""
    scope = scopes_for(request)[0]
    if request.rows is None:
        rows = max(ROWS, ROWS_PER_CLASS * scope.classes[0], scope.rows[0])
        rows += -rows % scope.classes[0]
        scope = replace(scope, rows=(rows, rows))
    if not (request.continuous or request.categorical):
        wide = (USUAL_ATTRIBUTES, MOST_ATTRIBUTES)
        scope = replace(scope, continuous=wide) if scope.continuous[1] else replace(scope, categorical=wide)
    for theta in _designs(rng):
        size = _fewest_classes(scope).settings(rng.random((1, N_CHOICES))).size(0)
        yield Entrant(DuelFamily(size, request.balanced, rng), theta)


def aimed_starts(request: Request, objective: Objective, rng: np.random.Generator) -> Iterator[Entrant]:
    """Sizes and class shares that suit the target, with other knobs partly from the same plan."""
    for theta, (size, knobs, _) in zip(_designs(rng), cycle(_plans(request, objective, rng))):
        kept = rng.random(len(knobs)) < rng.choice([0, 0.5, 1])
        kept[SHARE_KNOBS] = True
        theta[N_SHAPES:][kept] = knobs[kept]
        yield Entrant(DuelFamily(size, request.balanced, rng), theta)


def _plans(request: Request, objective: Objective, rng: np.random.Generator) -> list[Plan]:
    usual = scopes_for(request)[:2]
    scopes = [_fewest_classes(usual[0])] * PLANS + [_fewest_classes(usual[-1]), usual[0], usual[0]]
    plans = [plan(scope, objective, shipped_surrogate(), rng) for scope in scopes]
    limit = min(found.expected_mse for found in plans) + NEARLY_AS_NEAR
    return [found for found in plans if found.expected_mse <= limit][:PLANS]


def _fewest_classes(scope: Scope) -> Scope:
    return replace(scope, classes=(scope.classes[0], scope.classes[0]))


def _designs(rng: np.random.Generator) -> Iterator[Floats]:
    """Every signal with every obstacle in turn, and now and then another knob as well."""
    pairs = list(product(SIGNALS, OBSTACLES))
    while True:
        for index in rng.permutation(len(pairs)):
            knobs = dict.fromkeys(KNOB_NAMES, 0.0) | {"minority_spread": 0.5}
            knobs |= {name: rng.random() for name in (*SIGNALS, *OBSTACLES, "rarity") if rng.random() < 0.06}
            knobs |= {name: rng.uniform(0.6, 1) for name in pairs[index]}
            yield np.array(list(knobs.values()))
