"""Turn a family's dials until its table has the original's errors, or lies where it should."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from isgen.arrays import Bools, Floats
from isgen.data import Dataset
from isgen.generator.lookalike.copies import MOST_COPIED, Copies
from isgen.generator.lookalike.family import N_DIALS, Family
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.draws import Draws
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.table import features_of
from isgen.generator.quality.learners import cost_of_trying
from isgen.generator.request import REACHED_MSE
from isgen.generator.search.evolution import evolve
from isgen.generator.search.objective import Objective

DETAIL_STEP = 0.4
"""Relative to a dial's."""
FAITHFULNESS = 0.0002
"""The price of turning a dial, so that the table stays as near the fitted one as its aim allows."""


class Blemish(NamedTuple):
    """What is wrong with a table besides its place."""

    loss: float
    """On the scale of an MSE on the map."""
    is_slight: bool
    is_grave: bool = False


class Critic(Protocol):
    def __call__(self, table: Dataset, is_stand_in: bool) -> Blemish: ...


class Draft(NamedTuple):
    theta: Floats
    recipe: Recipe
    features: Floats
    mse: float
    blemish: Blemish

    @property
    def is_hit(self) -> bool:
        return self.mse < REACHED_MSE

    @property
    def is_good(self) -> bool:
        return self.is_hit and self.blemish.is_slight

    @property
    def loss(self) -> float:
        return self.mse + self.blemish.loss


@dataclass
class Workshop:
    """Makes and measures the tables of one family, and counts the work."""

    family: Family
    copies: Copies
    rng: np.random.Generator
    evaluations: int = 0
    cost: float = 0.0
    _draws: Draws | None = None

    def recipe(
        self, theta: Floats, rows: int, sampled_rows: int, seed: int, challenges: Challenges
    ) -> tuple[Recipe, Draws]:
        recipe = Recipe(self.family.mixture(theta, rows), sampled_rows, seed, challenges)
        rows = sampled_rows
        if self._draws is None or (self._draws.rows, self._draws.seed) != (rows, seed):
            self._draws = recipe.draws()
        recipe = replace(recipe, schema=self.family.schema(recipe.model, self._draws, theta))
        recipe, rounds = self.copies.avoided(recipe, self._draws)
        size = recipe.size
        self.cost += (2 + rounds) * (2e-4 + size.attributes * (2e-5 + 4e-8 * rows))
        return recipe, self._draws

    def draft(self, theta: Floats, brief: "Brief") -> Draft:
        recipe, draws = self.recipe(theta, brief.rows, brief.sampled_rows, brief.seed, brief.challenges)
        table = recipe.draw(draws)
        features, blemish = features_of(table), brief.critic(table, brief.sampled_rows < brief.rows)
        self.evaluations += 1
        self.cost += recipe.cost + cost_of_trying(table)
        if self.copies.has_room and (excess := self.copies.share_in(table) - MOST_COPIED) > 0:
            blemish = Blemish(blemish.loss + excess, is_slight=False, is_grave=blemish.is_grave)
        return Draft(theta, recipe, features, brief.objective.mse(features), blemish)

    def tune(self, start: Floats, brief: "Brief", step: float, effort: "Effort") -> Iterator[Draft]:
        """Yield every draft, until one is good, the effort is spent, or the loss has stopped falling."""
        steps = step * np.where(np.arange(len(start)) < N_DIALS, 1, DETAIL_STEP)[brief.is_free]
        drafts = [self.draft(start, brief)]

        def loss(free: Floats) -> float:
            theta = start.copy()
            theta[brief.is_free] = free
            drafts[0] = self.draft(theta, brief)
            return drafts[0].loss + FAITHFULNESS * float(theta @ theta)

        yield drafts[0]
        limit, landmark, since_landmark = self.cost + effort.cost, math.inf, 0
        for count, (value, _) in enumerate(evolve(loss, start[brief.is_free], steps, self.rng), 1):
            yield drafts[0]
            landmark, since_landmark = (
                (value, 0) if value < 0.9 * landmark else (landmark, since_landmark + 1)
            )
            if since_landmark >= effort.patience or (self.cost >= limit and count >= effort.fewest):
                return


class Brief(NamedTuple):
    """What one round of tuning is after, and what it may change."""

    objective: Objective
    critic: Critic
    rows: int
    sampled_rows: int
    """Fewer than ``rows`` where a smaller table stands in for a large one."""
    seed: int
    challenges: Challenges
    is_free: Bools


class Effort(NamedTuple):
    cost: float
    """In the estimated seconds of ``Size.cost``."""
    patience: int
    fewest: int = 60
