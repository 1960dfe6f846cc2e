"""A look-alike from start to end: fit the mixture, then tune it to match the original or to move."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from isgen.arrays import Bools, Floats, Point
from isgen.data import Dataset
from isgen.generator.limits import COUNT_LIMITS, MAX_CELLS
from isgen.generator.lookalike import critics
from isgen.generator.lookalike.checks import check_request
from isgen.generator.lookalike.coding import Coded
from isgen.generator.lookalike.copies import Copies
from isgen.generator.lookalike.family import MOVING_DIALS, SHARE_DIALS, Family
from isgen.generator.lookalike.fitting import estimate
from isgen.generator.lookalike.notes import lookalike_notes
from isgen.generator.lookalike.tuning import Brief, Draft, Effort, Workshop
from isgen.generator.model.challenges import NO_CHALLENGES, falling_shares
from isgen.generator.model.table import features_of
from isgen.generator.quality import Rule, judge
from isgen.generator.quality.rules import LEAST_PER_CLASS, LEAST_ROWS
from isgen.generator.request import Request
from isgen.generator.result import Outcome, Progress
from isgen.generator.search.advice import miss_note
from isgen.generator.search.objective import Objective
from isgen.space import Space

WORKING_ROWS, WORKING_CELLS = 1200, 30_000
"""A larger table is tuned on a sample of this size, and then corrected at its own."""
MATCHING, MOVING, CORRECTING = Effort(4.0, 250), Effort(3.0, 120), Effort(1.0, 60, fewest=30)
MATCHING_STEP, MOVING_STEP, CORRECTING_STEP = 0.2, 0.45, 0.08
CORRECTIONS, CORRECTION_COST = 6, 20.0
ROW_FACTORS = (1 / 12, 1 / 6, 1 / 3, 1 / 2, 2, 4, 8)
MOST_ADDED_ROWS = 4000
NEAR_LOSS = 0.02
MISS_PRICE = 0.004
"""What it is worth, in loss, that a look-alike lies right on its original."""

Drafting = Generator[None, None, Draft]
"""Yields after each evaluation, and returns the best draft."""


class Lookalike:
    """Run ``steps`` to its end, or as far as you like, and then take ``outcome``."""

    def __init__(self, request: Request, space: Space, original: Dataset, is_hopeless: bool) -> None:
        check_request(request, original)
        self._request, self._space, self._original = request, space, original
        self._is_hopeless = is_hopeless
        self._is_moved = request.target is not None or request.features is not None
        self._rows = request.rows or original.n_rows
        self._rng = np.random.default_rng(request.seed)
        self.objective = Objective.of(request, space)
        """Becomes the original's position for a table that is neither moved, resized nor challenged."""
        self._shop: Workshop
        self._best: Draft | None = None
        self._run = self._search()

    @cached_property
    def _home(self) -> Point:
        return self._space.position(features_of(self._original))

    def steps(self) -> Iterator[Progress]:
        for _ in self._run:
            if (best := self._best) is None:
                yield Progress(0, None, self._home)
                continue
            yield Progress(self._shop.evaluations, best.mse, self._space.position(best.features))
            if self._shop.evaluations >= (self._request.max_evals or (1 if self._is_hopeless else math.inf)):
                return

    def outcome(self) -> Outcome:
        while (best := self._best) is None:
            next(self._run)
        recipe = best.recipe
        if not len(self.objective.goal):
            recipe, _ = self._shop.recipe(
                best.theta, self._rows, self._rows, recipe.seed, self._request.challenges
            )
        miss = None if best.is_hit or not len(self.objective.goal) else best
        notes = lookalike_notes(self._request, self._original, recipe, self._shop.copies)
        if miss and self._is_moved:
            z = self._space.position(miss.features)
            notes.insert(0, miss_note(self._request, z, miss.mse, self._is_hopeless))
        elif miss:
            distance = math.sqrt(2 * miss.mse)
            notes.insert(
                0, f"It lies {distance:.2f} from {self._request.original}. Another seed may come nearer."
            )
        return Outcome(recipe, None, self._shop.evaluations, tuple(notes))

    def _search(self) -> Iterator[None]:
        request, original, rng = self._request, self._original, self._rng
        coded = Coded.of(original, rng)
        fit = yield from estimate(coded, original.y, request.components, rng)
        if request.missing_share is not None:
            fit = replace(fit, missing=None)
        family = Family(original, coded, fit, has_strays=request.components is None)
        self._shop = Workshop(family, Copies(original), rng)
        yield from self._move(family) if self._is_moved else self._match(family)

    def _match(self, family: Family) -> Iterator[None]:
        """At the original's own size and without the challenges, which then act on a faithful model."""
        original, objective = self._original, Objective.at(self._home, self._space)
        if self._rows == original.n_rows and self._request.challenges == NO_CHALLENGES:
            self.objective = objective
        rows = min(original.n_rows, COUNT_LIMITS["rows"][1])
        is_free = _all_but(MOVING_DIALS, family)
        brief = Brief(
            objective, critics.Unlike(original), rows, rows, self._new_seed(), NO_CHALLENGES, is_free
        )
        limit = self._shop.cost + MATCHING.cost
        theta = np.zeros(family.n_parameters)
        while True:
            draft = yield from self._reach(
                theta, brief, MATCHING_STEP, MATCHING._replace(cost=limit - self._shop.cost)
            )
            if draft.is_good or self._shop.cost > limit:
                return
            theta, brief = draft.theta / 2, brief._replace(seed=self._new_seed())

    def _move(self, family: Family) -> Iterator[None]:
        """Change as little as will do: the mixture, then the class shares too, and then the rows too."""
        request = self._request
        excused = judge(self._original).broken | _size_rules(request, self._original, self._rows)
        critic = critics.Unsound(frozenset() if request.sound else excused)
        is_free = _all_but(SHARE_DIALS, family)
        brief = Brief(
            self.objective, critic, self._rows, self._rows, self._new_seed(), request.challenges, is_free
        )
        draft = yield from self._reach(np.zeros(family.n_parameters), brief, MOVING_STEP, MOVING)
        if not draft.is_good and request.fixed_imbalance is None:
            brief = brief._replace(is_free=np.ones_like(is_free))
            draft = yield from self._reach(draft.theta, brief, MOVING_STEP, MOVING)
        if not draft.is_good and request.rows is None:
            brief = yield from self._resized(draft, brief)
            draft = yield from self._reach(draft.theta, brief, MOVING_STEP, MOVING)
        if not draft.is_good and draft.loss < NEAR_LOSS:
            draft = yield from self._reach(
                draft.theta, brief._replace(seed=self._new_seed()), MATCHING_STEP, MOVING
            )
        if not (draft.is_hit or request.sound) and draft.blemish.loss:
            yield from self._reach(
                draft.theta, brief._replace(critic=replace(critic, steers=False)), MOVING_STEP, MOVING
            )

    def _resized(self, draft: Draft, brief: Brief) -> Generator[None, None, Brief]:
        """With the rows at which the same mixture comes nearest."""
        size, shares = (
            draft.recipe.size,
            falling_shares(self._request.imbalance or 1, self._original.n_classes),
        )
        fewest = min(
            max(LEAST_ROWS, math.ceil((LEAST_PER_CLASS + 2) / shares[-1]), 2 * size.labels[1]), size.rows
        )
        most = min(
            max(size.rows, MOST_ADDED_ROWS), MAX_CELLS // (size.attributes + brief.challenges.irrelevant)
        )
        misses = {size.rows: draft.mse}
        for rows in sorted(
            {int(np.clip(size.rows * factor, fewest, most)) for factor in ROW_FACTORS} - {size.rows}
        ):
            misses[rows] = self._weigh(draft.theta, brief._replace(rows=rows, sampled_rows=rows)).mse
            yield
        rows = min(misses, key=misses.__getitem__)
        return brief._replace(rows=rows, sampled_rows=rows)

    def _reach(self, start: Floats, brief: Brief, step: float, effort: Effort) -> Drafting:
        whole = self._weigh(start, brief)
        yield
        size = whole.recipe.size
        rows = max(
            min(WORKING_ROWS, WORKING_CELLS // size.attributes), 300, 20 * size.classes, 2 * size.labels[1]
        )
        if whole.is_good:
            return whole
        if 1.5 * rows > brief.rows:
            return (yield from self._tune(start, brief, step, effort))
        sampled = brief._replace(sampled_rows=rows)
        best, part = whole, self._shop.draft(start, sampled)
        for _ in range(int(np.clip(CORRECTION_COST / whole.recipe.cost, 1, CORRECTIONS))):
            aim = brief.objective.shifted(part.features, whole.features)
            part = yield from self._tune(part.theta, sampled._replace(objective=aim), step, effort)
            whole, step, effort = self._weigh(part.theta, brief), CORRECTING_STEP, CORRECTING
            best = min(best, whole, key=self._rank)
            yield
            if whole.is_hit or part.mse > NEAR_LOSS:
                break
        return best

    def _tune(self, start: Floats, brief: Brief, step: float, effort: Effort) -> Drafting:
        best = None
        for draft in self._shop.tune(start, brief, step, effort):
            best = draft if best is None or (not draft.is_good, draft.loss) < (True, best.loss) else best
            if brief.sampled_rows == brief.rows:
                self._consider(draft)
            yield
            if draft.is_good:
                break
        assert best is not None
        return best

    def _weigh(self, theta: Floats, brief: Brief) -> Draft:
        draft = self._shop.draft(theta, brief)
        self._consider(draft)
        return draft

    def _consider(self, draft: Draft) -> None:
        self._best = min(self._best or draft, draft, key=self._rank)

    def _rank(self, draft: Draft) -> tuple[float, ...]:
        """Of a move's tables a sound hit comes first, then any hit, and then the nearest sound one."""
        if not self._is_moved:
            return not draft.is_good, draft.loss + MISS_PRICE * (not draft.is_hit)
        is_hit = draft.is_hit and not (self._request.sound and draft.blemish.is_grave)
        return not is_hit, draft.blemish.is_grave, not draft.is_good, draft.mse

    def _new_seed(self) -> int:
        return int(self._rng.integers(2**32))


def _all_but(dials: slice, family: Family) -> Bools:
    is_free = np.ones(family.n_parameters, dtype=np.bool_)
    is_free[dials] = False
    return is_free


def _size_rules(request: Request, original: Dataset, rows: int) -> set[Rule]:
    """Those that the user's rows and imbalance break."""
    smallest = request.challenges.class_counts(original.class_counts / original.n_rows, rows).min()
    broken: dict[Rule, bool] = {"rows": rows < LEAST_ROWS, "classes": smallest < LEAST_PER_CLASS}
    return {rule for rule, is_broken in broken.items() if is_broken}
