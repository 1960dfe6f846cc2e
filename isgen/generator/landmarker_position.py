"""Reaching a spot in a space of landmarkers, such as the map of winners.

Landmarkers are noisy, so one lucky table on the target would mean nothing. The model must be centred there,
and only then is one table moved onto the spot, by drawing a few of its rows again.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from isgen._support.arrays import Floats, Point
from isgen.data import Dataset
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.sampling import MOST_ATTEMPTS
from isgen.generator.position import FAR_MISS_COST, Attempt, Candidate, PositionSearch
from isgen.generator.quality import cost_of_trying, judge
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Outcome
from isgen.generator.search import Objective
from isgen.generator.surrogate import Surrogate, profile_columns
from isgen.learners.families import FAMILY_TITLES
from isgen.space import Space

LANDMARKERS_OF = {
    "linear": ("lm_linear", "lm_lda"),
    "kernel": ("lm_kernel",),
    "network": ("lm_kernel",),
    "neighbours": ("lm_neighbours",),
    "trees": ("lm_forest", "lm_tree"),
    "bayes": ("lm_qda", "lm_bayes"),
}
"""Those that speak for each family of algorithms."""
CLEAR_OF_BORDER = 0.35
"""A model is centred this far inside its region, or half of its samples would fall into the next."""
CLEAR_LEAD = 0.05
"""In the root of the error, as a profile has it."""
JUDGED_SAMPLES, FRESH_WITHIN = 8, 0.6
"""A table is moved onto the target only if so many fresh samples centre this near it."""
WELL_CENTRED = 0.4
"""With a centre further from where the model was aimed, the search tries for a better one."""
MOST_REDRAWS, BUDGET = 150, 25.0


def with_rows_redrawn(recipe: Recipe, mse: float, rng: np.random.Generator) -> Recipe:
    """The further a table is from its target, the more of its rows are drawn again."""
    count = math.ceil(recipe.rows * min(0.002 + mse / 2, 0.05))
    rows, turns = rng.choice(recipe.rows, count, replace=False), rng.integers(1, MOST_ATTEMPTS, count)
    return replace(
        recipe, redrawn={**recipe.redrawn, **dict(zip(rows.tolist(), turns.tolist(), strict=True))}
    )


class LandmarkerPositionSearch(PositionSearch):
    def __init__(self, request: Request, space: Space, surrogate: Surrogate | None = None) -> None:
        super().__init__(request, space, surrogate)
        assert request.target is not None
        self._spot, self._regions = request.target, space.regions
        self._family = self._regions.at(self._spot) if self._regions else None
        if self._regions:
            inside = Objective.at(self._regions.inside(self._spot, CLEAR_OF_BORDER), space)
            self._sound = replace(self._sound, objective=inside)
        if self.settings.max_evals is None and not self.warning:
            self.budget.max_cost = max(self.budget.max_cost, BUDGET)
        self._fresh: Floats | None = None
        """The profiles of fresh samples of the best table's model, once a model has been judged."""

    def _search(self) -> Iterator[None]:
        while True:
            yield from self._seek(self._sound)
            if math.dist(self._centre_of(self._fresh), self._spot) > 2 * FRESH_WITHIN:
                self.budget.cut_to(FAR_MISS_COST)

    def _land(self, attempt: Attempt, knobs: Floats) -> Iterator[None]:
        recipes, features, profiles = [], [], []
        for seed in self.rng.integers(2**32, size=JUDGED_SAMPLES).tolist():
            recipes.append(attempt.recipe(knobs, seed))
            _, values, profile = self._measure(attempt, recipes[-1])
            features.append(values)
            profiles.append(profile)
            yield
        fresh = np.array(profiles)
        centre = self._centre_of(fresh)
        is_centred = math.dist(centre, self._spot) <= FRESH_WITHIN
        # A model that lies elsewhere is shown by a typical sample, and not by a lucky one.
        nearest = np.linalg.norm(
            self._positions(fresh) - (self._spot if is_centred else centre), axis=1
        ).argmin()
        recipe, values = recipes[nearest], features[nearest]
        mse = self.objective.mse(values)
        self._keep(recipe, values, fresh)
        for _ in range(MOST_REDRAWS * is_centred):
            yield
            if mse < REACHED_MSE:
                return
            moved = with_rows_redrawn(recipe, mse, self.rng)
            if self.objective.mse(values := self._measure(attempt, moved)[1]) < mse:
                recipe, mse = moved, self.objective.mse(values)
                self._keep(recipe, values, fresh)

    def _keep(self, recipe: Recipe, features: Floats, fresh: Floats) -> None:
        table, mse = recipe.draw(recipe.draws()), self.objective.mse(features)
        self.budget.cost += cost_of_trying(table)
        risk = max(CLEAR_LEAD - float(self._lead(fresh.mean(axis=0, keepdims=True))[0]), 0)
        aim = self._sound.objective.target or self._spot
        doubt = max(math.dist(self._centre_of(fresh), aim) - WELL_CENTRED, 0)
        rank = self._rank(mse, len(judge(table).broken - self._excused), risk + doubt, doubt)
        if self._fresh is None or self._best is None or rank < self._best.rank:
            self._best, self._fresh = Candidate(rank, mse, features, recipe), fresh

    def _offer(self, candidate: Candidate) -> None:
        """Until a model has been judged, the latest sample stands for the search."""
        if self._fresh is None:
            self._best = candidate

    def _is_done(self) -> bool:
        return self._fresh is not None and super()._is_done()

    def _features(self, attempt: Attempt, recipe: Recipe, table: Dataset) -> Floats:
        rows, width = min(recipe.rows, 1000), recipe.size.attributes + recipe.challenges.irrelevant
        self.budget.cost += (3e-5 * rows + 6e-8 * rows**2) * (1 + width / 40)
        return super()._features(attempt, recipe, table)

    def _sampling_variance(self, rows: int) -> float:
        return 5 * super()._sampling_variance(min(rows, 1000))

    def _wishes(self, profiles: Floats) -> Floats:
        return 5 * np.maximum(CLEAR_LEAD - self._lead(profiles), 0)[:, None]

    def _lead(self, profiles: Floats) -> Floats:
        """How much less the region's best landmarker errs than any other family's."""
        if self._family is None:
            return np.full(len(profiles), CLEAR_LEAD)
        own = LANDMARKERS_OF[self._family]
        others = {key for keys in LANDMARKERS_OF.values() for key in keys} - set(own)
        lowest = [profiles[:, profile_columns(*keys)].min(axis=1) for keys in (others, own)]
        return np.asarray(lowest[0] - lowest[1])

    def _positions(self, profiles: Floats) -> Floats:
        return self.space.project_transformed(self.space.features.pick(profiles))

    def _centre_of(self, profiles: Floats | None) -> Point:
        if profiles is None:
            assert self._best is not None
            return self.space.position(self._best.features)
        z1, z2 = self._positions(profiles).mean(axis=0).tolist()
        return z1, z2

    def _outcome(self) -> Outcome:
        best, fresh = self._best, self._fresh
        assert best is not None
        if fresh is None:
            note = "Not reached. " * (best.mse >= REACHED_MSE)
            note += "The search ended before it had judged a model on fresh samples."
            return Outcome(best.recipe, None, (f"{note} {self.warning or self._remedy()}",))
        distance = math.dist(self._centre_of(fresh), self._spot)
        where = f"The centre of {len(fresh)} fresh samples of its model lies {distance:.2f} from the target."
        notes = [where if best.mse < REACHED_MSE else f"Not reached. {where} {self._remedy()}"]
        if self._family and self._regions:
            title = FAMILY_TITLES[self._family]
            inside = sum(self._regions.at(z) == self._family for z in self._positions(fresh))
            notes.append(f"Of those, the region of {title} holds {inside}.")
            if self._lead(fresh.mean(axis=0, keepdims=True))[0] <= 0:
                notes.append(f"{title} may not win on it: another family is expected to err as little.")
        return Outcome(best.recipe, None, tuple(notes))
