"""The part of the map where an algorithm does well, by the method known as TRACE3."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely

from isgen.arrays import Bools, Floats, Ints
from isgen.space.families import folds, shared_weights
from isgen.space.footprints.mesh import Mesh, Polygon

LEAST_PURITY = 0.6
LEAST_AREA = 0.01
"""Of the hull of all datasets."""
LEAST_PIECE = 1 / 20
"""Of the shape that it is a piece of."""
STEPS = 100
STEPS_AT_ONCE = 25
FOLDS = 5


@dataclass(frozen=True, eq=False)
class Footprint:
    area: float = 0.0
    """Relative to the convex hull of all datasets, as the density is."""
    density: float = 0.0
    purity: float = 0.0
    inside: int = 0
    polygons: tuple[Polygon, ...] = ()

    @property
    def empty(self) -> bool:
        return not self.polygons


class _MeshPart(NamedTuple):
    mesh: Mesh
    triangles: Bools
    inside: Bools


def footprint(z: Floats, good: Bools, families: Ints | None = None, tried: Bools | None = None) -> Footprint:
    """Draw a footprint. A family shares a weight of one, and datasets with no position are left out.

    A dataset that the algorithm has not ``tried`` counts neither for nor against it, but is part of the map.
    """
    hull, placed = _hull_area(z), _counting(z, tried)
    z, good = z[placed], good[placed]
    weights = np.ones(len(z)) if families is None else shared_weights(families[placed])
    shape = _pure_shape(z, good, weights, hull)
    if shape is None:
        return Footprint()
    area = float(shape.mesh.areas[shape.triangles].sum() / hull)
    weight = weights[shape.inside].sum()
    return Footprint(
        area=area,
        density=float(weight / weights.sum() / area),
        purity=float(weights[shape.inside & good].sum() / weight),
        inside=int(shape.inside.sum()),
        polygons=shape.mesh.outline(shape.triangles),
    )


def validated_purity(
    z: Floats, good: Bools, families: Ints, tried: Bools | None = None, *, kept_together: Ints
) -> float | None:
    """The purity among datasets that had no part in drawing the footprint. None if none fell inside."""
    hull, placed = _hull_area(z), _counting(z, tried)
    z, good, weights = z[placed], good[placed], shared_weights(families[placed])
    fold = folds(kept_together[placed], FOLDS)
    inside = np.zeros(len(z), dtype=bool)
    for held in (fold == number for number in np.unique(fold)):
        if shape := _pure_shape(z[~held], good[~held], weights[~held], hull):
            inside[held] = shape.mesh.touching(z[held]) @ shape.triangles > 0
    return float(np.average(good[inside], weights=weights[inside])) if inside.any() else None


def _counting(z: Floats, tried: Bools | None) -> Bools:
    return np.asarray(np.isfinite(z).all(axis=1) & (True if tried is None else tried))


def _hull_area(z: Floats) -> float:
    z = z[_counting(z, None)]
    return float(shapely.linestrings(z).convex_hull.area) if len(z) > 2 else 0.0


def _pure_shape(z: Floats, good: Bools, weights: Floats, hull: float) -> _MeshPart | None:
    """The first of the shrinking shapes that is pure enough, unless they become too small before."""
    mesh = Mesh.of(z[good]) if hull > 0 else None
    if mesh is None:
        return None
    touching = mesh.touching(z)
    for shapes in _shrinking(mesh):
        inside = (touching @ shapes.T > 0).T
        too_small = shapes @ mesh.areas < LEAST_AREA * hull
        pure = inside @ (weights * (good - LEAST_PURITY)) >= -1e-9
        for step in np.flatnonzero(too_small | pure)[:1]:
            return None if too_small[step] else _MeshPart(mesh, shapes[step], inside[step])
    return None


def _shrinking(mesh: Mesh) -> Iterator[Bools]:
    """Batches of shapes by triangles. The first shape comes alone, since it is often the answer."""
    start = mesh.critical_radius()
    yield mesh.radii[None] <= start
    radii = np.linspace(start, mesh.radii.min(), STEPS + 1)[1:]
    _, changes = np.unique(np.searchsorted(np.sort(mesh.radii), radii, side="right"), return_index=True)
    radii = radii[np.sort(changes)]
    for first in range(0, len(radii), STEPS_AT_ONCE):
        shapes = mesh.radii <= radii[first : first + STEPS_AT_ONCE, None]
        yield shapes & (mesh.piece_areas(shapes) >= LEAST_PIECE * (shapes @ mesh.areas)[:, None])
