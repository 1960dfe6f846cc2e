"""The parts of a map in which each family of algorithms is expected to win."""

from dataclasses import dataclass

import numpy as np

from isgen._support.arrays import Floats, Point


@dataclass(frozen=True, eq=False)
class Regions:
    """Each family's odds of winning are a plane over the map, and the highest plane owns a spot."""

    families: tuple[str, ...]
    planes: Floats
    """For each family, its slopes along z1 and z2 and its height at the origin."""

    def at(self, z: Point) -> str:
        return self.families[int((self.planes @ (*z, 1)).argmax())]

    def inside(self, z: Point, clearance: float) -> Point:
        """The spot itself, or one near it in the same region that is so far from its borders."""
        spot, own = np.array(z), self.planes[self.families.index(self.at(z))]
        for margin in own - self.planes:
            if steepness := np.linalg.norm(margin[:2]):
                lacking = clearance - margin @ (*spot, 1) / steepness
                spot = spot + max(lacking, 0) * margin[:2] / steepness
        return float(spot[0]), float(spot[1])

    def within(self, corners: Floats, family: str) -> Floats:
        """The corners of that part of a convex outline which the family owns."""
        own = self.planes[self.families.index(family)]
        for margin in own - self.planes:
            corners = _cut(corners, corners @ margin[:2] + margin[2])
        return corners


def _cut(corners: Floats, heights: Floats) -> Floats:
    """The part of a polygon where a plane, which has these heights at its corners, is not below zero."""
    kept = []
    for here, height, there, other in zip(
        corners, heights, np.roll(corners, -1, 0), np.roll(heights, -1), strict=True
    ):
        if height >= 0:
            kept.append(here)
        if height * other < 0:
            kept.append(here + (there - here) * height / (height - other))
    return np.reshape(kept, (-1, 2))
