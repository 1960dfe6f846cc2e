"""Evaluate mixtures for a duel, count the evaluations, and remember which mixture leads."""

import math
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats, Point
from isgen.generator.duel.family import Entrant
from isgen.generator.duel.referee import FitError, Referee, working_size
from isgen.generator.model.size import Size
from isgen.generator.model.table import features_of
from isgen.generator.quality.leeway import SAFE
from isgen.generator.quality.rules import repeated_share
from isgen.space import Space

DISTANCE_PRICE = 0.5
"""The gap that one unit of distance from the target is worth."""
CLEAR_GAP = 0.12
"""A gap counts threefold up to this, so that nearness is not bought with all of it."""


class DuelScore(NamedTuple):
    merit: float
    gap: float

    @property
    def is_usable(self) -> bool:
        return self.merit > FAILED.merit


FAILED = DuelScore(-1e3, 0.0)


class Leader(NamedTuple):
    entrant: Entrant
    gap: float
    z: Point


class Arena:
    def __init__(
        self, referee: Referee, space: Space, target: Point | None, rng: np.random.Generator
    ) -> None:
        self.referee, self.target, self.rng = referee, target, rng
        self.evaluations = 0
        self.leader: Leader | None = None
        self.failure: FitError | None = None
        self._space = space
        self._offsets: dict[int, Floats] = {}

    def new_seed(self) -> int:
        return int(self.rng.integers(2**31))

    def score(self, entrant: Entrant, seed: int) -> DuelScore:
        """Score a mixture by both algorithms' errors. A fit that raises on either side rules it out."""
        self.evaluations += 1
        try:
            gap = self.referee.bout(entrant, seed).gap
        except FitError as failure:
            self.failure = failure
            return FAILED
        if not entrant.size.continuous:  # A gap that comes from repeated rows is of no use.
            gap -= max(
                repeated_share(entrant.table(seed, working_size(entrant.size).rows)) - SAFE.repeated, 0
            )
        if self.target is None:
            return DuelScore(gap, gap)
        distance = math.dist(self._estimated_position(entrant, seed), self.target)
        return DuelScore(gap + 2 * min(gap, CLEAR_GAP) - DISTANCE_PRICE * distance, gap)

    def scout(self, entrant: Entrant) -> Point:
        """Estimate where a sample of a mixture lands."""
        self.evaluations += 1
        return self._estimated_position(entrant, self.new_seed())

    def locate(self, entrant: Entrant, seed: int) -> Point:
        """Measure exactly where the table of this seed lands."""
        self.evaluations += 1
        return self._position(entrant, entrant.size, seed)

    def promote(self, entrant: Entrant, gap: float) -> None:
        self.leader = Leader(entrant, gap, self._estimated_position(entrant, 0))

    def recalibrate(self) -> None:
        self._offsets.clear()

    def _estimated_position(self, entrant: Entrant, seed: int) -> Point:
        """A smaller sample's position, plus the shift that size causes, measured once for a target."""
        size, working = entrant.size, working_size(entrant.size)
        z = self._position(entrant, working, seed)
        if working == size or self.target is None:
            return z
        if size.rows not in self._offsets:
            self._offsets[size.rows] = np.subtract(self._position(entrant, size, seed), z)
        z1, z2 = (z + self._offsets[size.rows]).tolist()
        return z1, z2

    def _position(self, entrant: Entrant, size: Size, seed: int) -> Point:
        return self._space.position(features_of(entrant.table(seed, size.rows)))
