"""Reaching a spot with so many rows that only a few tables can be measured in full.

Two features cost rows². The search estimates those from a table's first rows, and measures in full only a
table that it expects to be a hit. That also shows how far the estimates are off for the model.
"""

import numpy as np

from isgen._support.arrays import Floats
from isgen.data import Dataset
from isgen.features import measure_columns
from isgen.generator.model.mixture import cost_of_pairs
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.table import features_of
from isgen.generator.planning import Plan, Planner
from isgen.generator.position import Attempt, PositionSearch
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Outcome
from isgen.generator.surrogate import Surrogate
from isgen.space import PAPER_SPACE, Space

LARGE_ROWS, PAIR_ROWS = 15_000, 6000


class LargePositionSearch(PositionSearch):
    TUNABLE = 0.05  # CMA-ES gets too few evaluations to go far, so another plan is the better use of them.

    def __init__(
        self, request: Request, space: Space = PAPER_SPACE, surrogate: Surrogate | None = None
    ) -> None:
        super().__init__(request, space, surrogate)
        self._corrections: dict[Attempt, Floats] = {}
        """The factors that made the estimate of a model's latest measured table exact."""
        self._measured_in_full: set[Recipe] = set()

    def _plan(self, planner: Planner, likeness: float) -> Plan:
        """The surrogate has seen few large tables, so it errs alike for all.

        A plan allows for more than the latest attempts' bias, so that its size leaves the knobs some room.
        """
        biases = [attempt.bias for attempt in self._attempts[-2:]]
        return planner.plan(self.rng, likeness, 1.5 * np.mean(biases, axis=0) if biases else 0)

    def _features(self, attempt: Attempt, recipe: Recipe, table: Dataset) -> Floats:
        if recipe.rows < LARGE_ROWS:
            return super()._features(attempt, recipe, table)
        saved = cost_of_pairs(recipe.rows, table.n_attributes) - cost_of_pairs(PAIR_ROWS, table.n_attributes)
        self.budget.spend(recipe.cost - float(saved))
        columns = np.ascontiguousarray(table.values.T)
        estimate = measure_columns(columns, table.label_counts, table.y, pair_rows=PAIR_ROWS)
        corrected = estimate * self._corrections.get(attempt, 1)
        if self.objective.mse(corrected) >= REACHED_MSE:
            return corrected
        self.budget.cost += recipe.cost
        exact = measure_columns(columns, table.label_counts, table.y)
        self._measured_in_full.add(recipe)
        self._corrections[attempt] = np.divide(exact, estimate, out=np.ones(len(exact)), where=estimate > 0)
        return exact

    def _outcome(self) -> Outcome:
        best = self._best
        assert best is not None
        if best.recipe not in self._measured_in_full:
            features = features_of(best.recipe.rebuild())
            best = self._best = best._replace(mse=self.objective.mse(features), features=features)
        return super()._outcome()._replace(features=best.features)
