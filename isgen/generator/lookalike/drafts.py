"""Draw and measure the table of one setting of a family's dials."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from isgen.arrays import Floats
from isgen.generator.lookalike.copies import MOST_COPIED, Copies
from isgen.generator.lookalike.critics import Blemish, Critic
from isgen.generator.lookalike.family import Family
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.draws import Draws
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.table import features_of
from isgen.generator.quality.learners import cost_of_trying
from isgen.generator.request import REACHED_MSE
from isgen.generator.search.objective import Objective


class Brief(NamedTuple):
    """Which table to draw, and what to judge it by."""

    objective: Objective
    critic: Critic
    rows: int
    seed: int
    challenges: Challenges
    stand_in_rows: int | None = None
    """Where a smaller table is drawn in place of a large one."""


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
class Drafter:
    """Draws and measures candidate tables, and counts the work in the seconds of ``Size.cost``."""

    family: Family
    copies: Copies
    evaluations: int = 0
    cost: float = 0.0
    _draws: Draws | None = None

    def recipe(self, theta: Floats, brief: Brief) -> tuple[Recipe, Draws]:
        rows = brief.stand_in_rows or brief.rows
        recipe = Recipe(self.family.mixture(theta, brief.rows), rows, brief.seed, brief.challenges)
        if self._draws is None or (self._draws.rows, self._draws.seed) != (rows, brief.seed):
            self._draws = recipe.draws()
        recipe = replace(recipe, schema=self.family.schema(recipe.model, self._draws, theta))
        recipe, rounds = self.copies.avoided(recipe, self._draws)
        self.cost += (2 + rounds) * (2e-4 + recipe.size.attributes * (2e-5 + 4e-8 * rows))
        return recipe, self._draws

    def draft(self, theta: Floats, brief: Brief) -> Draft:
        recipe, draws = self.recipe(theta, brief)
        table = recipe.draw(draws)
        features, blemish = features_of(table), brief.critic(table, brief.stand_in_rows is not None)
        self.evaluations += 1
        self.cost += recipe.cost + cost_of_trying(table)
        if self.copies.has_room and (excess := self.copies.share_in(table) - MOST_COPIED) > 0:
            blemish = blemish._replace(loss=blemish.loss + excess, is_slight=False)
        return Draft(theta, recipe, features, brief.objective.mse(features), blemish)
