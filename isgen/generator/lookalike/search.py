"""A look-alike from start to end: check the request, fit the mixture, then match it, or move it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from isgen._support.arrays import Floats, Point
from isgen._support.text import counted
from isgen._support.validation import parsed
from isgen.data import Dataset, complete, content_hash
from isgen.errors import InputError
from isgen.generator import settings
from isgen.generator.likeness import Hardness, Likeness, compared_columns, compared_errors
from isgen.generator.lookalike.fitting import FEW_VALUES, Coded, estimate
from isgen.generator.lookalike.hardness import HarderSearch
from isgen.generator.lookalike.identifiers import with_neutral_codes
from isgen.generator.lookalike.rule_finding import find_rules
from isgen.generator.lookalike.tuning import (
    MOST_COPIED,
    NEAR_LOSS,
    Candidate,
    Copies,
    ErrorMismatch,
    Specification,
    TableScorer,
    Tuner,
    TuningEffort,
    Unsound,
    stand_in_rows,
)
from isgen.generator.lookalike.variants import N_KNOBS, OVERLAP, FittedModels
from isgen.generator.model.challenges import NO_CHALLENGES
from isgen.generator.model.column_rules import ColumnRule
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.table import features_of
from isgen.generator.planning import is_hopeless
from isgen.generator.quality import LEAST_ATTRIBUTES, LEAST_PER_CLASS, LEAST_ROWS, SoundnessRule, judge
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Generated, Outcome, Progress
from isgen.generator.search import HOPELESS, Objective, Search
from isgen.generator.settings import DEFAULT_LABELS, MAX_ROWS
from isgen.space import Space

MATCHING, MOVING = (
    TuningEffort(step=0.2, cost=4.0, patience=250),
    TuningEffort(step=0.45, cost=3.0, patience=120),
)
MISS_PRICE = 0.004
"""What it is worth, in loss, that a look-alike lies right on its original."""


class LookalikeSearch(Search):
    """Its objective becomes the original's position, unless the table is moved, resized or challenged."""

    def __init__(self, request: Request, space: Space, original: Dataset) -> None:
        check_request(request, original)
        super().__init__(request, space)
        self._original_hash, self._rows = content_hash(original), self.settings.rows or original.n_rows
        self._original, self._notes = with_neutral_codes(original)
        self._copies = Copies(self._original, self.settings.sound)
        self._tuner: Tuner | None = None
        self._harder: HarderSearch | None = None
        self._harder_table: tuple[Floats, int] | None = None
        self._hardness: Hardness | None = None
        if is_hopeless(request, space):
            self.warning, self.budget.max_evaluations = HOPELESS, self.settings.max_evals or 1

    def varied(self, recipe: Recipe) -> Recipe:
        recipe = replace(recipe, redrawn={})
        return self._copies.avoided(recipe, recipe.draws())[0]

    def described(self, made: Generated) -> Generated:
        assert made.recipe.schema
        likeness = Likeness(
            original_hash=self._original_hash,
            columns=compared_columns(self._original, made.dataset),
            rules=made.recipe.schema.rules_in_words,
            errors=compared_errors(self._original, made.dataset),
            hardness=self._hardness if made.request.harder else None,
        )
        return replace(made, likeness=likeness)

    def landings(self) -> Floats:
        """Positions that a move can reach: from small steps of the knobs, and then long ones outwards."""
        for _ in self._fit():
            pass
        assert self._tuner
        scorer, space = self._tuner.scorer, self.objective.space
        specification = Specification(self.objective, None, self._rows, 0, self.request.challenges)
        start = np.zeros(scorer.models.n_parameters)
        whole = scorer.candidate(start, specification)
        specification = specification._replace(
            stand_in_rows=min(stand_in_rows(whole.recipe.size), self._rows)
        )

        def positions(thetas: Floats) -> Floats:
            return np.array(
                [space.position(scorer.candidate(theta, specification).features) for theta in thetas]
            )

        steps = np.pad(np.eye(N_KNOBS), ((0, 0), (0, len(start) - N_KNOBS)))
        near = positions(np.vstack([steps, -steps]) / 2)
        angles = np.linspace(0, 2 * np.pi, 16, endpoint=False)
        outwards = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.pinv(
            near[:N_KNOBS] - near[N_KNOBS:]
        )
        outwards = outwards / np.maximum(np.linalg.norm(outwards, axis=1, keepdims=True), 1e-9) @ steps
        far = positions(np.vstack([length * outwards for length in (1.5, 3.5)]))
        return np.asarray(np.vstack([near, far]) + space.position(whole.features) - positions(start[None]))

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
            theta, seed = self._harder_table or (best.theta, recipe.seed)
            specification = Specification(self.objective, None, self._rows, seed, request.challenges)
            recipe = self._tuner.scorer.recipe(theta, specification)[0]
            if self._hardness and not self._hardness.is_confirmed:
                notes = [f"Not reached. {self._hardness.words} Another seed or a smaller step may help."]
        elif best.mse >= REACHED_MSE and request.place:
            notes = [self._miss_note(self.objective.space.position(best.features), best.mse)]
        elif best.mse >= REACHED_MSE:
            distance = math.sqrt(2 * best.mse)
            notes = [f"It lies {distance:.2f} from {request.original}. Another seed may come nearer."]
        if (copied := self._copies.share_in(recipe.draw(recipe.draws()))) > MOST_COPIED:
            notes.append(
                f"Of its rows, {copied:.0%} also occur in {request.original}, whose attributes leave little "
                "room for other ones."
            )
        return Outcome(recipe, None, (*notes, *self._notes))

    def _fit(self) -> Iterator[None]:
        original, own = self._original, self.settings
        rules: tuple[ColumnRule, ...] = ()
        for rules in find_rules(original if own.missing_share is None else complete(original)):  # noqa: B007 (the last counts)
            yield
        coded = Coded.of(original, rules, self.rng)
        fit = yield from estimate(coded, original.y, own.components, self.rng)
        if own.missing_share is not None:
            fit = replace(fit, missing=None)
        models = FittedModels(original, coded, fit, has_strays=own.components is None)
        self._tuner = Tuner(TableScorer(models, self._copies, self.budget), self._rank, self.rng)

    def _search(self) -> Iterator[None]:
        if rise := self.request.harder:
            self._harder = HarderSearch(self._original, rise, self._overlapping)
            yield from self._harder.set_goal()
        yield from self._fit()
        assert self._tuner
        start = np.zeros(self._tuner.scorer.models.n_parameters)
        yield from (self._move if self.request.place else self._match)(self._tuner, start)

    def _conclude(self) -> Iterator[None]:
        if self._harder:
            overlap, seed = yield from self._harder.run(self.rng)
            self._harder_table = self._with_overlap(overlap), seed
            self._hardness = yield from self._harder.confirmed(self._overlapping(overlap, seed))

    def _with_overlap(self, overlap: float) -> Floats:
        assert self._tuner
        assert self._tuner.best
        theta = self._tuner.best.theta.copy()
        theta[OVERLAP] = overlap
        return theta

    def _overlapping(self, overlap: float, seed: int) -> Recipe:
        """The matched model with this overlap, at the original's size and without challenges."""
        assert self._tuner
        specification = Specification(
            self.objective, None, min(self._original.n_rows, MAX_ROWS), seed, NO_CHALLENGES
        )
        return self._tuner.scorer.recipe(self._with_overlap(overlap), specification)[0]

    def _match(self, tuner: Tuner, theta: Floats) -> Iterator[None]:
        """Tune the mixture to the original, at its size and without the challenges, which are added later."""
        original, objective = self._original, Objective.at(self._home, self.objective.space)
        if self._rows == original.n_rows and self.request.challenges == NO_CHALLENGES and not self._harder:
            self.objective = objective
        penalty_of, rows = ErrorMismatch(original), min(original.n_rows, MAX_ROWS)
        while (cost := MATCHING.cost - self.budget.cost) >= 0:
            specification = Specification(objective, penalty_of, rows, self._new_seed(), NO_CHALLENGES)
            candidate = yield from tuner.tune(
                theta, np.arange(len(theta)) != OVERLAP, specification, MATCHING._replace(cost=cost)
            )
            if candidate.is_good:
                return
            theta = candidate.theta / 2

    def _move(self, tuner: Tuner, theta: Floats) -> Iterator[None]:
        """Tune towards the aim, with the rows, the class shares and the columns' distributions fixed."""
        request, is_free = self.request, np.ones(len(theta), dtype=np.bool_)
        excused = judge(self._original).broken | _size_rules(request, self._original, self._rows)
        penalty_of = Unsound(frozenset() if request.settings.sound else excused)
        specification = Specification(
            self.objective, penalty_of, self._rows, self._new_seed(), request.challenges
        )
        candidate = yield from tuner.tune(theta, is_free, specification, MOVING)
        if not candidate.is_good and candidate.loss < NEAR_LOSS:
            redrawn, gently = (
                specification._replace(seed=self._new_seed()),
                MOVING._replace(step=MATCHING.step),
            )
            candidate = yield from tuner.tune(candidate.theta, is_free, redrawn, gently)
        if not (candidate.is_hit or request.settings.sound) and candidate.penalty.loss:
            unconstrained = specification._replace(penalty_of=replace(penalty_of, steers=False))
            yield from tuner.tune(candidate.theta, is_free, unconstrained, MOVING)

    def _rank(self, candidate: Candidate) -> tuple[float, ...]:
        """The sort key. In a move a sound hit comes first, then any hit, then the nearest sound one."""
        if not self.request.place:
            return not candidate.is_good, candidate.loss + MISS_PRICE * (not candidate.is_hit)
        is_hit = candidate.is_hit and not (self.request.settings.sound and candidate.penalty.is_grave)
        return not is_hit, candidate.penalty.is_grave, not candidate.is_good, candidate.mse

    def _new_seed(self) -> int:
        return int(self.rng.integers(2**32))


def _size_rules(request: Request, original: Dataset, rows: int) -> set[SoundnessRule]:
    """The rules of soundness that the user's rows and imbalance break."""
    smallest = request.challenges.class_counts(original.class_counts / original.n_rows, rows).min()
    broken: dict[SoundnessRule, bool] = {"rows": rows < LEAST_ROWS, "classes": smallest < LEAST_PER_CLASS}
    return {rule for rule, is_broken in broken.items() if is_broken}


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
