"""The default method: plan a size and knobs, tune them, and try unsound tables only if need be."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np

from isgen.arrays import Floats
from isgen.generator.model.draws import Draws
from isgen.generator.model.recipe import Recipe
from isgen.generator.request import Request
from isgen.generator.search.evolution import evolve, while_improving
from isgen.generator.search.knobs import N_KNOBS, KnobFamily
from isgen.generator.search.planning import SearchPlan, plan
from isgen.generator.search.scopes import Scope, other_scopes, sound_scopes
from isgen.generator.search.surrogate import shipped_surrogate
from isgen.generator.search.tally import SOUND_HIT, UNSOUND_HIT, Tally

KNOB_STEP, DETAIL_STEP = 0.08, 0.2
PROMISING_MSE, PROMISING_SOUND_MSE = 0.1, 0.08
GLIMPSE = 5
NEWTON_STEPS, NEWTON_DAMPING = 8, 0.3
NEAR_MSE = 0.06
FAR_MSE = 0.03
"""Nearer than this, the details are tuned in ever smaller steps."""
ALMOST_MSE, POLISHES = 0.005, 2
FAR_MISS_COST = 1.0
"""What is still spent once it is clear that the target is out of reach."""
SOUND_TRIES, OTHER_TRIES = 8, 2
SOUND_SHARE = 0.7
"""Of the budget, after which an unsound table will do."""
FEWEST_EVALUATIONS, FEWEST_AT_FIXED_ROWS = 30, 100
"""For each tuning. With fixed rows there is no cheaper size to move on to."""


class SizeTrial:
    """One size, one pattern and one set of random numbers, with the best θ found for them."""

    def __init__(
        self, scope: Scope, start: SearchPlan, tally: Tally, rng: np.random.Generator, sound: bool
    ) -> None:
        self.scope, self.sound, self.theta, self.loss = scope, sound, start.knobs, math.inf
        self._size, self._family = start.size, KnobFamily(start.size, scope.imbalance, rng)
        self._fewest = FEWEST_EVALUATIONS if scope.rows[0] < scope.rows[1] else FEWEST_AT_FIXED_ROWS
        self._draws = Draws.of(start.size, rng)
        self._tally, self._rng = tally, rng
        self._slopes = start.slopes
        self._features: Floats | None = None
        self._is_wary, self._judged_mse, self._shortfall = False, math.inf, 0.0

    def tune_knobs(self, max_cost: float) -> Iterator[None]:
        if self.loss == math.inf:
            yield from self._follow_slopes()
        if len(self.theta) == N_KNOBS:
            yield from self._tune(self.theta, np.full(N_KNOBS, KNOB_STEP), 100, max_cost)

    def tune_details(self, patience: int, max_cost: float) -> Iterator[None]:
        start = np.zeros(N_KNOBS + self._family.n_details)
        start[: len(self.theta)] = self.theta
        steps = np.repeat([KNOB_STEP / 3, DETAIL_STEP], [N_KNOBS, self._family.n_details])
        yield from self._tune(
            start, steps * np.clip(math.sqrt(self.loss / FAR_MSE), 0.1, 1), patience, max_cost
        )

    def _follow_slopes(self) -> Iterator[None]:
        """Newton's method with the surrogate's slopes, which often lands before CMA-ES has a generation."""
        theta, coordinates = self.theta, self._slopes.shape[1]
        for _ in range(NEWTON_STEPS if 0 < coordinates <= 2 else 1):
            if (loss := self._score(theta)) < self.loss:
                self.loss, self.theta = loss, theta
            yield
            if self._features is None:
                return
            miss = self._tally.objective.miss(self._features)
            damped = self._slopes.T @ self._slopes + NEWTON_DAMPING * np.eye(coordinates)
            theta = np.clip(theta - np.clip(self._slopes @ np.linalg.solve(damped, miss), -0.15, 0.15), 0, 1)

    def _recipe(self, theta: Floats) -> Recipe:
        return Recipe(self._family.mixture(theta), self._size.rows, self._draws.seed, self.scope.challenges)

    def _score(self, theta: Floats) -> float:
        """Score a candidate. Only clear gains are judged while tables are safely sound, and then any gain.

        A table that is not judged is taken to be as sound as the best.
        """
        recipe = self._recipe(theta)
        if not self.sound:
            mse, *_, self._features = self._tally.score(recipe, self._draws)
            return mse
        is_settling = self._tally.enough == UNSOUND_HIT
        threshold = self.loss if self._is_wary or is_settling else self._judged_mse / 4
        mse, shortfall, is_safe, self._features = self._tally.score(recipe, self._draws, threshold)
        if shortfall is None:
            return mse + self._shortfall
        self._is_wary |= not is_safe
        self._judged_mse = min(mse, self._judged_mse)
        if self._is_wary and mse + shortfall < self.loss:
            self._shortfall = shortfall
        return mse + self._is_wary * shortfall

    def _tune(self, start: Floats, steps: Floats, patience: int, max_cost: float) -> Iterator[None]:
        allowed = math.ceil(max(max_cost / self._recipe(start).cost, self._fewest))
        evaluations = while_improving(evolve(self._score, start, steps, self._rng), patience)
        for loss, theta in islice(evaluations, allowed):
            if loss < self.loss:
                self.loss, self.theta = loss, theta
            yield


class AutoSearch:
    def __init__(self, request: Request, tally: Tally, rng: np.random.Generator) -> None:
        self._tally, self._rng = tally, rng
        self._sound_scopes = sound_scopes(request)
        self._other_scopes = [] if request.sound or not request.has_aim else other_scopes(request)
        self._attempts: list[SizeTrial] = []
        # Many numbers take much longer to match than two, so a near attempt is followed further.
        self._effort = max(len(tally.objective.goal) // 2, 1)

    def evaluations(self) -> Iterator[None]:
        """Search without end, and yield after every evaluation."""
        for _ in self._seek_sound():
            yield
            if self._tally.spent >= SOUND_SHARE:
                break
        self._tally.enough = UNSOUND_HIT
        yield from self._seek_any()
        yield from min(self._attempts, key=self._weighed_loss).tune_knobs(0.7)
        while True:
            best = min(self._attempts, key=self._weighed_loss)
            if best.loss > PROMISING_MSE:
                self._tally.wind_up(FAR_MISS_COST)
            yield from best.tune_details(1000, 3.0)
            yield from self._attempt(best.scope, self._plan(best.scope, best.sound), best.sound)

    def _weighed_loss(self, attempt: SizeTrial) -> float:
        return attempt.loss * (1 if attempt.sound else self._tally.unsound_price)

    def _seek_any(self) -> Iterator[None]:
        """Look for any table: in every promising scope in turn, or else in the least hopeless one."""
        outlook: dict[Scope, SearchPlan] = {}
        for scope in self._other_scopes * OTHER_TRIES:
            start = outlook[scope] = self._plan(scope, sound=False)
            if start.expected_mse < PROMISING_MSE:
                yield from self._attempt(scope, start, sound=False)
        if outlook and all(attempt.sound for attempt in self._attempts):
            yield from self._attempt(
                *min(outlook.items(), key=lambda pair: pair[1].expected_mse), sound=False
            )

    def _seek_sound(self) -> Iterator[None]:
        """Look for a sound table in the most promising scope. Later and failed ones count less."""
        handicaps = {scope: 0.008 * place for place, scope in enumerate(self._sound_scopes)}
        starts: dict[Scope, SearchPlan] = {}
        for _ in range(SOUND_TRIES):
            scope = self._most_promising(starts, handicaps)
            if starts[scope].expected_mse + handicaps[scope] > PROMISING_SOUND_MSE:
                if not self._attempts:  # So that there is a sound table to fall back on, or to come back to.
                    self._attempts.append(SizeTrial(scope, starts[scope], self._tally, self._rng, sound=True))
                    yield from islice(self._attempts[0].tune_knobs(0), GLIMPSE)
                return
            yield from self._attempt(scope, starts.pop(scope), sound=True)
            handicaps[scope] += (min(self._attempts[-1].loss / 2, 0.05) + 0.003) / self._effort**2
            self._tally.enough = SOUND_HIT if len(self._attempts) > 1 else self._tally.enough

    def _most_promising(self, starts: dict[Scope, SearchPlan], handicaps: dict[Scope, float]) -> Scope:
        """The most promising scope, found by planning only those that could still come first."""
        outlook: dict[Scope, float] = {}
        for scope in sorted(handicaps, key=handicaps.__getitem__):
            if handicaps[scope] >= min(outlook.values(), default=math.inf):
                break
            if scope not in starts:
                starts[scope] = self._plan(scope, sound=True)
            outlook[scope] = starts[scope].expected_mse + handicaps[scope]
        return min(outlook, key=outlook.__getitem__)

    def _plan(self, scope: Scope, sound: bool) -> SearchPlan:
        excused = self._tally.excused if sound else None
        return plan(scope, self._tally.objective, shipped_surrogate(), self._rng, excused)

    def _attempt(self, scope: Scope, start: SearchPlan, sound: bool) -> Iterator[None]:
        attempt = SizeTrial(scope, start, self._tally, self._rng, sound)
        self._attempts.append(attempt)
        yield from attempt.tune_knobs(0.7)
        if attempt.loss < NEAR_MSE * self._effort:
            yield from attempt.tune_details(200 + 100 * self._effort, 0.5 + self._effort / 3)
        for _ in range(POLISHES):
            if attempt.loss < ALMOST_MSE:
                yield from attempt.tune_details(100 * self._effort, 0.3 + self._effort / 5)
