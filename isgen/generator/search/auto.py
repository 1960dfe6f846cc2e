"""The default method: plan a size and knobs, tune them, and move on to less usual sizes only if need be."""

import math
from collections.abc import Iterator

import numpy as np

from isgen.arrays import Floats
from isgen.generator.model.sampling import Draws
from isgen.generator.request import Request
from isgen.generator.search.evolution import evolve
from isgen.generator.search.knobs import N_KNOBS, KnobFamily
from isgen.generator.search.planning import Plan, Scope, plan, scopes_for
from isgen.generator.search.surrogate import shipped_surrogate
from isgen.generator.search.tally import Tally

KNOB_STEP, DETAIL_STEP = 0.08, 0.2
PROMISING_MSE = 0.1
NEAR_MSE = 0.06
TRIES_PER_SCOPE = 2
FEWEST_EVALUATIONS, FEWEST_AT_FIXED_ROWS = 30, 100
"""For each tuning. With fixed rows there is no cheaper size to move on to."""


class Attempt:
    """One size, one pattern and one set of random numbers, with the best θ found for them."""

    def __init__(self, start: Plan, request: Request, tally: Tally, rng: np.random.Generator) -> None:
        self.size, self.theta, self.mse = start.size, start.knobs, math.inf
        self._family = KnobFamily(start.size, request.balanced, rng)
        self._fewest = FEWEST_EVALUATIONS if request.rows is None else FEWEST_AT_FIXED_ROWS
        self._draws = Draws.of(start.size, rng)
        self._tally, self._rng = tally, rng

    def tune_knobs(self, max_cost: float) -> Iterator[None]:
        self.mse = self._score(self.theta)
        yield
        yield from self._tune(self.theta, np.full(N_KNOBS, KNOB_STEP), 100, max_cost)

    def tune_details(self, patience: int, max_cost: float) -> Iterator[None]:
        start = np.zeros(N_KNOBS + self._family.n_details)
        start[: len(self.theta)] = self.theta
        steps = np.repeat([KNOB_STEP / 3, DETAIL_STEP], [N_KNOBS, self._family.n_details])
        yield from self._tune(start, steps, patience, max_cost)

    def _score(self, theta: Floats) -> float:
        return self._tally.score(self._family.mixture(theta), self._draws, self.size)

    def _tune(self, start: Floats, steps: Floats, patience: int, max_cost: float) -> Iterator[None]:
        """Stop once ``patience`` evaluations have not cut the error by a tenth, or the cost is spent."""
        allowed = max(max_cost / self.size.cost, self._fewest)
        landmark, since_landmark = math.inf, 0
        for count, (mse, theta) in enumerate(evolve(self._score, start, steps, self._rng), 1):
            if mse < self.mse:
                self.mse, self.theta = mse, theta
            landmark, since_landmark = (mse, 0) if mse < 0.9 * landmark else (landmark, since_landmark + 1)
            yield
            if since_landmark >= patience or count >= allowed:
                return


def search_automatically(request: Request, tally: Tally, rng: np.random.Generator) -> Iterator[None]:
    """Yield after every evaluation, without end."""
    surrogate = shipped_surrogate()
    scopes = scopes_for(request)
    attempts: list[tuple[Attempt, Scope]] = []
    outlook: dict[Scope, float] = {}
    # Ten numbers take much longer to match than two, so a near attempt is followed further.
    effort = 1 if request.features is None else 5

    def attempt_in(scope: Scope, limit: float) -> Iterator[None]:
        start = plan(scope, tally.objective, surrogate, rng)
        outlook[scope] = start.expected_mse
        if start.expected_mse > limit:
            return
        attempt = Attempt(start, request, tally, rng)
        attempts.append((attempt, scope))
        yield from attempt.tune_knobs(0.7)
        if attempt.mse < NEAR_MSE:
            yield from attempt.tune_details(300 * effort, 1.0 * effort)

    for scope in scopes:
        for _ in range(TRIES_PER_SCOPE):
            yield from attempt_in(scope, PROMISING_MSE)
    for scope in sorted(scopes, key=outlook.__getitem__)[:3]:
        yield from attempt_in(scope, math.inf)
    while True:
        best, scope = min(attempts, key=lambda pair: pair[0].mse)
        yield from best.tune_details(1000, 3.0)
        yield from attempt_in(scope, math.inf)
