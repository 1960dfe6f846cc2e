"""The sizes that a search may choose from, with everything that the user fixed put in."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.generator.limits import MAX_ROWS
from isgen.generator.model.challenges import NO_CHALLENGES, Challenges, falling_shares
from isgen.generator.quality.rules import LEAST_ATTRIBUTES, LEAST_PER_CLASS, LEAST_ROWS
from isgen.generator.request import DEFAULT_LABELS, Request
from isgen.generator.search.knobs import N_KNOBS, SHARE_KNOBS, STEEPNESS
from isgen.generator.search.surrogate import Candidates

N_CHOICES = 4 + N_KNOBS
"""A candidate is this many numbers between 0 and 1: four for its size, then its knobs."""
ORDINARY_ROWS, ORDINARY_PER_CLASS, ORDINARY_ATTRIBUTES = 500, 30, 8
"""For a table that has challenges and no other aim."""

Span = tuple[int, int]


@dataclass(frozen=True)
class Scope:
    """The sizes that one attempt may choose from. Irrelevant attributes come on top."""

    rows: Span
    continuous: Span
    categorical: Span
    classes: Span
    least_per_class: int
    labels: Span = DEFAULT_LABELS
    components: int | None = None
    imbalance: float | None = None
    challenges: Challenges = NO_CHALLENGES

    def settings(self, choices: Floats) -> Candidates:
        rows = _along(choices[:, 0], *self.rows)
        fewest, most = self.classes
        classes = _along(choices[:, 1], fewest, np.clip(rows // max(self.least_per_class, 2), fewest, most))
        knobs, least = choices[:, -N_KNOBS:].copy(), self.least_per_class
        if self.imbalance is not None:
            knobs[:, SHARE_KNOBS], least = (math.sqrt(math.log(self.imbalance) / STEEPNESS), 0), 1
            if self.rows[0] < self.rows[1]:
                rows = self._rows_for_whole_classes(rows, classes)
        continuous = _along(choices[:, 2], *self.continuous)
        categorical = _along(choices[:, 3], *self.categorical)
        sizes = rows, continuous, categorical, classes, np.minimum(least, rows // classes)
        return Candidates(*sizes, self.labels, self.components, self.challenges, knobs)

    def _rows_for_whole_classes(self, rows: Ints, classes: Ints) -> Ints:
        """The rows, raised a little so that the classes have exactly their ratio."""
        units = np.array([_rows_per_smallest(self.imbalance, count) for count in range(2, classes.max() + 1)])
        smallest = np.maximum(np.ceil(rows / units[classes - 2] - 1e-9), self.least_per_class)
        whole = np.rint(smallest * units[classes - 2])
        return np.asarray(np.minimum(whole, MAX_ROWS), dtype=np.int64)


def _along(fractions: Floats, low: int, high: int | Ints) -> Ints:
    """Whole numbers from low to high, by equal factors."""
    values = (low + 0.5) * ((high + 1.5) / (low + 0.5)) ** fractions - 0.5
    return np.clip(np.rint(values - 0.25), low, high).astype(np.int64)


@lru_cache(1024)
def _rows_per_smallest(imbalance: float | None, classes: int) -> float:
    return float(1 / falling_shares(imbalance or 1, classes)[-1])


_NONE = (0, 0)
_SOUND_SCOPES = (
    Scope((LEAST_ROWS, 1000), (LEAST_ATTRIBUTES, 16), _NONE, (2, 24), LEAST_PER_CLASS),
    Scope((1000, 4000), (LEAST_ATTRIBUTES, 12), _NONE, (2, 8), LEAST_PER_CLASS),
    Scope((LEAST_ROWS, 1000), (LEAST_ATTRIBUTES, 32), _NONE, (10, 32), LEAST_PER_CLASS),
    Scope((LEAST_ROWS, 2000), _NONE, (LEAST_ATTRIBUTES, 24), (2, 40), LEAST_PER_CLASS),
)
_OTHER_SCOPES = (
    Scope((LEAST_ROWS, 4000), (1, 24), _NONE, (2, 50), 2),
    Scope((LEAST_ROWS, 4000), _NONE, (1, 24), (2, 50), 2),
    Scope((8, LEAST_ROWS), (1, 24), _NONE, (2, 50), 2),
    Scope((8, LEAST_ROWS), _NONE, (1, 24), (2, 50), 2),
)
"""Each list goes from the most useful tables to the least."""
_WIDE = Scope((LEAST_ROWS, 200), (1, 8), (1, 1), (2, 20), LEAST_PER_CLASS, labels=(6, 6))
_WIDE_PADDING = 120
"""Only a short table with its signal hidden among many irrelevant attributes is sound at the map's top."""


def sound_scopes(request: Request) -> list[Scope]:
    scopes = [_obeying(scope, request) for scope in _SOUND_SCOPES]
    if not request.has_aim:
        return [_ordinary(scopes[0], request)]
    if request.features and "h_c" in request.features:
        # Each class adds parameters, so features are matched soonest with as few as give that entropy.
        fewest, most = scopes[0].classes
        needed = math.ceil(scopes[0].rows[0] ** request.features["h_c"] - 0.02)
        scopes.insert(0, replace(scopes[0], classes=_exactly(min(max(needed, fewest), most))))
    are_attributes_free = request.continuous is request.categorical is request.irrelevant is None
    if (
        are_attributes_free
        and request.labels == DEFAULT_LABELS
        and 12 <= (request.rows or 12) <= _WIDE.rows[1]
    ):
        padded = replace(request.challenges, irrelevant=_WIDE_PADDING, irrelevant_categorical=0)
        scopes.insert(2, replace(_obeying(_WIDE, request), labels=_WIDE.labels, challenges=padded))
    return list(dict.fromkeys(scopes))


def other_scopes(request: Request) -> list[Scope]:
    return list(dict.fromkeys(_obeying(scope, request) for scope in _OTHER_SCOPES))


def ordinary_rows(request: Request) -> int:
    needed = ORDINARY_PER_CLASS * _rows_per_smallest(request.imbalance, request.fewest_classes)
    return min(max(ORDINARY_ROWS, round(needed)), MAX_ROWS)


def _ordinary(scope: Scope, request: Request) -> Scope:
    if not (request.continuous or request.categorical):
        kind = "continuous" if scope.continuous[1] else "categorical"
        count = ORDINARY_ATTRIBUTES * (1 if kind == "continuous" else 2)
        scope = replace(scope, **{kind: _exactly(count)})  # type: ignore[arg-type]
    rows = request.rows or ordinary_rows(request)
    is_uneven = request.fixed_imbalance is not None and not request.rows
    return replace(
        scope,
        rows=(rows - 1, rows) if is_uneven else _exactly(rows),
        classes=_exactly(request.fewest_classes),
        imbalance=request.fixed_imbalance or 1.0,
    )


def _obeying(scope: Scope, request: Request) -> Scope:
    continuous, categorical = _attributes(scope, request)
    imbalance, fewest = request.fixed_imbalance, request.fewest_classes
    rows_for_labels = 2 * request.labels[0] if categorical != _NONE else 0
    rows_for_classes = round(scope.least_per_class * _rows_per_smallest(imbalance, fewest))
    fewest_rows = min(max(scope.rows[0], rows_for_classes, rows_for_labels), MAX_ROWS // 2)
    rows = _exactly(request.rows) if request.rows else (fewest_rows, max(scope.rows[1], 2 * fewest_rows))
    if rows[1] < rows_for_labels and request.continuous is None and request.categorical is None:
        continuous, categorical = categorical, _NONE

    most = request.classes or min(scope.classes[1], request.components or scope.classes[1])
    while most > fewest and scope.least_per_class * _rows_per_smallest(imbalance, most) > rows[1] + 0.5:
        most -= 1
    most = max(most, fewest)
    classes = (max(fewest, min(scope.classes[0], most, rows[0] // scope.least_per_class)), most)
    fixed = request.labels, request.components, imbalance, request.challenges
    return Scope(rows, continuous, categorical, classes, scope.least_per_class, *fixed)


def _attributes(scope: Scope, request: Request) -> tuple[Span, Span]:
    """The numbers of attributes that tell of the class."""
    if request.continuous or request.categorical:
        irrelevant = request.irrelevant or 0
        labelled = request.challenges.irrelevant_categorical or (0 if request.continuous else irrelevant)
        continuous, categorical = request.continuous or 0, request.categorical or 0
        return _exactly(continuous - irrelevant + labelled), _exactly(categorical - labelled)
    if request.continuous == 0:
        return _NONE, max(scope.continuous, scope.categorical)
    if request.categorical == 0 or (request.skew and scope.continuous == _NONE):
        return max(scope.continuous, scope.categorical), _NONE
    return scope.continuous, scope.categorical


def _exactly(number: int) -> Span:
    return number, number
