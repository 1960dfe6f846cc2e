"""A look-alike from start to end: check the request, fit the mixture, then match the original or move."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from isgen.arrays import Bools, Floats, Point
from isgen.data import Dataset
from isgen.errors import InputError
from isgen.generator import settings
from isgen.generator.lookalike.family import MOVING_KNOBS, SHARE_KNOBS, Family
from isgen.generator.lookalike.fitting import FEW_VALUES, Coded, estimate
from isgen.generator.lookalike.tuning import (
    MOST_COPIED,
    NEAR_LOSS,
    Brief,
    Copies,
    Draft,
    Drafter,
    Tuner,
    TuningEffort,
    Unlike,
    Unsound,
)
from isgen.generator.model.challenges import NO_CHALLENGES, falling_shares
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.table import features_of
from isgen.generator.planning import is_hopeless
from isgen.generator.quality import LEAST_ATTRIBUTES, LEAST_PER_CLASS, LEAST_ROWS, SoundnessRule, judge
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Outcome, Progress
from isgen.generator.search import HOPELESS, Objective, Search
from isgen.generator.settings import DEFAULT_LABELS, MAX_CELLS, MAX_ROWS
from isgen.space import Space
from isgen.text import counted
from isgen.validation import parsed

MATCHING, MOVING = (
    TuningEffort(step=0.2, cost=4.0, patience=250),
    TuningEffort(step=0.45, cost=3.0, patience=120),
)
ROW_FACTORS = (1 / 12, 1 / 6, 1 / 3, 1 / 2, 2, 4, 8)
MOST_ADDED_ROWS = 4000
MISS_PRICE = 0.004
"""What it is worth, in loss, that a look-alike lies right on its original."""


class LookalikeSearch(Search):
    """Its objective becomes the original's position, unless the table is moved, resized or challenged."""

    def __init__(self, request: Request, space: Space, original: Dataset) -> None:
        check_request(request, original)
        super().__init__(request, space)
        self._original, self._rows = original, self.settings.rows or original.n_rows
        self._copies = Copies(original, self.settings.sound)
        self._tuner: Tuner | None = None
        if is_hopeless(request, space):
            self.warning, self.budget.max_evaluations = HOPELESS, self.settings.max_evals or 1

    def varied(self, recipe: Recipe) -> Recipe:
        recipe = replace(recipe, redrawn={})
        return self._copies.avoided(recipe, recipe.draws())[0]

    @cached_property
    def _home(self) -> Point:
        return self.objective.space.position(features_of(self._original))

    def _has_table(self) -> bool:
        return self._tuner is not None and self._tuner.best is not None

    def _progress(self) -> Progress:
        if self._tuner is None or (best := self._tuner.best) is None:
            return Progress(0, None, self._home)
        return Progress(self.budget.evaluations, best.mse, self.objective.space.position(best.features))

    def _outcome(self) -> Outcome:
        assert self._tuner is not None
        request, best, notes = self.request, self._tuner.best, []
        assert best is not None
        recipe = best.recipe
        if not len(self.objective.goal):
            brief = Brief(self.objective, Unsound(frozenset()), self._rows, recipe.seed, request.challenges)
            recipe = self._tuner.drafter.recipe(best.theta, brief)[0]
        elif best.mse >= REACHED_MSE and request.place:
            notes = [self._miss_note(self.objective.space.position(best.features), best.mse)]
        elif best.mse >= REACHED_MSE:
            distance = math.sqrt(2 * best.mse)
            notes = [f"It lies {distance:.2f} from {request.original}. Another seed may come nearer."]
        return Outcome(recipe, None, (*notes, *_departures(request, self._original, recipe, self._copies)))

    def _search(self) -> Iterator[None]:
        request, original, rng = self.request, self._original, self.rng
        coded = Coded.of(original, rng)
        fit = yield from estimate(coded, original.y, request.settings.components, rng)
        if request.settings.missing_share is not None:
            fit = replace(fit, missing=None)
        family = Family(original, coded, fit, has_strays=request.settings.components is None)
        self._tuner = Tuner(Drafter(family, self._copies, self.budget), self._rank, rng)
        yield from (self._move if self.request.place else self._match)(
            self._tuner, np.zeros(family.n_parameters)
        )

    def _match(self, tuner: Tuner, theta: Floats) -> Iterator[None]:
        """Tune the mixture to the original, at its size and without the challenges, which are added later."""
        original, objective = self._original, Objective.at(self._home, self.objective.space)
        if self._rows == original.n_rows and self.request.challenges == NO_CHALLENGES:
            self.objective = objective
        critic, rows = Unlike(original), min(original.n_rows, MAX_ROWS)
        while (cost := MATCHING.cost - self.budget.cost) >= 0:
            brief = Brief(objective, critic, rows, self._new_seed(), NO_CHALLENGES)
            draft = yield from tuner.tune(
                theta, _all_but(MOVING_KNOBS, theta), brief, MATCHING._replace(cost=cost)
            )
            if draft.is_good:
                return
            theta = draft.theta / 2

    def _move(self, tuner: Tuner, theta: Floats) -> Iterator[None]:
        """Tune towards the aim, changing first the mixture, then the class shares too, then the rows too."""
        request, is_free = self.request, _all_but(SHARE_KNOBS, theta)
        excused = judge(self._original).broken | _size_rules(request, self._original, self._rows)
        critic = Unsound(frozenset() if request.settings.sound else excused)
        brief = Brief(self.objective, critic, self._rows, self._new_seed(), request.challenges)
        draft = yield from tuner.tune(theta, is_free, brief, MOVING)
        if not draft.is_good and request.settings.fixed_imbalance is None:
            is_free[SHARE_KNOBS] = True
            draft = yield from tuner.tune(draft.theta, is_free, brief, MOVING)
        if not draft.is_good and request.settings.rows is None:
            brief = brief._replace(rows=(yield from self._nearest_rows(tuner, draft, brief)))
            draft = yield from tuner.tune(draft.theta, is_free, brief, MOVING)
        if not draft.is_good and draft.loss < NEAR_LOSS:
            redrawn, gently = brief._replace(seed=self._new_seed()), MOVING._replace(step=MATCHING.step)
            draft = yield from tuner.tune(draft.theta, is_free, redrawn, gently)
        if not (draft.is_hit or request.settings.sound) and draft.penalty.loss:
            unconstrained = brief._replace(critic=replace(critic, steers=False))
            yield from tuner.tune(draft.theta, is_free, unconstrained, MOVING)

    def _nearest_rows(self, tuner: Tuner, draft: Draft, brief: Brief) -> Generator[None, None, int]:
        """The number of rows at which the same mixture comes nearest to the target."""
        size = draft.recipe.size
        rarest = falling_shares(self.request.settings.imbalance or 1, size.classes)[-1]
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
        if not self.request.place:
            return not draft.is_good, draft.loss + MISS_PRICE * (not draft.is_hit)
        is_hit = draft.is_hit and not (self.request.settings.sound and draft.penalty.is_grave)
        return not is_hit, draft.penalty.is_grave, not draft.is_good, draft.mse

    def _new_seed(self) -> int:
        return int(self.rng.integers(2**32))


def _all_but(knobs: slice, theta: Floats) -> Bools:
    is_free = np.ones(len(theta), dtype=np.bool_)
    is_free[knobs] = False
    return is_free


def _size_rules(request: Request, original: Dataset, rows: int) -> set[SoundnessRule]:
    """The rules of soundness that the user's rows and imbalance break."""
    smallest = request.challenges.class_counts(original.class_counts / original.n_rows, rows).min()
    broken: dict[SoundnessRule, bool] = {"rows": rows < LEAST_ROWS, "classes": smallest < LEAST_PER_CLASS}
    return {rule for rule, is_broken in broken.items() if is_broken}


def _departures(request: Request, original: Dataset, recipe: Recipe, copies: Copies) -> list[str]:
    """Where the look-alike had to depart from its original."""
    notes, changes = [], []
    if request.settings.rows is None and recipe.rows != original.n_rows:
        changes.append(f"{recipe.rows:,} rows, where {request.original} has {original.n_rows:,}")
    shares, own_shares = recipe.model.class_shares, original.class_counts / original.n_rows
    if request.settings.fixed_imbalance is None and np.abs(shares - own_shares).max() * recipe.rows >= 1:
        largest = own_shares.argmax()
        changes.append(
            f"other class shares: {shares[largest]:.0%} of {original.classes[largest]!r}, "
            f"instead of {own_shares[largest]:.0%}"
        )
    if changes:
        notes.append(f"To come near the target it has {', and '.join(changes)}.")
    if (copied := copies.share_in(recipe.draw(recipe.draws()))) > MOST_COPIED:
        notes.append(
            f"Of its rows, {copied:.0%} also occur in {request.original}, whose attributes leave little room "
            "for other ones."
        )
    return notes


def check_request(request: Request, original: Dataset) -> None:
    labels = original.label_counts[original.label_counts > 0]
    own = {
        "classes": original.n_classes,
        "continuous": original.n_attributes - len(labels),
        "categorical": len(labels),
    }
    for name, count in own.items():
        if (given := getattr(request.settings, name)) not in (None, count):
            what = name if name == "classes" else f"{name} attributes"
            raise InputError(
                f"A look-alike has the columns and classes of the table that it matches: the number of "
                f"{what} is {count} in {request.original}, not {given}. Leave it out."
            )
    fewest, most = request.settings.labels
    if request.settings.labels != DEFAULT_LABELS and ((labels < fewest) | (labels > most)).any():
        raise InputError(
            f"A look-alike has the labels of the table that it matches: {request.original} has "
            f"{labels.min()} to {labels.max()}, not {fewest} to {most}. Leave labels out."
        )
    if request.settings.components is not None and request.settings.components < original.n_classes:
        raise InputError(
            f"The {original.n_classes} classes of {request.original} need at least as many components, "
            f"not {request.settings.components}."
        )
    _check_limits(request, original)
    if request.settings.sound:
        _check_soundness(request, original)


def _check_limits(request: Request, original: Dataset) -> None:
    rows, fewest, most = request.settings.rows or original.n_rows, settings.FEWEST_ROWS, settings.MAX_ROWS
    if not fewest <= rows <= most:
        raise InputError(
            f"{request.original} has {counted(rows, 'row')}, and a look-alike can have {fewest} to {most:,}. "
            "Fix its rows."
        )
    parsed(settings.Classes, original.n_classes)
    distinct = np.array([len(np.unique(column[~np.isnan(column)])) for column in original.values.T])
    is_continuous = (original.label_counts == 0) & (distinct > FEW_VALUES)
    labels = int(distinct[~is_continuous].max(initial=2))
    settings.check_rows(
        rows, original.n_attributes + (request.settings.irrelevant or 0), original.n_classes, labels
    )
    settings.check_challenges(request.challenges, rows, original.n_classes, bool(is_continuous.any()))


def _check_soundness(request: Request, original: Dataset) -> None:
    rows, attributes = (
        request.settings.rows or original.n_rows,
        original.n_attributes + (request.settings.irrelevant or 0),
    )
    smallest = request.challenges.class_counts(original.class_counts / original.n_rows, rows).min()
    needs = {
        f"{LEAST_ATTRIBUTES} attributes, not {attributes}": attributes < LEAST_ATTRIBUTES,
        f"{LEAST_ROWS} rows, not {rows}": rows < LEAST_ROWS,
        f"{LEAST_PER_CLASS} rows in each class, not {smallest}": smallest < LEAST_PER_CLASS,
    }
    for need, is_unmet in needs.items():
        if is_unmet:
            raise InputError(
                f"Only a sound table will do, but a look-alike of {request.original} would need {need}."
            )
