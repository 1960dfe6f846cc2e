"""What a look-alike's search dislikes in a table, apart from where it lies."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from isgen.arrays import Floats
from isgen.data import Dataset, complete
from isgen.features.landmarkers.inputs import stratified_rows
from isgen.generator.quality import SoundnessRule, judge
from isgen.generator.quality.learners import try_learners
from isgen.generator.quality.leeway import AIMED, SAFE

ERROR_WEIGHT = 12.0
"""So that errors which are 0.02 off weigh as much as lying 0.1 from the original."""
SLIGHT_DIFFERENCE = 0.01


class Blemish(NamedTuple):
    """What is wrong with a table besides its place."""

    loss: float
    """On the scale of an MSE on the map."""
    is_slight: bool
    is_grave: bool = False


class Critic(Protocol):
    def __call__(self, table: Dataset, is_stand_in: bool) -> Blemish: ...


class Unlike:
    """A critic that penalises any difference from the quick learners' errors on the original."""

    def __init__(self, original: Dataset) -> None:
        self._original = complete(original)
        self._errors: dict[int, Floats] = {}

    def __call__(self, table: Dataset, is_stand_in: bool) -> Blemish:
        if table.n_rows not in self._errors:
            original = self._original
            rows = stratified_rows(original.y, table.n_rows / original.n_rows, 1)
            sample = replace(original, values=original.values[rows], y=original.y[rows])
            self._errors[table.n_rows] = try_learners(sample).errors
        differences = np.abs(try_learners(table).errors - self._errors[table.n_rows])
        return Blemish(ERROR_WEIGHT * float(np.mean(differences**2)), differences.mean() <= SLIGHT_DIFFERENCE)


@dataclass(frozen=True)
class Unsound:
    excused: frozenset[SoundnessRule]
    steers: bool = True
    """Whether the search should pay for soundness with distance."""

    def __call__(self, table: Dataset, is_stand_in: bool) -> Blemish:
        verdict = judge(table)
        broken = verdict.broken - self.excused - ({"classes"} if is_stand_in else set())
        if not self.steers:
            return Blemish(0.0, is_slight=True, is_grave=bool(broken))
        loss = float(AIMED.shortfall(verdict.vitals, self.excused)) + 0.002 * len(broken)
        return Blemish(loss, not broken and not SAFE.shortfall(verdict.vitals, self.excused), bool(broken))
