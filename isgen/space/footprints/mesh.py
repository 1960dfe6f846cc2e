"""A Delaunay triangulation, and the shapes made of its smaller triangles."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import Delaunay, QhullError

from isgen.arrays import Bools, Floats, Ints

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

    def touching(self, points: Floats) -> csr_array:
        """Points by triangles: which point is in, or on the edge of, which triangle."""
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
    graph = csr_array((np.ones(links.shape[1]), tuple(links)), shape=(nodes, nodes))
    return np.asarray(connected_components(graph, directed=False)[1], dtype=np.int64)
