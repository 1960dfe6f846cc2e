"""Tune a fitted mixture until its table errs like the original or lies where it should, and copies no row."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from isgen._support.arrays import Bools, Floats
from isgen.data import Dataset, complete
from isgen.features.landmarkers.inputs import stratified_rows
from isgen.generator.evolution import evolve, while_improving
from isgen.generator.lookalike.variants import N_KNOBS, FittedModels
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.mixture import Size
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.sampling import MOST_ATTEMPTS, Draws
from isgen.generator.model.table import features_of
from isgen.generator.quality import (
    AIMED,
    MOST_REPEATED,
    SAFE,
    SoundnessRule,
    cost_of_trying,
    judge,
    row_keys,
    try_learners,
)
from isgen.generator.request import REACHED_MSE
from isgen.generator.search import Budget, Objective

MOST_COPIED = 0.01
ROOM = 10
"""There is room if the attributes' values combine in this many times more ways than there are rows."""

ERROR_WEIGHT = 12.0
"""So that errors which are 0.02 off weigh as much as lying 0.1 from the original."""
SLIGHT_DIFFERENCE = 0.01
DETAIL_STEP = 0.4
"""Relative to a knob's."""
FAITHFULNESS = 0.0002
"""The price of turning a knob, so that the table stays as near the fitted one as its aim allows."""
NEAR_LOSS = 0.02
STAND_IN_ROWS, STAND_IN_CELLS = 1200, 30_000
CORRECTIONS, CORRECTION_COST = 6, 20.0


class Copies:
    def __init__(self, original: Dataset, must_be_sound: bool) -> None:
        self._keys = np.unique(row_keys(original.values))
        self._width = original.n_attributes
        self._may_repeat = not must_be_sound and len(self._keys) < (1 - MOST_REPEATED) * original.n_rows
        distinct = [len(np.unique(column)) for column in original.values.T]
        self._log_combinations = float(np.log(distinct).sum())

    @property
    def has_room(self) -> bool:
        return self._has_room_for(len(self._keys))

    def share_in(self, table: Dataset) -> float:
        return float(np.isin(row_keys(table.values[:, : self._width]), self._keys).mean())

    def avoided(self, recipe: Recipe, draws: Draws) -> tuple[Recipe, int]:
        """The recipe with its copies drawn again, and how many rounds that took.

        So are its repeated rows, unless the original has many. The challenges would only disguise a copy.
        """
        if not self.has_room:
            return recipe, 0
        bare = replace(recipe, challenges=Challenges(imbalance=recipe.challenges.imbalance))
        may_repeat = self._may_repeat or not self._has_room_for(recipe.rows)
        attempts: dict[int, int] = {}
        for turn in range(1, MOST_ATTEMPTS):
            keys = row_keys(replace(bare, redrawn=attempts).draw(draws).values)
            is_unwanted = self._keys[np.searchsorted(self._keys, keys) % len(self._keys)] == keys
            if not may_repeat:
                order = np.argsort(keys, kind="stable")
                is_unwanted[order[1:]] |= keys[order[1:]] == keys[order[:-1]]
            if is_unwanted.mean() <= (MOST_COPIED / 2 if turn > 4 else 0):
                break
            attempts |= dict.fromkeys(np.flatnonzero(is_unwanted).tolist(), turn)
        return replace(recipe, redrawn=attempts), turn

    def _has_room_for(self, rows: int) -> bool:
        return bool(self._log_combinations >= np.log(ROOM * rows))


class Penalty(NamedTuple):
    """What is wrong with a table besides its place."""

    loss: float
    """On the scale of an MSE on the map."""
    is_slight: bool
    is_grave: bool = False


class PenaltyFunction(Protocol):
    def __call__(self, table: Dataset, is_stand_in: bool) -> Penalty: ...


class ErrorMismatch:
    """Penalises any difference from the quick learners' errors on the original."""

    def __init__(self, original: Dataset) -> None:
        self._original = complete(original)
        self._errors: dict[int, Floats] = {}

    def __call__(self, table: Dataset, is_stand_in: bool) -> Penalty:
        if table.n_rows not in self._errors:
            original = self._original
            rows = stratified_rows(original.y, table.n_rows / original.n_rows, 1)
            sample = replace(original, values=original.values[rows], y=original.y[rows])
            self._errors[table.n_rows] = try_learners(sample).errors
        differences = np.abs(try_learners(table).errors - self._errors[table.n_rows])
        return Penalty(ERROR_WEIGHT * float(np.mean(differences**2)), differences.mean() <= SLIGHT_DIFFERENCE)


@dataclass(frozen=True)
class Unsound:
    excused: frozenset[SoundnessRule]
    steers: bool = True
    """Whether the search should pay for soundness with distance."""

    def __call__(self, table: Dataset, is_stand_in: bool) -> Penalty:
        verdict = judge(table)
        broken = verdict.broken - self.excused - ({"classes"} if is_stand_in else set())
        if not self.steers:
            return Penalty(0.0, is_slight=True, is_grave=bool(broken))
        loss = float(AIMED.shortfall(verdict.soundness, self.excused)) + 0.002 * len(broken)
        return Penalty(loss, not broken and not SAFE.shortfall(verdict.soundness, self.excused), bool(broken))


class Specification(NamedTuple):
    """Which table to draw, and what to judge it by."""

    objective: Objective
    penalty_of: PenaltyFunction | None
    rows: int
    seed: int
    challenges: Challenges
    stand_in_rows: int | None = None
    """Where a smaller table is drawn in place of a large one."""


class Candidate(NamedTuple):
    theta: Floats
    recipe: Recipe
    features: Floats
    mse: float
    penalty: Penalty

    @property
    def is_hit(self) -> bool:
        return self.mse < REACHED_MSE

    @property
    def is_good(self) -> bool:
        return self.is_hit and self.penalty.is_slight

    @property
    def loss(self) -> float:
        return self.mse + self.penalty.loss


@dataclass
class TableScorer:
    """Draws and measures candidate tables, and counts the work in the seconds of ``Size.cost``."""

    models: FittedModels
    copies: Copies
    budget: Budget
    _draws: Draws | None = None

    def recipe(self, theta: Floats, specification: Specification) -> tuple[Recipe, Draws]:
        rows = specification.stand_in_rows or specification.rows
        recipe = Recipe(self.models.mixture(theta), rows, specification.seed, specification.challenges)
        if self._draws is None or (self._draws.rows, self._draws.seed) != (rows, specification.seed):
            self._draws = recipe.draws()
        recipe = replace(recipe, schema=self.models.schema(recipe.model, self._draws))
        recipe, rounds = self.copies.avoided(recipe, self._draws)
        assert recipe.schema
        by_rule = len(recipe.schema.rules) * (1e-4 + 5e-8 * rows)
        self.budget.cost += (2 + rounds) * (2e-4 + recipe.size.attributes * (2e-5 + 4e-8 * rows) + by_rule)
        return recipe, self._draws

    def candidate(self, theta: Floats, specification: Specification) -> Candidate:
        recipe, draws = self.recipe(theta, specification)
        table = recipe.draw(draws)
        features, is_stand_in = features_of(table), specification.stand_in_rows is not None
        penalty = (
            specification.penalty_of(table, is_stand_in)
            if specification.penalty_of
            else Penalty(0.0, is_slight=True)
        )
        self.budget.spend(recipe.cost + cost_of_trying(table))
        if self.copies.has_room and (excess := self.copies.share_in(table) - MOST_COPIED) > 0:
            penalty = penalty._replace(loss=penalty.loss + excess, is_slight=False)
        return Candidate(theta, recipe, features, specification.objective.mse(features), penalty)


Drafting = Generator[None, None, Candidate]
"""Yields after each evaluation, and returns its best candidate."""


class TuningEffort(NamedTuple):
    step: float
    cost: float
    patience: int
    fewest_evaluations: int = 60


CORRECTING = TuningEffort(step=0.08, cost=1.0, patience=60, fewest_evaluations=30)


@dataclass
class Tuner:
    scorer: TableScorer
    rank: Callable[[Candidate], tuple[float, ...]]
    rng: np.random.Generator
    best: Candidate | None = None
    """Of all the candidates at full size."""

    def candidate(self, theta: Floats, specification: Specification) -> Candidate:
        candidate = self.scorer.candidate(theta, specification)
        if specification.stand_in_rows is None:
            self.best = min(self.best or candidate, candidate, key=self.rank)
        return candidate

    def tune(
        self, start: Floats, is_free: Bools, specification: Specification, effort: TuningEffort
    ) -> Drafting:
        """Tune the free parameters. A large table uses a smaller stand-in, with a corrected aim."""
        best = whole = self.candidate(start, specification)
        yield
        rows = stand_in_rows(whole.recipe.size)
        if whole.is_good:
            return whole
        if 1.5 * rows > specification.rows:
            return (yield from self._evolve(start, is_free, specification, effort))
        smaller = specification._replace(stand_in_rows=rows)
        part = self.candidate(start, smaller)
        for _ in range(int(np.clip(CORRECTION_COST / whole.recipe.cost, 1, CORRECTIONS))):
            aim = specification.objective.shifted(part.features, whole.features)
            part = yield from self._evolve(part.theta, is_free, smaller._replace(objective=aim), effort)
            whole, effort = self.candidate(part.theta, specification), CORRECTING
            best = min(best, whole, key=self.rank)
            yield
            if whole.is_hit or part.mse > NEAR_LOSS:
                break
        return best

    def _evolve(
        self, start: Floats, is_free: Bools, specification: Specification, effort: TuningEffort
    ) -> Drafting:
        """Run CMA-ES until a candidate is good, the effort is spent, or the loss has stopped falling."""
        best = self.candidate(start, specification)
        yield

        def loss(free: Floats) -> float:
            nonlocal best
            theta = start.copy()
            theta[is_free] = free
            candidate = self.candidate(theta, specification)
            best = min(best, candidate, key=lambda each: (not each.is_good, each.loss))
            return candidate.loss + FAITHFULNESS * float(theta @ theta)

        if best.is_good:
            return best
        steps = effort.step * np.where(np.arange(len(start)) < N_KNOBS, 1, DETAIL_STEP)[is_free]
        limit, evaluations = (
            self.scorer.budget.cost + effort.cost,
            evolve(loss, start[is_free], steps, self.rng),
        )
        for count, _ in enumerate(while_improving(evaluations, effort.patience), 1):
            yield
            if best.is_good or (self.scorer.budget.cost >= limit and count >= effort.fewest_evaluations):
                break
        return best


def stand_in_rows(size: Size) -> int:
    affordable = min(STAND_IN_ROWS, STAND_IN_CELLS // size.attributes)
    return max(affordable, 300, 20 * size.classes, 2 * size.labels[1])
