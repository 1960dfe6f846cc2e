"""The part of the map that a search can be expected to reach, estimated with the surrogate."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from isgen.arrays import Floats
from isgen.generator.request import Request
from isgen.generator.search.paper import paper_size
from isgen.generator.search.planning import N_CHOICES, Scope, scopes_for, usual_scopes_for
from isgen.generator.search.surrogate import shipped_surrogate
from isgen.space import PAPER_SPACE, Space

_ROUNDS, _CANDIDATES, _DIRECTIONS, _MUTATION = 14, 400, 48, 0.15
_BRIDGE, _MARGIN = 0.5, 0.05


class Reach(NamedTuple):
    usual: shapely.Geometry
    """With tables no smaller than usual."""
    any: shapely.Geometry


def reach(request: Request, space: Space = PAPER_SPACE) -> Reach:
    """For the sizes that ``request`` fixes. Its target plays no part."""
    if request.method == "paper":
        size = paper_size(request)
        request = replace(
            request,
            rows=size.rows,
            continuous=size.continuous,
            categorical=size.categorical,
            classes=size.classes,
            balanced=True,
        )
    regions = {scope: _region(_landings(scope, space)) for scope in scopes_for(request)}
    usual = shapely.union_all([regions[scope] for scope in usual_scopes_for(request)])
    return Reach(_smooth(usual), _smooth(shapely.union_all(list(regions.values()))))


def _landings(scope: Scope, space: Space) -> Floats:
    """Where many settings land. Those that go furthest in each direction are the parents of the next."""
    surrogate, rng = shipped_surrogate(), np.random.default_rng(0)
    angles = np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False)
    directions = np.array([np.cos(angles), np.sin(angles)])
    choices, landings = rng.random((_CANDIDATES, N_CHOICES)), []
    for _ in range(_ROUNDS):
        z = space.project_transformed(surrogate.predict(scope.settings(choices)))
        landings.append(z)
        parents = choices[(z @ directions).argmax(axis=0)]
        choices = np.resize(parents, choices.shape) + rng.normal(0, _MUTATION, choices.shape)
        choices = np.clip(choices, 0, 1)
        choices[:_DIRECTIONS] = parents
    return np.concatenate(landings)


def _region(landings: Floats) -> shapely.Geometry:
    distinct = np.unique(np.round(landings * 10), axis=0) / 10
    return shapely.concave_hull(shapely.multipoints(distinct), ratio=0.4).buffer(_MARGIN)


def _smooth(region: shapely.Geometry) -> shapely.Geometry:
    return region.buffer(_BRIDGE).buffer(-_BRIDGE - 0.15).buffer(0.15).simplify(0.005)
