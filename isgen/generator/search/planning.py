"""Choose the size and the knobs that a search starts from."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.generator.model.size import Size
from isgen.generator.request import DEFAULT_LABELS, Request
from isgen.generator.search.knobs import N_KNOBS, PLAIN_KNOBS, SHARE_KNOBS
from isgen.generator.search.objective import Objective
from isgen.generator.search.surrogate import Settings, Surrogate

USUAL_ROWS, USUAL_ATTRIBUTES, USUAL_PER_CLASS = 100, 4, 5
N_CHOICES = 4 + N_KNOBS
"""A candidate is this many numbers between 0 and 1: four for its size, then its knobs."""

Span = tuple[int, int]


@dataclass(frozen=True)
class Scope:
    """The sizes that one attempt may choose from."""

    rows: Span
    continuous: Span
    categorical: Span
    classes: Span
    least_per_class: int
    labels: Span = DEFAULT_LABELS
    components: int | None = None
    balanced: bool = False

    def settings(self, choices: Floats) -> Settings:
        rows = _along(choices[:, 0], *self.rows)
        fewest, most = self.classes
        classes = _along(choices[:, 1], fewest, np.clip(rows // max(self.least_per_class, 2), fewest, most))
        knobs = choices[:, -N_KNOBS:].copy()
        if self.balanced:
            knobs[:, SHARE_KNOBS] = 0
            if self.rows[0] < self.rows[1]:
                rows += -rows % classes
        continuous, categorical = (
            _along(choices[:, 2], *self.continuous),
            _along(choices[:, 3], *self.categorical),
        )
        least = np.minimum(self.least_per_class, rows // classes)
        return Settings(rows, continuous, categorical, classes, least, self.labels, self.components, knobs)


def _along(fractions: Floats, low: int, high: int | Ints) -> Ints:
    """Whole numbers from low to high, by equal factors."""
    values = (low + 0.5) * ((high + 1.5) / (low + 0.5)) ** fractions - 0.5
    return np.clip(np.rint(values - 0.25), low, high).astype(np.int64)


_NONE = (0, 0)
_USUAL_SCOPES = (
    Scope((USUAL_ROWS, 1000), (USUAL_ATTRIBUTES, 12), _NONE, (2, 24), USUAL_PER_CLASS),
    Scope((1000, 4000), (USUAL_ATTRIBUTES, 8), _NONE, (2, 8), USUAL_PER_CLASS),
    Scope((USUAL_ROWS, 4000), _NONE, (USUAL_ATTRIBUTES, 12), (2, 24), USUAL_PER_CLASS),
)
_SCOPES = (
    *_USUAL_SCOPES,
    Scope((USUAL_ROWS, 4000), (1, 24), _NONE, (2, 50), 2),
    Scope((USUAL_ROWS, 4000), _NONE, (1, 24), (2, 50), 2),
    Scope((8, USUAL_ROWS), (1, 24), _NONE, (2, 50), 2),
    Scope((8, USUAL_ROWS), _NONE, (1, 24), (2, 50), 2),
)
"""From the most useful tables to the least. A search moves on only when those before fall short."""


def scopes_for(request: Request) -> list[Scope]:
    """The scopes with everything that the user fixed put in."""
    return list(dict.fromkeys(_obeying(scope, request) for scope in _SCOPES))


def usual_scopes_for(request: Request) -> list[Scope]:
    return list(dict.fromkeys(_obeying(scope, request) for scope in _USUAL_SCOPES))


def _obeying(scope: Scope, request: Request) -> Scope:
    continuous, categorical = scope.continuous, scope.categorical
    if request.continuous or request.categorical:
        continuous, categorical = _exactly(request.continuous or 0), _exactly(request.categorical or 0)
    elif request.continuous == 0:
        continuous, categorical = _NONE, max(continuous, categorical)
    elif request.categorical == 0:
        continuous, categorical = max(continuous, categorical), _NONE

    classes = (2, min(scope.classes[1], request.components or scope.classes[1]))
    if request.classes:
        classes = _exactly(request.classes)
    rows_for_labels = 2 * request.labels[0] if categorical != _NONE else 0
    fewest_rows = max(scope.rows[0], classes[0] * scope.least_per_class, rows_for_labels)
    rows = _exactly(request.rows) if request.rows else (fewest_rows, max(scope.rows[1], 2 * fewest_rows))
    if rows[1] < rows_for_labels and request.continuous is None and request.categorical is None:
        continuous, categorical = categorical, _NONE
    return replace(
        scope,
        rows=rows,
        continuous=continuous,
        categorical=categorical,
        classes=classes,
        labels=request.labels,
        components=request.components,
        balanced=request.balanced,
    )


def _exactly(number: int) -> Span:
    return number, number


class Plan(NamedTuple):
    size: Size
    knobs: Floats
    expected_mse: float


_ROUNDS, _CANDIDATES, _ELITE = 8, 160, 16
_PLAINNESS = 0.002


def plan(scope: Scope, objective: Objective, surrogate: Surrogate, rng: np.random.Generator) -> Plan:
    """The cross-entropy method on the surrogate. Of equally near settings, it takes the plainest."""
    plain = np.concatenate([[0.3, 0.2, 0.3, 0.3], PLAIN_KNOBS])
    choices = rng.random((2 * _CANDIDATES, N_CHOICES))
    for _ in range(_ROUNDS):
        settings = scope.settings(choices)
        errors = objective.expected_mse(surrogate.predict(settings))
        ranking = np.argsort(errors + _PLAINNESS * ((choices - plain) ** 2).sum(axis=1))
        elite = choices[ranking[:_ELITE]]
        spread = 1.2 * elite.std(axis=0) + 0.02
        choices = np.clip(rng.normal(elite.mean(axis=0), spread, (_CANDIDATES, N_CHOICES)), 0, 1)
        choices[0] = elite[0]
    best = int(ranking[0])
    return Plan(settings.size(best), settings.knobs[best], float(errors[best]))
