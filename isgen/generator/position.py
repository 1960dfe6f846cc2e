"""The default method: a table like a real one at a position, with given features, or with challenges alone.

An attempt plans a size and knobs with the surrogate, corrects the knobs on fresh samples until the model is
centred on the target, and then lets CMA-ES bring one table onto it.
"""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, count, islice
from typing import NamedTuple

import numpy as np

from isgen._support.arrays import Floats
from isgen.data import Dataset, complete
from isgen.generator.evolution import evolve, while_improving
from isgen.generator.knobs import N_KNOBS, KnobModels
from isgen.generator.model.mixture import COMPONENTS_PER_CLASS, Size
from isgen.generator.model.recipe import Recipe
from isgen.generator.planning import (
    FEW_FEATURES,
    N_SIZES,
    Plan,
    Planner,
    Scope,
    rows_per_smallest,
    warning_for,
)
from isgen.generator.quality import AIMED, CLEAR_DOUBT, SAFE, cost_of_trying, judge
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Outcome, Progress
from isgen.generator.search import Search
from isgen.generator.settings import MAX_ROWS, GeneratorSettings
from isgen.generator.surrogate import PROFILE_KEYS, SOUNDNESS, Surrogate, profile_columns, shipped_surrogate
from isgen.space import PAPER_SPACE, Space

USUAL_COST, LARGE_COST, MOST_COST = 12.0, 20.0, 100.0
"""Budgets, in the estimated seconds of ``Size.cost``. A very large table gets ``LARGE_EVALUATIONS``."""
LARGE_EVALUATIONS = 10
FAR_MISS_COST, HOPELESS_EVALUATIONS = 1.0, 50
"""What is still spent once it is clear that the target is out of reach."""
LIKENESSES = (1, 1, 0.3, 0.3, 0.1, 0.03, *[0.01] * 6)
"""Each attempt cares less than the last that its table is like a real one."""
LIFELIKE_FROM, LIFELIKE_COMPONENTS = 0.3, 8
"""Many small clusters in a class let kernels and neighbours do as well as on real tables. A remote target,
or many features, are easier to reach with the usual few."""
SAFE_HIT_COST = 2.0
"""Once so much is spent, a table that is only just sound will do."""
SOUND_SHARE = 0.7
"""Of the budget, after which an unsound table will do."""
GOOD_PLAN_MSE, PROMISING_MSE, NEAR_MSE, ALMOST_MSE = 0.012, 0.08, 0.03, 0.003
SETTLING_SAMPLES, SETTLING_ROWS = 4, 1500
"""A hit before so many samples, or so many rows in all, may be a lucky one of a model that lies elsewhere."""
CENTRING_SAMPLES = 12
STAND_INS = ((1500, 6), (6000, 3))
"""The rows and the number of the samples on which a much larger table's model is centred first."""
KNOB_STEP, DETAIL_STEP = 0.06, 0.2
ORDINARY_ROWS, ORDINARY_PER_CLASS, ORDINARY_ATTRIBUTES, ORDINARY_SKILL = 500, 30, 8, 0.75
"""For a table that has challenges and no other aim. That skill leaves room to do both better and worse."""

SAFE_HIT, SOUND_HIT, DOUBTFUL_HIT, UNSOUND_HIT, MISS, FORBIDDEN = range(6)


class Candidate(NamedTuple):
    rank: tuple[float, ...]
    """Lower is better. The first number is one of ``SAFE_HIT`` to ``FORBIDDEN``."""
    mse: float
    features: Floats
    recipe: Recipe


class Score(NamedTuple):
    mse: float
    shortfall: float | None
    """In soundness, on the scale of the MSE. None if the table was not judged."""
    profile: Floats
    """NaN stands for what was not measured."""


@dataclass(eq=False)
class Attempt:
    """One size and one random pattern, with the best θ and seed found for them."""

    planner: Planner
    size: Size
    models: KnobModels
    theta: Floats
    seed: int = 0
    loss: float = math.inf
    shortfall: float = 0.0
    bias: Floats = field(default_factory=lambda: np.zeros(len(PROFILE_KEYS)))
    """How far this pattern's profiles lie from the surrogate's guesses."""

    @property
    def wants_sound(self) -> bool:
        return self.planner.margin is not None

    def recipe(self, theta: Floats, seed: int, rows: int | None = None) -> Recipe:
        challenges = self.planner.scope.settings.challenges
        return Recipe(self.models.mixture(theta), rows or self.size.rows, seed, challenges)


class PositionSearch(Search):
    TUNABLE = 1.0
    """Scales the MSEs that tuning is expected to make up for."""

    def __init__(
        self, request: Request, space: Space = PAPER_SPACE, surrogate: Surrogate | None = None
    ) -> None:
        super().__init__(request, space)
        settings = self.settings
        sound = Scope.of(settings, sound=True) if request.aim else ordinary_scope(settings)
        scopes = [sound, Scope.of(settings, sound=False)]
        if len(self.objective.goal) > FEW_FEATURES:
            scopes = [scope.smooth() for scope in scopes]
        self._sound = Planner(
            scopes[0], self.objective, surrogate or shipped_surrogate(), wishes=self._wishes
        )
        self._any = replace(self._sound, scope=scopes[1], margin=None)
        self._excused = frozenset(settings.unsound_sizes)
        self._attempts: list[Attempt] = []
        self._best: Candidate | None = None
        self._enough = SAFE_HIT
        # Many numbers take much longer to match than two, so a near attempt is followed further.
        self._effort = max(len(self.objective.goal) // 2, 1)

        self.warning = warning_for(self.request, space)
        if settings.max_evals is None:
            cost = self._sound.scope.size(self._sound.scope.low).cost
            large = max(min(400 * cost, LARGE_COST), min(LARGE_EVALUATIONS * cost, MOST_COST))
            self.budget.max_cost = max(USUAL_COST * min(self._effort, 2), large)
            if self.warning:
                self.budget.cut_to(FAR_MISS_COST)
                self.budget.max_evaluations = HOPELESS_EVALUATIONS

    def _wishes(self, profiles: Floats) -> Floats:
        if self.request.aim:
            return profiles[:, :0]
        skill = ORDINARY_SKILL * (1 - 1.5 * (self.settings.label_noise or 0))
        return profiles[:, profile_columns("skill")] - max(skill, 0.3)

    def _search(self) -> Iterator[None]:
        for _ in chain(self._seek(self._sound), self._persist()):
            yield
            if self.budget.spent >= SOUND_SHARE:
                break
        self._enough = UNSOUND_HIT
        if self.request.aim and not self.settings.sound:
            yield from self._seek(self._any)
        while True:
            best = min(self._attempts, key=lambda each: each.loss * (1 if each.wants_sound else 2))
            if best.loss > PROMISING_MSE:
                self.budget.cut_to(FAR_MISS_COST)
            yield from self._tune(best, details=True, patience=400, cost=3.0)
            yield from self._attempt(best.planner, self._plan(best.planner, LIKENESSES[-1]))

    def _persist(self) -> Iterator[None]:
        """Tune the nearest sound attempt in detail, before an unsound table will do."""
        self._enough = max(self._enough, SOUND_HIT)
        if (best := min(self._attempts, key=lambda each: each.loss)).loss < PROMISING_MSE * self.TUNABLE:
            yield from self._tune(best, details=True, patience=300, cost=3.0)

    def _seek(self, planner: Planner) -> Iterator[None]:
        """Try the promising plans. Without any, the least hopeless gives a table to fall back on."""
        declined: list[tuple[Planner, Plan]] = []
        for likeness in LIKENESSES:
            planner = self._with_components_for(planner, likeness)
            plan = self._plan(planner, likeness)
            if plan.expected_mse > min(GOOD_PLAN_MSE * self._effort * self.TUNABLE / likeness, PROMISING_MSE):
                declined.append((planner, plan))
                continue
            yield from self._attempt(planner, plan)
        if len(declined) == len(LIKENESSES):
            yield from self._attempt(*min(declined, key=lambda each: each[1].expected_mse))

    def _with_components_for(self, planner: Planner, likeness: float) -> Planner:
        is_lifelike = likeness >= LIFELIKE_FROM and len(self.objective.goal) <= FEW_FEATURES
        per_class = LIFELIKE_COMPONENTS if is_lifelike else COMPONENTS_PER_CLASS
        return replace(planner, scope=replace(planner.scope, components_per_class=per_class))

    def _plan(self, planner: Planner, likeness: float) -> Plan:
        return planner.plan(self.rng, likeness)

    def _attempt(self, planner: Planner, plan: Plan) -> Iterator[None]:
        models = KnobModels(plan.size, planner.scope.imbalance, self.rng)
        attempt = Attempt(planner, plan.size, models, plan.knobs)
        self._attempts.append(attempt)
        knobs = yield from self._centre(attempt, plan)
        yield from self._land(attempt, knobs)

    def _centre(self, attempt: Attempt, plan: Plan) -> Generator[None, None, Floats]:
        """Learn the surrogate's bias for this pattern from fresh samples, as a Kalman filter does.

        A large table starts on smaller samples. Returns the knobs that are expected to land on the target.
        """
        planner, size, choice, doubt = attempt.planner, attempt.size, plan.choice, math.inf
        least = max(30 * size.classes, 2 * size.labels[1])
        stand_ins = [
            rows for rows, times in STAND_INS for _ in range(times) if least < rows < size.rows / 2.5
        ]
        for sample in count(1):
            is_stand_in = (
                sample <= len(stand_ins) and self.budget.evaluations + 2 < self.budget.max_evaluations
            )
            rows = stand_ins[sample - 1] if is_stand_in else size.rows
            theta, seed = choice[N_SIZES:], int(self.rng.integers(2**32))
            is_settled = (
                sample >= SETTLING_SAMPLES
                or (sample - 1) * rows >= SETTLING_ROWS
                or not len(self.objective.goal)
            )
            judge_below = math.inf if sample == 1 or attempt.shortfall else 0
            score = self._score(
                attempt, theta, seed, rows=rows, judge_below=judge_below, is_settled=is_settled
            )
            yield
            surprise = np.nan_to_num(
                score.profile - planner.expected(choice, replace(size, rows=rows)) - attempt.bias
            )
            gain = 1 / (1 + self._sampling_variance(rows) / doubt)
            attempt.bias += gain * surprise
            # Only the first sample is sure to be judged, so only it shows how hard this pattern is.
            error = plan.error if sample == 1 and self.request.target else None
            before, choice = choice, planner.corrected(choice, size, attempt.bias, error)
            # The bias itself changes as the knobs turn, and with the rows.
            doubt = gain * self._sampling_variance(rows) + float(np.sum((choice - before) ** 2))
            doubt += 0.05 * (is_stand_in and rows != [*stand_ins, 0][sample])
            remaining = planner.misses(planner.expected(choice, size)[None] + attempt.bias)
            is_stuck = (
                sample >= (len(stand_ins) + 1 if stand_ins else SETTLING_SAMPLES)
                and min(np.sum(remaining**2), 2 * score.mse) > NEAR_MSE * self.TUNABLE
            )
            if is_stuck or sample >= len(stand_ins) + CENTRING_SAMPLES:
                break
        return choice[N_SIZES:]

    def _sampling_variance(self, rows: int) -> float:
        """Of a sample's position, about."""
        return 4 / rows + 1e-4

    def _land(self, attempt: Attempt, knobs: Floats) -> Iterator[None]:
        """Bring one table onto the target. The nearest sample so far is a better start than ``knobs``."""
        if attempt.loss < PROMISING_MSE * self._effort * self.TUNABLE:
            yield from self._tune(attempt, details=False, patience=60, cost=0.8)
        if attempt.loss < NEAR_MSE * self._effort * self.TUNABLE / 3:
            yield from self._tune(attempt, details=True, patience=100 * self._effort, cost=self._effort)
        for _ in range(self._effort - 1):
            if attempt.loss < ALMOST_MSE:
                yield from self._tune(attempt, details=True, patience=400, cost=2.0)

    def _tune(self, attempt: Attempt, *, details: bool, patience: int, cost: float) -> Iterator[None]:
        """CMA-ES on one table's random numbers. The nearer it starts, the smaller are its steps."""
        scope = attempt.planner.scope
        steps = KNOB_STEP * (scope.low < scope.high)[N_SIZES:]
        if details:
            steps = np.append(steps / 3, np.full(attempt.models.n_details, DETAIL_STEP))
        start = np.zeros(len(steps))
        start[: len(attempt.theta)] = attempt.theta[: len(steps)]
        steps = steps * np.clip(math.sqrt(attempt.loss / NEAR_MSE), 0.1, 1)

        def loss(theta: Floats) -> float:
            score = self._score(
                attempt, theta, attempt.seed, judge_below=attempt.loss * bool(attempt.shortfall)
            )
            return score.mse + (attempt.shortfall if score.shortfall is None else score.shortfall)

        allowed = max(math.ceil(cost / attempt.recipe(start, 0).cost), 2 * N_KNOBS)
        for _ in islice(while_improving(evolve(loss, start, steps, self.rng), patience), allowed):
            yield

    def _score(
        self,
        attempt: Attempt,
        theta: Floats,
        seed: int,
        *,
        rows: int | None = None,
        judge_below: float = math.inf,
        is_settled: bool = True,
    ) -> Score:
        """Measure one table. Soundness is slow to check, so only hits and MSEs under ``judge_below`` are."""
        recipe = attempt.recipe(theta, seed, rows)
        table, features, profile = self._measure(attempt, recipe)
        mse, shortfall, broken, risk, doubt = self.objective.mse(features), None, 1, 0.0, 0.0
        if mse < max(judge_below, REACHED_MSE):
            self.budget.cost += cost_of_trying(table)
            verdict = judge(table)
            profile[SOUNDNESS], broken = verdict.soundness, len(verdict.broken - self._excused)
            doubt = verdict.doubt * ("skill" not in self._excused)
            lacking = AIMED.shortfall(verdict.soundness, self._excused) + 0.002 * broken + doubt
            shortfall = attempt.wants_sound * lacking
            risk = SAFE.shortfall(verdict.soundness, self._excused) + doubt
        if recipe.rows == attempt.size.rows:
            rank = self._rank(mse, broken, risk + (not is_settled), doubt)
            self._offer(Candidate(rank, mse, features, recipe))
            # A table that was not judged is taken to be as sound as the attempt's best.
            lacking = attempt.shortfall if shortfall is None else shortfall
            if mse + lacking < attempt.loss:
                attempt.theta, attempt.seed, attempt.loss, attempt.shortfall = (
                    theta,
                    seed,
                    mse + lacking,
                    lacking,
                )
        return Score(mse, shortfall, profile)

    def _measure(self, attempt: Attempt, recipe: Recipe) -> tuple[Dataset, Floats, Floats]:
        """A recipe's table, its features in the objective's space, and as much of its profile."""
        table, wanted = recipe.draw(recipe.draws()), self.objective.space.features
        features = self._features(attempt, recipe, complete(table))
        profile = np.full(len(PROFILE_KEYS), np.nan)
        profile[profile_columns(*wanted.keys)] = wanted.transform(features)
        return table, features, profile

    def _features(self, attempt: Attempt, recipe: Recipe, table: Dataset) -> Floats:
        self.budget.spend(recipe.cost)
        return self.objective.space.features.measure(table)

    def _rank(self, mse: float, broken: int, risk: float, doubt: float = 0.0) -> tuple[float, ...]:
        if broken and self.settings.sound:
            return FORBIDDEN, mse
        if mse < REACHED_MSE:
            if broken:
                return UNSOUND_HIT, broken, risk
            return DOUBTFUL_HIT if doubt >= CLEAR_DOUBT else SOUND_HIT if risk else SAFE_HIT, risk
        return MISS, mse * (2 if broken and not self._excused else 1)

    def _offer(self, candidate: Candidate) -> None:
        if self._best is None or candidate.rank < self._best.rank:
            self._best = candidate

    def _has_table(self) -> bool:
        return self._best is not None

    def _is_done(self) -> bool:
        enough = max(self._enough, SOUND_HIT * (self.budget.cost > SAFE_HIT_COST))
        return self._best is not None and self._best.rank[0] <= enough

    def _progress(self) -> Progress | None:
        if self._best is None:
            return None
        mse = self._best.mse if self.request.aim else None
        return Progress(self.budget.evaluations, mse, self.objective.space.position(self._best.features))

    def _outcome(self) -> Outcome:
        best = self._best
        assert best is not None
        if best.mse >= REACHED_MSE:
            return Outcome(
                best.recipe, None, (self._miss_note(self.objective.space.position(best.features), best.mse),)
            )
        is_last_resort = best.rank[0] == UNSOUND_HIT and self.request.aim is not None
        return Outcome(best.recipe, None, ("No sound table was found that comes as near.",) * is_last_resort)


def ordinary_scope(settings: GeneratorSettings) -> Scope:
    """The one size of a table that has challenges and no other aim. Its classes are equal by default."""
    own = (0, 2 * ORDINARY_ATTRIBUTES) if settings.continuous == 0 else (ORDINARY_ATTRIBUTES, 0)
    sized = replace(settings, rows=settings.rows or ordinary_rows(settings), classes=settings.fewest_classes)
    return Scope.of(sized, sound=True, kinds=own, imbalance=1.0)


def ordinary_rows(settings: GeneratorSettings) -> int:
    """Enough for the smallest class, and such that the classes have exactly their ratio."""
    unit = rows_per_smallest(settings.imbalance, settings.fewest_classes)
    return min(round(max(math.ceil(ORDINARY_ROWS / unit - 1e-9), ORDINARY_PER_CLASS) * unit), MAX_ROWS)
