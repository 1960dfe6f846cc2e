"""Footprints: the rule by which an algorithm is good on a dataset, and the region in which it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple, Self

import numpy as np
import shapely
from pydantic import Field

from isgen._support.arrays import Bools, Floats, Ints
from isgen._support.validation import Finite, validated
from isgen.errors import InputError
from isgen.space.sources import folds, shared_weights

if TYPE_CHECKING:
    from scipy.sparse import csr_array

RuleKind = Literal["baseline", "threshold", "relative", "noise"]
RULES: dict[RuleKind, str] = {
    "baseline": "At most the threshold, and at most 75% of the error of guessing the largest class",
    "threshold": "At most the threshold",
    "relative": "Within that share of the best algorithm's error",
    "noise": "No further from the best algorithm's error than chance could explain",
}
SHARE_OF_BASELINE = 0.75
GOOD_WITHIN, WEAK_BEYOND = 1.0, 3.0
"""In standard errors of the best algorithm's error."""
LEAST_WEAKNESS = 0.02
ROUNDING = 1e-12
"""Equal errors that were summed in different orders must still tie."""


@validated()
class GoodRule:
    kind: Annotated[RuleKind, Field(title="The rule")] = "baseline"
    threshold: Annotated[Finite, Field(ge=0, title="The threshold")] = 0.2

    def good(
        self,
        errors: Floats,
        baselines: Floats | None,
        sizes: Floats | None = None,
        rivals: Bools | None = None,
    ) -> Bools:
        """Mark good errors, datasets by algorithms. NaN never is. The best is sought among the ``rivals``."""
        limits, lowest = np.full(len(errors), float(self.threshold)), _lowest(errors, rivals)
        if self.kind == "noise":
            if sizes is None:
                raise InputError(
                    "The rule 'noise' needs each dataset's rows, which this table does not give."
                )
            limits = lowest + GOOD_WITHIN * standard_error(lowest, sizes)
        elif self.kind == "relative":
            limits = lowest + self.threshold * np.abs(lowest)
        elif self.kind == "baseline" and baselines is not None:
            limits = np.fmin(limits, SHARE_OF_BASELINE * baselines)
        return np.asarray(errors <= limits[:, None] + ROUNDING)


def standard_error(errors: Floats, sizes: Floats) -> Floats:
    """Of an error rate that is counted on so many rows. It is at least that of a single wrong row."""
    rates = np.clip(errors, 1 / sizes, 0.5)
    return np.asarray(np.sqrt(rates * (1 - rates) / sizes))


def weak(errors: Floats, sizes: Floats, rivals: Bools | None = None) -> Bools:
    """Mark the errors that trail the best by far more than chance, and by enough to matter."""
    lowest = _lowest(errors, rivals)
    limits = lowest + np.maximum(WEAK_BEYOND * standard_error(lowest, sizes), LEAST_WEAKNESS)
    return np.asarray(errors > limits[:, None])


def best(errors: Floats, rivals: Bools | None = None, rounding: Floats | float = 0.0) -> Bools:
    """Mark the errors that none of the ``rivals`` beats by more than each algorithm's ``rounding``."""
    return np.asarray(errors - rounding <= _lowest(errors + rounding, rivals)[:, None] + ROUNDING)


def _lowest(errors: Floats, rivals: Bools | None) -> Floats:
    """A dataset on which no rival has a result falls back on the other algorithms."""
    lowest = np.fmin.reduce(errors, axis=1, initial=np.nan)
    of_rivals = lowest if rivals is None else _lowest(errors[:, rivals], None)
    return np.where(np.isnan(of_rivals), lowest, of_rivals)


FEWEST_POINTS = 5
FLAT = 1e-10
"""A triangle whose height is below this share of its length is a line, but for rounding."""


class Polygon(NamedTuple):
    """Closed rings of points: the shell runs anticlockwise, and the holes clockwise."""

    shell: Floats
    holes: tuple[Floats, ...]


@dataclass(frozen=True, eq=False)
class Mesh:
    triangles: Floats
    """Three points each."""
    corners: Ints
    areas: Floats
    radii: Floats
    """Of the circumcircles."""
    joints: Ints
    """Two rows: the pairs of triangles that share a side."""

    @classmethod
    def of(cls, points: Floats) -> Self | None:
        """None where the distinct points are too few or lie on a line."""
        from scipy.spatial import Delaunay, QhullError

        points = np.unique(points, axis=0)
        if len(points) < FEWEST_POINTS:
            return None
        try:
            delaunay = Delaunay(points - points.mean(axis=0))
        except QhullError:
            return None
        real = (delaunay.simplices < len(points)).all(axis=1)  # Qhull may leave in its point at infinity.
        vertices = points[np.where(real[:, None], delaunay.simplices, 0)]
        sides = vertices - np.roll(vertices, 1, axis=1)
        lengths = np.hypot(sides[..., 0], sides[..., 1])
        areas = np.abs(sides[:, 0, 0] * sides[:, 1, 1] - sides[:, 0, 1] * sides[:, 1, 0]) / 2
        solid = areas > FLAT * lengths.max(axis=1) ** 2
        if not solid.any():
            return None
        return cls(
            vertices[solid],
            delaunay.simplices[solid],
            areas[solid],
            lengths[solid].prod(axis=1) / (4 * areas[solid]),
            _joints(delaunay.neighbors, solid),
        )

    def critical_radius(self) -> float:
        """The smallest radius at which every point touches a triangle."""
        smallest = np.full(self.corners.max() + 1, np.inf)
        np.minimum.at(smallest, self.corners.ravel(), self.radii.repeat(3))
        return float(smallest[np.isfinite(smallest)].max())

    def touching(self, points: Floats) -> "csr_array":
        """Points by triangles: which point is in, or on the edge of, which triangle."""
        from scipy.sparse import csr_array

        triangle, point = shapely.STRtree(shapely.points(points)).query(
            shapely.polygons(self.triangles), "intersects"
        )
        entries = np.ones(len(point), np.float32), (point, triangle)
        return csr_array(entries, shape=(len(points), len(self.areas)))

    def piece_areas(self, shapes: Bools) -> Floats:
        """For shapes by triangles, the area of the connected piece that each triangle is part of."""
        # The shapes differ in few triangles, so what they all share is joined into blocks only once.
        is_shared = np.asarray(shapes.all(axis=0))[self.joints].all(axis=0)
        block = _components(self.joints[:, is_shared], len(self.areas))
        joints, blocks = self.joints[:, ~is_shared], int(block.max()) + 1
        # All shapes are one graph, since a call costs more than its work.
        shape, joint = np.nonzero(shapes[:, joints].all(axis=1))
        pieces = _components(block[joints[:, joint]] + shape * blocks, len(shapes) * blocks)
        piece = pieces.reshape(-1, blocks).take(block, axis=1)
        return np.asarray(np.bincount(piece.ravel(), (shapes * self.areas).ravel())[piece])

    def outline(self, shape: Bools) -> tuple[Polygon, ...]:
        """The islands of a shape, largest first."""
        triangles = shapely.polygons(self.triangles[shape])
        try:
            union = shapely.coverage_union_all(triangles)
        except shapely.GEOSException:
            union = None
        if union is None or not union.is_valid:  # The quick union can trip where rings touch at a corner.
            union = shapely.union_all(triangles)
        islands = sorted(shapely.get_parts(shapely.orient_polygons(union)), key=lambda island: -island.area)
        return tuple(
            Polygon(
                shapely.get_coordinates(island.exterior),
                tuple(map(shapely.get_coordinates, island.interiors)),
            )
            for island in islands
        )


def _joints(neighbours: Ints, solid: Bools) -> Ints:
    triangle, side = np.nonzero(neighbours > np.arange(len(neighbours))[:, None])
    pairs = np.array([triangle, neighbours[triangle, side]])
    return np.asarray((np.cumsum(solid) - 1)[pairs[:, solid[pairs].all(axis=0)]])


def _components(links: Ints, nodes: int) -> Ints:
    """Number the nodes by the connected part that they are in. ``links`` has two rows."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    graph = csr_array((np.ones(links.shape[1]), tuple(links)), shape=(nodes, nodes))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)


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


def footprint(
    z: Floats, good: Bools, source_ids: Ints | None = None, tried: Bools | None = None
) -> Footprint:
    """Draw a footprint. A source shares a weight of one, and datasets with no position are left out.

    A dataset that the algorithm has not ``tried`` counts neither for nor against it, but is part of the map.
    """
    hull, placed = _hull_area(z), _counting(z, tried)
    z, good = z[placed], good[placed]
    weights = np.ones(len(z)) if source_ids is None else shared_weights(source_ids[placed])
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
    z: Floats, good: Bools, source_ids: Ints, tried: Bools | None = None, *, kept_together: Ints
) -> float | None:
    """The purity among datasets that had no part in drawing the footprint. None if none fell inside."""
    hull, placed = _hull_area(z), _counting(z, tried)
    z, good, weights = z[placed], good[placed], shared_weights(source_ids[placed])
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
