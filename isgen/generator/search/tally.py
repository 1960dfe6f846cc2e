"""Score candidate mixtures, keep the best, and say when a search is over."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from isgen.arrays import Floats
from isgen.generator.model.mixture import Mixture
from isgen.generator.model.sampling import Draws, Sample, sample
from isgen.generator.model.size import Size
from isgen.generator.request import REACHED_MSE
from isgen.generator.search.objective import Objective


class Candidate(NamedTuple):
    mse: float
    features: Floats
    table: Sample
    model: Mixture
    draws: Draws


@dataclass
class Tally:
    objective: Objective
    max_evaluations: float = math.inf
    max_cost: float = math.inf
    evaluations: int = 0
    cost: float = 0.0
    best: Candidate | None = None

    @property
    def is_over(self) -> bool:
        if self.best is None:
            return False
        return (
            self.best.mse < REACHED_MSE
            or self.evaluations >= self.max_evaluations
            or self.cost >= self.max_cost
        )

    def score(self, model: Mixture, draws: Draws, size: Size) -> float:
        self.evaluations += 1
        self.cost += size.cost
        table = sample(model, draws)
        if table.has_constant_column:
            # A reader would drop that column, and the table would not have the size asked for.
            return UNUSABLE
        features = table.features()
        mse = self.objective.mse(features)
        if self.best is None or mse < self.best.mse:
            self.best = Candidate(mse, features, table, model, draws)
        return mse


UNUSABLE = 1e6
