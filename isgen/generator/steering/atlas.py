"""Shipped models whose samples have been measured. A search starts from those that lie near its target."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.generator.duel.family import DuelFamily, Entrant
from isgen.generator.request import Request
from isgen.generator.search.scopes import N_CHOICES, Scope, sound_scopes
from isgen.space import Space

ATLAS_FILE = Path(__file__).with_name("atlas.npz")
ROWS, MOST_ATTRIBUTES, MOST_CLASSES = (300, 500), 24, 4
SIZE_CHOICES = 4


class Atlas(NamedTuple):
    """A row for each model."""

    choices: Floats
    """Its size within a scope, and then its knobs."""
    patterns: Ints
    """The seed of its family."""
    profiles: Floats
    """The mean of all the features over its samples."""
    surprises: Floats
    """For each family, its lead in real runs less its landmarker's lead. 0 where no runs were made."""

    def positions(self, space: Space) -> Floats:
        return space.project(space.features.pick(self.profiles))


@cache
def shipped_atlas() -> Atlas:
    with np.load(ATLAS_FILE) as arrays:
        choices, profiles, surprises = (
            arrays[name].astype(np.float64) for name in ("choices", "profiles", "surprises")
        )
        return Atlas(choices, arrays["patterns"], profiles, surprises)


def scope_of(request: Request) -> Scope:
    """Free sizes are large enough for steady landmarkers, and small enough for a quick search."""
    scope = sound_scopes(request)[0]
    scope = replace(
        scope, classes=(scope.classes[0], min(scope.classes[1], max(scope.classes[0], MOST_CLASSES)))
    )
    if request.rows is None:
        scope = replace(scope, rows=(max(scope.rows[0], ROWS[0]), max(scope.rows[0] + 1, ROWS[1])))
    if scope.continuous[0] < scope.continuous[1]:
        scope = replace(scope, continuous=(scope.continuous[0], MOST_ATTRIBUTES))
    return scope


def entrant_of(choices: Floats, pattern: int, request: Request) -> Entrant:
    sizes, theta = np.split(choices, [SIZE_CHOICES])
    size = scope_of(request).settings(np.resize(sizes, (1, N_CHOICES))).size(0)
    return Entrant(DuelFamily(size, request, np.random.default_rng(pattern)), theta)
