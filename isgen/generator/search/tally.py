"""Score candidate tables, keep the best, and say when a search is over."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats
from isgen.generator.model.draws import Draws
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.table import features_of
from isgen.generator.quality import SoundnessRule, judge
from isgen.generator.quality.learners import cost_of_trying
from isgen.generator.quality.leeway import AIMED, SAFE
from isgen.generator.request import REACHED_MSE
from isgen.generator.search.objective import Objective


class SearchScore(NamedTuple):
    mse: float
    shortfall: float | None = None
    """In soundness, on the same scale. None where the table was not judged."""
    is_safe: bool = False
    features: Floats | None = None


UNUSABLE = SearchScore(1e6)
SAFE_HIT, SOUND_HIT, UNSOUND_HIT, MISS, FORBIDDEN = range(5)


class Candidate(NamedTuple):
    rank: tuple[float, ...]
    """Lower is better. The first number is one of ``SAFE_HIT`` to ``FORBIDDEN``."""
    mse: float
    features: Floats
    recipe: Recipe


@dataclass
class Tally:
    objective: Objective
    excused: frozenset[SoundnessRule] | None = None
    """The rules of a sound table that the user's own sizes break. None if soundness is of no concern."""
    only_sound: bool = False
    max_evaluations: float = math.inf
    max_cost: float = math.inf
    enough: int = SAFE_HIT
    """The search is over once its best table ranks so. It lowers its sights as it goes."""
    evaluations: int = 0
    cost: float = 0.0
    best: Candidate | None = None

    @property
    def spent(self) -> float:
        """The share of the budget that is spent."""
        return max(self.evaluations / self.max_evaluations, self.cost / self.max_cost)

    @property
    def is_over(self) -> bool:
        return self.best is not None and (self.spent >= 1 or self.best.rank[0] <= self.enough)

    def wind_up(self, cost: float) -> None:
        """Cut the default budget to this much more. One that the user has set stays."""
        if self.max_cost < math.inf:
            self.max_cost = min(self.max_cost, self.cost + cost)

    def score(self, recipe: Recipe, draws: Draws, judge_below: float = 0.0) -> SearchScore:
        """Score a table. Judging doubles the cost, so it is for a hit or an MSE below ``judge_below``."""
        self.evaluations += 1
        self.cost += recipe.cost
        table = recipe.draw(draws)
        if (np.fmin.reduce(table.values) == np.fmax.reduce(table.values)).any():
            # A reader would drop that column, and the table would not have the size asked for.
            return UNUSABLE
        features = features_of(table)
        mse = self.objective.mse(features)
        is_hit, shortfall, is_safe = mse < REACHED_MSE, None, False
        rank = (SAFE_HIT, mse) if is_hit else self._rank(mse, broken=1, risk=0)
        if self.excused is not None and (is_hit or mse < judge_below):
            self.cost += cost_of_trying(table)
            verdict = judge(table)
            vitals, broken = verdict.vitals, verdict.broken - self.excused
            shortfall = float(AIMED.shortfall(vitals, self.excused)) + 0.002 * len(broken)
            risk = float(SAFE.shortfall(vitals, self.excused))
            rank, is_safe = self._rank(mse, len(broken), risk), not (broken or risk)
        if self.best is None or rank < self.best.rank:
            self.best = Candidate(rank, mse, features, recipe)
        return SearchScore(mse, shortfall, is_safe, features)

    def _rank(self, mse: float, broken: int, risk: float) -> tuple[float, ...]:
        if broken and self.only_sound:
            return FORBIDDEN, mse
        if mse < REACHED_MSE:
            return (UNSOUND_HIT, broken, risk) if broken else (SOUND_HIT if risk else SAFE_HIT, risk)
        return MISS, mse * (self.unsound_price if broken or risk else 1)

    @property
    def unsound_price(self) -> float:
        """The factor on the MSE of a miss that is not safely sound."""
        return 2 if self.excused == frozenset() else 1
