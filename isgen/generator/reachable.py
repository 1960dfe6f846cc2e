"""The part of a map that a search can be expected to reach, as the surrogate estimates it."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from isgen._support.arrays import Floats
from isgen.generator.paper import paper_size
from isgen.generator.planning import Scope
from isgen.generator.quality import AIMED
from isgen.generator.settings import GeneratorSettings
from isgen.generator.surrogate import SOUNDNESS, shipped_surrogate
from isgen.space import PAPER_SPACE, Space

_ROUNDS, _CANDIDATES, _DIRECTIONS, _MUTATION = 14, 400, 48, 0.1
_BRIDGE, _MARGIN = 0.5, 0.05
_TRUSTED_PER_CLASS = 20
"""With fewer rows in a class, the surrogate promises heights on the map that searches seldom reach."""
_LEAST_ERROR = 0.01
"""Further left a table can still be sound, by a handful of errors that a good learner does not make."""


class Reach(NamedTuple):
    """The parts of the map that a search can be expected to reach.

    Attributes
    ----------
    usual : shapely.Geometry
        Where it gets with sound tables, or with tables as sound as the fixed sizes allow.
    any : shapely.Geometry
        Where it gets with any table.
    """

    usual: shapely.Geometry
    any: shapely.Geometry


def reach(settings: GeneratorSettings, space: Space = PAPER_SPACE) -> Reach:
    """Estimate which parts of the map a search can reach.

    Parameters
    ----------
    settings : GeneratorSettings
        Its sizes and challenges count.
    space : Space, default the paper's
        The space of the map.

    Returns
    -------
    Reach

    Examples
    --------
    >>> from shapely import Point
    >>> from isgen.generator import GeneratorSettings
    >>> region = reach(GeneratorSettings(rows=200, continuous=5)).any
    >>> region.contains(Point(0, 0)), region.contains(Point(20, 20))
    (True, False)
    """
    if settings.method == "paper":
        size = paper_size(settings)
        sizes = {name: getattr(size, name) for name in ("rows", "continuous", "categorical", "classes")}
        settings = replace(settings, **sizes, balanced=True)
    usual, unsound = (_region(_landings(settings, space, sound=sound)) for sound in (True, False))
    return Reach(_smooth(usual), _smooth(shapely.union(usual, unsound)))


def reach_of(landings: Floats) -> Reach:
    """The part of the map that these positions span."""
    region = shapely.convex_hull(shapely.multipoints(landings)).buffer(_MARGIN)
    return Reach(region, region)


def _landings(settings: GeneratorSettings, space: Space, *, sound: bool) -> Floats:
    """Where many choices land. Those that go furthest in each direction are the parents of the next."""
    scope, rng = Scope.of(settings, sound=sound), np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False)
    directions = np.array([np.cos(angles), np.sin(angles)])
    choices, landings = scope.random_choices(_CANDIDATES, rng), []
    for _ in range(_ROUNDS):
        candidates = scope.candidates(choices)
        profiles = shipped_surrogate().predict(candidates)
        z, soundness = space.project_transformed(space.features.pick(profiles)), profiles[:, SOUNDNESS]
        too_easy = np.maximum(np.log1p(np.maximum(_LEAST_ERROR * candidates.rows, 5)) - soundness[:, 1], 0)
        shortfalls = AIMED.shortfalls(soundness, frozenset(settings.unsound_sizes))
        too_short = np.maximum(np.log(_TRUSTED_PER_CLASS * candidates.classes / candidates.rows), 0)
        too_short *= not settings.rows
        shortfall = sound * ((shortfalls**2).sum(axis=1) + 0.02 * (too_easy + too_short))
        landings.append(z[shortfall < 1e-3])
        parents = choices[(z @ directions - 100 * shortfall[:, None]).argmax(axis=0)]
        choices = np.resize(parents, choices.shape) + rng.normal(0, _MUTATION, choices.shape)
        choices = np.clip(choices, scope.low, scope.high)
        choices[:_DIRECTIONS] = parents
    return np.concatenate(landings)


def _region(landings: Floats) -> shapely.Geometry:
    if not len(landings):
        return shapely.Polygon()
    distinct = np.unique(np.round(landings * 10), axis=0) / 10
    return shapely.concave_hull(shapely.multipoints(distinct), ratio=0.4).buffer(_MARGIN)


def _smooth(region: shapely.Geometry) -> shapely.Geometry:
    return region.buffer(_BRIDGE).buffer(-_BRIDGE - 0.15).buffer(0.15).simplify(0.005)
