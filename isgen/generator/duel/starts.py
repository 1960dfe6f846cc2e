"""A varied stream of mixtures for a duel to start from."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, product

import numpy as np

from isgen.arrays import Floats
from isgen.generator.duel.family import KNOB_NAMES, N_SHAPES, DuelFamily, Entrant
from isgen.generator.quality.rules import LEAST_ATTRIBUTES
from isgen.generator.request import Request
from isgen.generator.search.knobs import SHARE_KNOBS
from isgen.generator.search.objective import Objective
from isgen.generator.search.planning import SearchPlan, plan
from isgen.generator.search.scopes import N_CHOICES, Scope, Span, sound_scopes
from isgen.generator.search.surrogate import shipped_surrogate

SIGNALS = ("separation", "scatter", "minority_spread", "stripes", "slant", "crossing")
"""The knobs that make classes differ."""
OBSTACLES = ("centring", "haze", "clustering", "focus", "tails", "correlation", "twist")
"""The knobs that hide a difference from some ways of looking for it."""
ROWS, ROWS_PER_CLASS, MOST_ATTRIBUTES = 240, 20, 32
FAINT_EVERY = 10
PLANS = 6
NEARLY_AS_NEAR = 0.05
"""A plan is kept if its expected MSE is within this of the best plan's."""


def free_starts(request: Request, rng: np.random.Generator) -> Iterator[Entrant]:
    """Starts without a target: strong signals behind obstacles, and some faint ones in wide tables."""
    ordinary = _free_scope(request, ROWS, (LEAST_ATTRIBUTES, MOST_ATTRIBUTES))
    scarce = _free_scope(request, ROWS // 2, (MOST_ATTRIBUTES, MOST_ATTRIBUTES))

    def entrant(scope: Scope, theta: Floats) -> Entrant:
        size = scope.settings(rng.random((1, N_CHOICES))).size(0)
        return Entrant(DuelFamily(size, request, rng), theta)

    for count, theta in enumerate(varied_knobs(rng), 1):
        yield entrant(ordinary, theta)
        if count % FAINT_EVERY == 0:
            yield entrant(scarce, _theta({"separation": rng.uniform(0.07, 0.2)}))


def _free_scope(request: Request, rows: int, attributes: Span) -> Scope:
    """The sizes for such starts, with the fewest classes allowed, which leave most room for an error."""
    scope = _fewest_classes(sound_scopes(request)[0])
    if request.rows is None:
        rows = max(rows, ROWS_PER_CLASS * scope.classes[0], scope.rows[0])
        rows += -rows % scope.classes[0]
        # With a choice of rows, the scope takes those that give the classes exactly their ratio.
        scope = replace(scope, rows=(rows - bool(request.imbalance), rows))
    if request.continuous or request.categorical:
        return scope
    return (
        replace(scope, continuous=attributes)
        if scope.continuous[1]
        else replace(scope, categorical=attributes)
    )


def aimed_starts(request: Request, objective: Objective, rng: np.random.Generator) -> Iterator[Entrant]:
    """Starts for a target: sizes and class shares that suit it, and other knobs partly from that plan."""
    for theta, (size, knobs, *_) in zip(varied_knobs(rng), cycle(_plans(request, objective, rng))):
        kept = rng.random(len(knobs)) < rng.choice([0, 0.5, 1])
        kept[SHARE_KNOBS] = True
        theta[N_SHAPES:][kept] = knobs[kept]
        yield Entrant(DuelFamily(size, request, rng), theta)


def _plans(request: Request, objective: Objective, rng: np.random.Generator) -> list[SearchPlan]:
    usual = [scope for scope in sound_scopes(request) if scope.challenges == request.challenges][:2]
    scopes = [_fewest_classes(usual[0])] * PLANS + [_fewest_classes(usual[-1]), usual[0], usual[0]]
    plans = [
        plan(scope, objective, shipped_surrogate(), rng, frozenset(request.unsound_sizes)) for scope in scopes
    ]
    limit = min(found.expected_mse for found in plans) + NEARLY_AS_NEAR
    return [found for found in plans if found.expected_mse <= limit][:PLANS]


def _fewest_classes(scope: Scope) -> Scope:
    return replace(scope, classes=(scope.classes[0], scope.classes[0]))


def varied_knobs(rng: np.random.Generator) -> Iterator[Floats]:
    """Knob settings that pair every signal with every obstacle, and now and then turn another knob."""
    pairs = list(product(SIGNALS, OBSTACLES))
    while True:
        for index in rng.permutation(len(pairs)):
            extras = {name: rng.random() for name in (*SIGNALS, *OBSTACLES, "rarity") if rng.random() < 0.06}
            yield _theta(extras | {name: rng.uniform(0.6, 1) for name in pairs[index]})


def _theta(knobs: dict[str, float]) -> Floats:
    """The parameters for these knobs, with all others at the value that changes nothing."""
    resting = dict.fromkeys(KNOB_NAMES, 0.0) | {"minority_spread": 0.5}
    return np.array(list((resting | knobs).values()))
