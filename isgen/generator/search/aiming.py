"""The search for a dataset at a position, with given features, or just with its challenges."""

from collections.abc import Iterator

import numpy as np

from isgen.generator.model.size import Size
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Outcome, Progress
from isgen.generator.search.advice import miss_note
from isgen.generator.search.auto import AutoSearch
from isgen.generator.search.objective import Objective
from isgen.generator.search.paper import search_as_in_paper
from isgen.generator.search.tally import UNSOUND_HIT, Tally

PAPER_EVALUATIONS = 100_000
DEFAULT_COST = 12.0
"""The default method's budget, in the estimated seconds of ``Size.cost``."""
HOPELESS_COST, HOPELESS_EVALUATIONS = 0.15, 50
FEWEST_EVALUATIONS, MOST_COST = 400, 80.0
"""Where the user fixes so large a table that the usual budget would end the search before it began."""


def _budget(request: Request) -> float:
    sizes = (request.rows or 0, request.continuous or 0, request.categorical or 0)
    smallest = Size(*sizes, request.classes or 2, request.components or 2, request.labels, 1)
    usual = DEFAULT_COST * (2 if len(request.features or ()) > 2 else 1)
    return min(max(usual, FEWEST_EVALUATIONS * smallest.cost), MOST_COST)


class Aiming:
    def __init__(self, request: Request, objective: Objective, is_hopeless: bool) -> None:
        self._request, self.objective, self._is_hopeless = request, objective, is_hopeless
        rng = np.random.default_rng(request.seed)
        if request.method == "paper":
            self._tally = Tally(objective, max_evaluations=request.max_evals or PAPER_EVALUATIONS)
            self._evaluations = search_as_in_paper(request, self._tally, rng)
            return
        self._tally = Tally(objective, frozenset(request.unsound_sizes), only_sound=request.sound)
        if request.max_evals:
            self._tally.max_evaluations = request.max_evals
        elif is_hopeless:
            self._tally.max_cost, self._tally.max_evaluations = HOPELESS_COST, HOPELESS_EVALUATIONS
        else:
            self._tally.max_cost = _budget(request)
        self._evaluations = AutoSearch(request, self._tally, rng).evaluations()

    def steps(self) -> Iterator[Progress]:
        tally, shown = self._tally, None
        while not tally.is_over:
            next(self._evaluations)
            if tally.best is None:
                continue
            if tally.best is not shown:
                shown, z = tally.best, self.objective.space.position(tally.best.features)
            yield Progress(tally.evaluations, tally.best.mse if self._request.has_aim else None, z)

    def outcome(self) -> Outcome:
        while (best := self._tally.best) is None:
            next(self._evaluations)
        notes = []
        if best.mse >= REACHED_MSE:
            z = self.objective.space.position(best.features)
            notes.append(miss_note(self._request, z, best.mse, self._is_hopeless))
        elif best.rank[0] == UNSOUND_HIT and self._request.has_aim:
            notes.append("No sound table was found that comes as near.")
        if self._request.irrelevant is None and (irrelevant := best.recipe.challenges.irrelevant):
            notes.append(f"To lie so high it has {irrelevant} irrelevant attributes, which its recipe names.")
        return Outcome(best.recipe, None, self._tally.evaluations, tuple(notes))
