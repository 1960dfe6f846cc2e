"""The search for a dataset at a position, or with given features."""

from collections.abc import Iterator

import numpy as np

from isgen.generator.model.recipe import Recipe
from isgen.generator.model.size import Size
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Outcome, Progress
from isgen.generator.search.advice import miss_note, size_notes
from isgen.generator.search.auto import search_automatically
from isgen.generator.search.objective import Objective
from isgen.generator.search.paper import search_as_in_paper
from isgen.generator.search.tally import Tally

PAPER_EVALUATIONS = 100_000
DEFAULT_COST = 10.0
"""The default method's budget, in the estimated seconds of ``Size.cost``."""
FEWEST_EVALUATIONS, MOST_COST = 400, 80.0
"""Where the user fixes so large a table that the usual budget would end the search before it began."""


def _budget(request: Request) -> float:
    sizes = (request.rows or 0, request.continuous or 0, request.categorical or 0)
    smallest = Size(*sizes, request.classes or 2, request.components or 2, request.labels, 1)
    return min(max(DEFAULT_COST, FEWEST_EVALUATIONS * smallest.cost), MOST_COST)


class Aiming:
    def __init__(self, request: Request, objective: Objective) -> None:
        self._request, self._objective = request, objective
        rng = np.random.default_rng(request.seed)
        if request.method == "paper":
            self._tally = Tally(objective, max_evaluations=request.max_evals or PAPER_EVALUATIONS)
            self._evaluations = search_as_in_paper(request, self._tally, rng)
        else:
            self._tally = Tally(objective, max_cost=_budget(request))
            if request.max_evals:
                self._tally = Tally(objective, max_evaluations=request.max_evals)
            self._evaluations = search_automatically(request, self._tally, rng)

    def steps(self) -> Iterator[Progress]:
        tally, shown = self._tally, None
        while not tally.is_over:
            next(self._evaluations)
            if tally.best is None:
                continue
            if tally.best is not shown:
                shown, z = tally.best, self._objective.space.position(tally.best.features)
            yield Progress(tally.evaluations, tally.best.mse, z)

    def outcome(self) -> Outcome:
        while (best := self._tally.best) is None:
            next(self._evaluations)
        notes = size_notes(self._request, best.table.to_dataset())
        if best.mse >= REACHED_MSE:
            z = self._objective.space.position(best.features)
            notes.insert(0, miss_note(self._request, z, self._objective.target, best.mse))
        recipe = Recipe(best.model, len(best.table.y), best.draws.seed)
        return Outcome(recipe, None, self._tally.evaluations, tuple(notes))
