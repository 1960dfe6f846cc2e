"""A look-alike from start to end: fit the mixture, then tune it to match the original or to move."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from isgen.arrays import Bools, Floats, Point
from isgen.data import Dataset
from isgen.generator.limits import MAX_CELLS, MAX_ROWS
from isgen.generator.lookalike import critics
from isgen.generator.lookalike.checks import check_request
from isgen.generator.lookalike.coding import Coded
from isgen.generator.lookalike.copies import Copies
from isgen.generator.lookalike.drafts import Brief, Draft, Drafter
from isgen.generator.lookalike.family import MOVING_DIALS, SHARE_DIALS, Family
from isgen.generator.lookalike.fitting import estimate
from isgen.generator.lookalike.notes import lookalike_notes, miss_notes
from isgen.generator.lookalike.tuning import NEAR_LOSS, Tuner, TuningEffort
from isgen.generator.model.challenges import NO_CHALLENGES, falling_shares
from isgen.generator.model.table import features_of
from isgen.generator.quality import SoundnessRule, judge
from isgen.generator.quality.rules import LEAST_PER_CLASS, LEAST_ROWS
from isgen.generator.request import Request
from isgen.generator.result import Outcome, Progress
from isgen.generator.search.objective import Objective

MATCHING, MOVING = (
    TuningEffort(step=0.2, cost=4.0, patience=250),
    TuningEffort(step=0.45, cost=3.0, patience=120),
)
ROW_FACTORS = (1 / 12, 1 / 6, 1 / 3, 1 / 2, 2, 4, 8)
MOST_ADDED_ROWS = 4000
MISS_PRICE = 0.004
"""What it is worth, in loss, that a look-alike lies right on its original."""


class Lookalike:
    """The search for a look-alike of a table. Follow ``steps``, then take ``outcome``."""

    def __init__(self, request: Request, objective: Objective, original: Dataset, is_hopeless: bool) -> None:
        check_request(request, original)
        self._request, self._space, self._original = request, objective.space, original
        self._is_hopeless = is_hopeless
        self._is_moved = request.target is not None or request.features is not None
        self._rows = request.rows or original.n_rows
        self._rng = np.random.default_rng(request.seed)
        self.objective = objective
        """Becomes the original's position for a table that is neither moved, resized nor challenged."""
        self._tuner: Tuner | None = None
        self._run = self._search()

    @cached_property
    def _home(self) -> Point:
        return self._space.position(features_of(self._original))

    def steps(self) -> Iterator[Progress]:
        allowed = self._request.max_evals or (1 if self._is_hopeless else math.inf)
        for _ in self._run:
            if self._tuner is None or (best := self._tuner.best) is None:
                yield Progress(0, None, self._home)
                continue
            yield Progress(self._tuner.drafter.evaluations, best.mse, self._space.position(best.features))
            if self._tuner.drafter.evaluations >= allowed:
                return

    def outcome(self) -> Outcome:
        while self._tuner is None or (best := self._tuner.best) is None:
            next(self._run)
        request, drafter = self._request, self._tuner.drafter
        if len(self.objective.goal):
            recipe = best.recipe
            notes = miss_notes(request, self._space.position(best.features), best.mse, self._is_hopeless)
        else:
            brief = Brief(
                self.objective, critics.Unsound(frozenset()), self._rows, best.recipe.seed, request.challenges
            )
            recipe, notes = drafter.recipe(best.theta, brief)[0], []
        notes += lookalike_notes(request, self._original, recipe, drafter.copies)
        return Outcome(recipe, None, drafter.evaluations, tuple(notes))

    def _search(self) -> Iterator[None]:
        request, original, rng = self._request, self._original, self._rng
        coded = Coded.of(original, rng)
        fit = yield from estimate(coded, original.y, request.components, rng)
        if request.missing_share is not None:
            fit = replace(fit, missing=None)
        family = Family(original, coded, fit, has_strays=request.components is None)
        self._tuner = Tuner(Drafter(family, Copies(original, request.sound)), self._rank, rng)
        yield from (self._move if self._is_moved else self._match)(self._tuner, np.zeros(family.n_parameters))

    def _match(self, tuner: Tuner, theta: Floats) -> Iterator[None]:
        """Tune the mixture to the original, at its size and without the challenges, which are added later."""
        original, objective = self._original, Objective.at(self._home, self._space)
        if self._rows == original.n_rows and self._request.challenges == NO_CHALLENGES:
            self.objective = objective
        critic, rows = critics.Unlike(original), min(original.n_rows, MAX_ROWS)
        while (cost := MATCHING.cost - tuner.drafter.cost) >= 0:
            brief = Brief(objective, critic, rows, self._new_seed(), NO_CHALLENGES)
            draft = yield from tuner.tune(
                theta, _all_but(MOVING_DIALS, theta), brief, MATCHING._replace(cost=cost)
            )
            if draft.is_good:
                return
            theta = draft.theta / 2

    def _move(self, tuner: Tuner, theta: Floats) -> Iterator[None]:
        """Tune towards the aim, changing first the mixture, then the class shares too, then the rows too."""
        request, is_free = self._request, _all_but(SHARE_DIALS, theta)
        excused = judge(self._original).broken | _size_rules(request, self._original, self._rows)
        critic = critics.Unsound(frozenset() if request.sound else excused)
        brief = Brief(self.objective, critic, self._rows, self._new_seed(), request.challenges)
        draft = yield from tuner.tune(theta, is_free, brief, MOVING)
        if not draft.is_good and request.fixed_imbalance is None:
            is_free[SHARE_DIALS] = True
            draft = yield from tuner.tune(draft.theta, is_free, brief, MOVING)
        if not draft.is_good and request.rows is None:
            brief = brief._replace(rows=(yield from self._nearest_rows(tuner, draft, brief)))
            draft = yield from tuner.tune(draft.theta, is_free, brief, MOVING)
        if not draft.is_good and draft.loss < NEAR_LOSS:
            redrawn, gently = brief._replace(seed=self._new_seed()), MOVING._replace(step=MATCHING.step)
            draft = yield from tuner.tune(draft.theta, is_free, redrawn, gently)
        if not (draft.is_hit or request.sound) and draft.blemish.loss:
            heedless = brief._replace(critic=replace(critic, steers=False))
            yield from tuner.tune(draft.theta, is_free, heedless, MOVING)

    def _nearest_rows(self, tuner: Tuner, draft: Draft, brief: Brief) -> Generator[None, None, int]:
        """The number of rows at which the same mixture comes nearest to the target."""
        size = draft.recipe.size
        rarest = falling_shares(self._request.imbalance or 1, size.classes)[-1]
        needed = max(LEAST_ROWS, math.ceil((LEAST_PER_CLASS + 2) / rarest), 2 * size.labels[1])
        allowed = MAX_CELLS // (size.attributes + brief.challenges.irrelevant)
        span = min(needed, size.rows), min(max(size.rows, MOST_ADDED_ROWS), allowed)
        misses = {size.rows: draft.mse}
        for factor in ROW_FACTORS:
            if (rows := int(np.clip(size.rows * factor, *span))) not in misses:
                misses[rows] = tuner.draft(draft.theta, brief._replace(rows=rows)).mse
                yield
        return min(misses, key=misses.__getitem__)

    def _rank(self, draft: Draft) -> tuple[float, ...]:
        """A draft's sort key. In a move a sound hit comes first, then any hit, then the nearest sound one."""
        if not self._is_moved:
            return not draft.is_good, draft.loss + MISS_PRICE * (not draft.is_hit)
        is_hit = draft.is_hit and not (self._request.sound and draft.blemish.is_grave)
        return not is_hit, draft.blemish.is_grave, not draft.is_good, draft.mse

    def _new_seed(self) -> int:
        return int(self._rng.integers(2**32))


def _all_but(dials: slice, theta: Floats) -> Bools:
    is_free = np.ones(len(theta), dtype=np.bool_)
    is_free[dials] = False
    return is_free


def _size_rules(request: Request, original: Dataset, rows: int) -> set[SoundnessRule]:
    """The rules of soundness that the user's rows and imbalance break."""
    smallest = request.challenges.class_counts(original.class_counts / original.n_rows, rows).min()
    broken: dict[SoundnessRule, bool] = {"rows": rows < LEAST_ROWS, "classes": smallest < LEAST_PER_CLASS}
    return {rule for rule, is_broken in broken.items() if is_broken}
