"""Choose the size and the knobs that a search starts from."""

from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats
from isgen.generator.model.size import Size
from isgen.generator.quality import SoundnessRule
from isgen.generator.quality.leeway import PLANNED
from isgen.generator.search.knobs import N_KNOBS, PLAIN_KNOBS
from isgen.generator.search.objective import Objective
from isgen.generator.search.scopes import N_CHOICES, Scope
from isgen.generator.search.surrogate import Surrogate

_ROUNDS, _CANDIDATES, _ELITE = 8, 160, 16
_PLAINNESS = np.concatenate([[0.012, 0.004, 0.003, 0.003], np.full(len(PLAIN_KNOBS), 0.002)])
"""The price of leaving the plain choices. Rows and classes weigh most, since they make a search slow."""
_TURN = 0.06
_ORDINARY_SKILL = 0.75
"""Where nothing is aimed at. It leaves room both to do better and to do worse."""


class SearchPlan(NamedTuple):
    size: Size
    knobs: Floats
    expected_mse: float
    """With the expected shortfall in soundness, where that is wanted."""
    slopes: Floats
    """Knobs by coordinates: how the table is expected to move as each knob turns."""


def plan(
    scope: Scope,
    objective: Objective,
    surrogate: Surrogate,
    rng: np.random.Generator,
    excused: frozenset[SoundnessRule] | None = None,
) -> SearchPlan:
    """Choose a start by the cross-entropy method on the surrogate: of equally near ones, the plainest.

    It wants a sound table but for the ``excused`` rules, or any table if that is None.
    """
    plain = np.concatenate([[0.35, 0.2, 0.3, 0.3], PLAIN_KNOBS])
    choices = rng.random((2 * _CANDIDATES, N_CHOICES))
    for _ in range(_ROUNDS):
        settings = scope.settings(choices)
        features, vitals = surrogate.predict(settings)
        errors = objective.expected_mse(features)
        if excused is not None:
            errors += PLANNED.shortfall(vitals, excused)
        if not len(objective.goal):
            errors += (vitals[:, 0] - _ORDINARY_SKILL * (1 - 1.5 * scope.challenges.label_noise)) ** 2
        ranking = np.argsort(errors + (choices - plain) ** 2 @ _PLAINNESS)
        elite = choices[ranking[:_ELITE]]
        spread = 1.2 * elite.std(axis=0) + 0.02
        choices = np.clip(rng.normal(elite.mean(axis=0), spread, (_CANDIDATES, N_CHOICES)), 0, 1)
        choices[0] = elite[0]
    best = int(ranking[0])
    slopes = _slopes(scope, objective, surrogate, elite[0])
    return SearchPlan(settings.size(best), settings.knobs[best], float(errors[best]), slopes)


def _slopes(scope: Scope, objective: Objective, surrogate: Surrogate, choice: Floats) -> Floats:
    turns = _TURN * np.eye(N_CHOICES)[-N_KNOBS:]
    turned = np.clip(np.vstack([choice + turns, choice - turns]), 0, 1)
    up, down = np.split(objective.expected_misses(surrogate.predict(scope.settings(turned)).features), 2)
    return np.asarray((up - down) / (turned[:N_KNOBS] - turned[N_KNOBS:]).sum(axis=1, keepdims=True))
