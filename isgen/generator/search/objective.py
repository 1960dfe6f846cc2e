"""How far a table's features are from what was asked for."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from isgen.arrays import Floats, Point
from isgen.features import FEATURE_KEYS
from isgen.generator.request import Request
from isgen.space import PAPER_SPACE, Space

_STIFFNESS = {"h_x": 10.0, "h_c": 5.0}


@dataclass(frozen=True, eq=False)
class Objective:
    """The mean squared error over the two coordinates, or over some standardised features."""

    space: Space
    view: Floats
    """Turns standardised features into the numbers that are compared."""
    goal: Floats
    target: Point | None
    """None where the features that are given do not make a position."""

    @classmethod
    def of(cls, request: Request, space: Space) -> Self:
        """The objective of a request. Without a target or features, every table meets it."""
        if request.target is not None:
            return cls.at(request.target, space)
        features, has_position = request.features or {}, not space.features.has_landmarkers
        space = space if has_position else PAPER_SPACE  # The ten features say nothing of the landmarkers.
        wanted = np.array([features.get(key, 0.0) for key in FEATURE_KEYS])
        is_given = np.array([key in features for key in FEATURE_KEYS])
        target = space.position(wanted) if has_position and is_given.all() else None
        return cls(space, np.eye(len(wanted))[:, is_given], space.standardise(wanted)[is_given], target)

    @classmethod
    def at(cls, target: Point, space: Space) -> Self:
        return cls(space, space.matrix, np.array(target), target)

    def shifted(self, stand_in: Floats, real: Floats) -> Self:
        """The objective for a smaller table that stands in for the real one, given the features of both."""
        offset = (self.space.standardise(stand_in) - self.space.standardise(real)) @ self.view
        return replace(self, goal=self.goal + offset)

    def miss(self, features: Floats) -> Floats:
        return self.space.standardise(features) @ self.view - self.goal

    def expected_misses(self, transformed: Floats) -> Floats:
        """The miss of each row of features that are already transformed, as the surrogate gives them."""
        return (transformed - self.space.mean) / self.space.deviation @ self.view - self.goal

    def mse(self, features: Floats) -> float:
        miss = self.miss(features)
        return float(miss @ miss) / max(len(miss), 1)

    def expected_mse(self, transformed: Floats) -> Floats:
        misses = self.expected_misses(transformed)
        return np.asarray(misses**2 @ self._stiffness / max(len(self.goal), 1))

    @cached_property
    def _stiffness(self) -> Floats:
        """The weight of each expected miss: high for the two features that tuning cannot mend."""
        is_one_feature = np.count_nonzero(self.view, axis=0) == 1
        by_feature = np.array([_STIFFNESS.get(key, 0.1) for key in FEATURE_KEYS])
        return np.where(is_one_feature, by_feature @ self.view, 1.0)
