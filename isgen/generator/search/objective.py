"""How far a table's features are from what was asked for."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from isgen.arrays import Floats, Point
from isgen.features import FEATURE_KEYS
from isgen.generator.request import Request
from isgen.space import Space


@dataclass(frozen=True, eq=False)
class Objective:
    """The mean squared error over the two coordinates, or over the ten standardised features."""

    space: Space
    view: Floats
    """Turns standardised features into the numbers that are compared."""
    goal: Floats
    target: Point

    @classmethod
    def of(cls, request: Request, space: Space) -> Self:
        if request.features is not None:
            wanted = np.array([request.features[key] for key in FEATURE_KEYS])
            return cls(space, np.eye(len(wanted)), space.standardise(wanted), space.position(wanted))
        assert request.target is not None
        return cls.at(request.target, space)

    @classmethod
    def at(cls, target: Point, space: Space) -> Self:
        return cls(space, space.matrix, np.array(target), target)

    def mse(self, features: Floats) -> float:
        miss = self.space.standardise(features) @ self.view - self.goal
        return float(miss @ miss) / len(miss)

    def expected_mse(self, transformed: Floats) -> Floats:
        """For each row of features that are already transformed, as the surrogate gives them."""
        misses = (transformed - self.space.mean) / self.space.deviation @ self.view - self.goal
        return np.asarray((misses**2).mean(axis=1))
