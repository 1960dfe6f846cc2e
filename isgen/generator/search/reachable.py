"""The part of the map that a search can be expected to reach, estimated with the surrogate."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats, Point
from isgen.generator.quality import SoundnessRule
from isgen.generator.quality.leeway import AIMED
from isgen.generator.request import Request
from isgen.generator.search.objective import Objective
from isgen.generator.search.paper import paper_size
from isgen.generator.search.planning import plan
from isgen.generator.search.scopes import N_CHOICES, Scope, other_scopes, sound_scopes
from isgen.generator.search.surrogate import shipped_surrogate
from isgen.generator.steering.atlas import shipped_atlas
from isgen.lazy import shapely
from isgen.space import PAPER_SPACE, Space

_ROUNDS, _CANDIDATES, _DIRECTIONS, _MUTATION = 14, 400, 48, 0.15
_BRIDGE, _MARGIN = 0.5, 0.05
_LEAST_ERROR = 0.01
"""Further left a table can still be sound, by a handful of errors that a good learner does not make."""
_HOPELESS_MSE = 1.0
"""A distance of 1.4, which is far more than the surrogate errs by."""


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


def reach(request: Request, space: Space = PAPER_SPACE) -> Reach:
    """Estimate which parts of the map a search can reach.

    Parameters
    ----------
    request : Request
        Its sizes and challenges count, except in a space of landmarkers. Its target plays no part.
    space : Space, default the paper's
        The space of the map.

    Returns
    -------
    Reach

    Examples
    --------
    >>> from shapely import Point
    >>> from isgen.generator import Request
    >>> region = reach(Request(target=(0, 0), rows=200, continuous=5)).any
    >>> region.contains(Point(0, 0)), region.contains(Point(20, 20))
    (True, False)
    """
    if space.features.has_landmarkers:
        surveyed = _smooth(_region(shipped_atlas().positions(space)))
        return Reach(surveyed, surveyed)
    if request.method == "paper":
        size = paper_size(request)
        sizes = {name: getattr(size, name) for name in ("rows", "continuous", "categorical", "classes")}
        request = replace(request, **sizes, balanced=True)
    excused = frozenset(request.unsound_sizes)
    sound = [_region(_landings(scope, space, excused)) for scope in sound_scopes(request)]
    others = [_region(_landings(scope, space, None)) for scope in other_scopes(request)]
    return Reach(_smooth(shapely.union_all(sound)), _smooth(shapely.union_all(sound + others)))


def is_hopeless(target: Point, space: Space) -> bool:
    """Whether the target is far beyond every table, of any size."""
    if space.features.has_landmarkers:
        return bool(((shipped_atlas().positions(space) - target) ** 2).mean(axis=1).min() > _HOPELESS_MSE)
    free, objective = Request(target=target), Objective.at(target, space)
    starts = (
        plan(scope, objective, shipped_surrogate(), np.random.default_rng(0)) for scope in other_scopes(free)
    )
    return all(start.expected_mse > _HOPELESS_MSE for start in starts)


def _landings(scope: Scope, space: Space, excused: frozenset[SoundnessRule] | None) -> Floats:
    """Where many settings land. Those that go furthest in each direction are the parents of the next."""
    surrogate, rng = shipped_surrogate(), np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False)
    directions = np.array([np.cos(angles), np.sin(angles)])
    choices, landings = rng.random((_CANDIDATES, N_CHOICES)), []
    for _ in range(_ROUNDS):
        settings = scope.settings(choices)
        features, vitals = surrogate.predict(settings)
        z = space.project_transformed(features)
        shortfall = np.zeros(len(z))
        if excused is not None:
            too_easy = np.maximum(np.log1p(np.maximum(_LEAST_ERROR * settings.rows, 5)) - vitals[:, 1], 0)
            shortfall = AIMED.shortfall(vitals, excused) + 0.02 * too_easy
        landings.append(z[shortfall < 1e-3])
        parents = choices[(z @ directions - 100 * shortfall[:, None]).argmax(axis=0)]
        choices = np.resize(parents, choices.shape) + rng.normal(0, _MUTATION, choices.shape)
        choices = np.clip(choices, 0, 1)
        choices[:_DIRECTIONS] = parents
    return np.concatenate(landings)


def _region(landings: Floats) -> shapely.Geometry:
    if not len(landings):
        return shapely.Polygon()
    distinct = np.unique(np.round(landings * 10), axis=0) / 10
    return shapely.concave_hull(shapely.multipoints(distinct), ratio=0.4).buffer(_MARGIN)


def _smooth(region: shapely.Geometry) -> shapely.Geometry:
    return region.buffer(_BRIDGE).buffer(-_BRIDGE - 0.15).buffer(0.15).simplify(0.005)
