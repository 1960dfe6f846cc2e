"""How far a table falls short of being safely sound, so that other learners will find it sound too."""

from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats
from isgen.generator.quality.rules import SoundnessRule


class Leeway(NamedTuple):
    skill: float
    mistakes: float
    repeated: float

    def shortfall(self, vitals: Floats, excused: frozenset[SoundnessRule]) -> Floats:
        """How far tables are from safely sound, given their ``Verdict.vitals``, as an MSE on the map."""
        skill, mistakes, repeated = vitals.T
        shortfalls = {
            "skill": 4 * np.maximum(self.skill - skill, 0) ** 2,
            "errors": 0.02 * np.maximum(np.log1p(self.mistakes) - mistakes - 1e-9, 0) ** 2,
            "repeats": 0.5 * np.maximum(repeated - self.repeated, 0),
        }
        return np.asarray(sum(amount for rule, amount in shortfalls.items() if rule not in excused))


SAFE = Leeway(skill=0.2, mistakes=2, repeated=0.025)
"""A search ends on a table that has this."""
AIMED = Leeway(skill=0.25, mistakes=3, repeated=0.02)
"""It steers for more, or it would only ever creep up to the edge."""
PLANNED = Leeway(skill=0.3, mistakes=5, repeated=0.02)
"""A start needs more again, since the surrogate only guesses."""
