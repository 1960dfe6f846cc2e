"""How a duel shares its evaluations out among its stages."""

import math
from typing import NamedTuple, Self

from isgen.generator.duel.referee import working_size
from isgen.generator.model.size import Size
from isgen.generator.request import Request

ORDINARY_ROWS = 300
POPULATION = 12
BROAD_SCREENING = 46
"""Enough to try every kind of start once."""
LANDING_COST = 4.0
"""The most that each way of landing may spend by default, in the estimated seconds of ``Size.cost``."""


class Budget(NamedTuple):
    screening: int = 138
    heats: int = 36
    tuning: int = 180
    final: int = 24
    scouting: int = 0
    """This and the next two only measure a sample's position, and fit nothing."""
    redrawing: int = 0
    nudging: int = 0
    checking: int = 0

    @classmethod
    def of(cls, request: Request, size: Size) -> Self:
        budget = cls()
        if request.target is not None:
            affordable = max(int(LANDING_COST / size.cost), 1)
            redrawing, nudging = min(150, affordable), min(600, 2 * affordable)
            budget = cls(84, 30, 240, 24, 500, redrawing, nudging, checking=8)
        if request.max_evals is not None:
            return budget._scaled(request.max_evals / sum(budget))
        smaller = budget._scaled(min(math.sqrt(ORDINARY_ROWS / working_size(size).rows), 1))
        return smaller._replace(redrawing=budget.redrawing, nudging=budget.nudging, checking=budget.checking)

    @property
    def bouts(self) -> int:
        """The evaluations that fit both algorithms."""
        return self.screening + self.heats + self.tuning + self.final + self.checking

    def _scaled(self, factor: float) -> Self:
        scaled = type(self)(*(int(factor * count) for count in self))
        # Tuning cannot make up for a start that was never tried, so a small budget goes to screening first.
        moved = min(max(BROAD_SCREENING - scaled.screening, 0), scaled.tuning)
        scaled = scaled._replace(screening=max(scaled.screening + moved, 1), tuning=scaled.tuning - moved)
        if scaled.tuning >= POPULATION:
            return scaled
        return scaled._replace(heats=scaled.heats + scaled.tuning + scaled.final, tuning=0, final=0)
