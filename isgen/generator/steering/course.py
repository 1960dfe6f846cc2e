"""What a model is steered by: where its samples lie, and which family's landmarker leads on them."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from isgen.arrays import Floats, Point
from isgen.features.registry import ALL_FEATURES
from isgen.space import Space

STAND_INS = {
    "linear": ("lm_linear", "lm_lda"),
    "kernel": ("lm_kernel",),
    "network": ("lm_kernel",),
    "neighbours": ("lm_neighbours",),
    "trees": ("lm_forest", "lm_tree"),
    "bayes": ("lm_qda", "lm_bayes"),
}
"""The landmarkers that speak for each family."""
NEAR_ENOUGH, CLEAR_OF_BORDER = 0.3, 0.35
CLEAR_LEAD = 0.05
LEAD_PRICE = 20.0
"""The distance on the map that a unit of lead is worth."""
LEAST_ERROR, MOST_OF_GUESSING = 0.02, 0.7


def column(profiles: Floats, key: str) -> Floats:
    return profiles[..., ALL_FEATURES.keys.index(key)]


def lead_of(family: str, profiles: Floats) -> Floats:
    """How much less the family's best landmarker errs than any other family's."""
    others = {key for keys in STAND_INS.values() for key in keys} - set(STAND_INS[family])
    return np.asarray(_lowest(profiles, *others) - _lowest(profiles, *STAND_INS[family]))


def unsoundness(profiles: Floats) -> Floats:
    """Above 0 if the best landmarker makes next to no errors, or hardly beats guessing among even classes."""
    best, classes = (
        _lowest(profiles, *(key for keys in STAND_INS.values() for key in keys)),
        column(profiles, "classes"),
    )
    guessing = 2 * (classes - 1) / classes**2
    return np.asarray(
        np.maximum(1 - best / LEAST_ERROR, 0) + 10 * np.maximum(best / guessing - MOST_OF_GUESSING, 0)
    )


def _lowest(profiles: Floats, *keys: str) -> Floats:
    return np.asarray(np.min([column(profiles, key) for key in keys], axis=0))


class Bearing(NamedTuple):
    """Of one model from the mean of its samples, or of many models at once."""

    z: Floats
    distance: Floats
    shortfall: Floats
    """In lead and in soundness, as a distance."""

    @property
    def loss(self) -> Floats:
        """A short distance costs little, so that the lead comes first among models that are near."""
        return np.asarray(np.maximum(self.distance - NEAR_ENOUGH, 0) * 2 + self.distance / 2 + self.shortfall)

    @property
    def has_arrived(self) -> bool:
        return bool(self.distance <= NEAR_ENOUGH and self.shortfall <= 0.15)


@dataclass(frozen=True)
class Course:
    space: Space
    aim: Point
    family: str | None
    """The one that is to win, in a space that has regions."""

    @classmethod
    def to(cls, target: Point, space: Space) -> Self:
        """It aims clear of a border, over which half of the samples would otherwise fall."""
        if space.regions is None:
            return cls(space, target, None)
        return cls(space, space.regions.inside(target, CLEAR_OF_BORDER), space.regions.at(target))

    def positions(self, profiles: Floats) -> Floats:
        return self.space.project(self.space.features.pick(profiles))

    def lead(self, profiles: Floats, surprises: Floats) -> Floats:
        """The family's lead to expect in real runs. ``surprises`` are as the atlas has them."""
        if self.family is None:
            return np.array(CLEAR_LEAD)
        return lead_of(self.family, profiles) + surprises[..., list(STAND_INS).index(self.family)]

    def bearing(self, samples: Floats, surprises: Floats) -> Bearing:
        """``samples`` has a profile for each along its first axis."""
        z, usual = self.positions(samples).mean(axis=0), samples.mean(axis=0)
        lacking = np.maximum(CLEAR_LEAD - self.lead(usual, surprises), 0)
        return Bearing(z, np.linalg.norm(z - self.aim, axis=-1), LEAD_PRICE * lacking + unsoundness(usual))
