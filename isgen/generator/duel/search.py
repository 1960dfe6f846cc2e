"""A duel from start to end: find a model, land it on the target if there is one, assess and explain it."""

import math
from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from statistics import stdev
from typing import NamedTuple

from isgen.errors import IsgenError
from isgen.evaluation.folds import FOLDS
from isgen.generator.duel.ablation import EXPLAINS, WITHOUT, explain
from isgen.generator.duel.scoring import Errors, FitError, FitPredict, Fitter, ModelScorer, fit_predict_named
from isgen.generator.duel.starts import Candidate, aimed_starts, free_starts
from isgen.generator.duel.tuning import Landing, Stages, find_leader, land, mse_between
from isgen.generator.model.duel_report import SMALLEST_GAP, DuelReport
from isgen.generator.model.recipe import Recipe
from isgen.generator.planning import is_hopeless
from isgen.generator.quality import judge
from isgen.generator.request import Duel, Request
from isgen.generator.result import Outcome, Progress
from isgen.generator.search import HOPELESS, Search
from isgen.learners.registry import TUNED_VERSIONS
from isgen.space import Space

SAMPLES, ABLATION_SAMPLES, ASSESSED_ROWS = 5, 3, 2000
"""The fresh samples that the algorithms are trained on at the end, and the further rows that test them."""
TRIED_TABLES, TYPICAL_WITHIN = 3, 0.25
"""A sample is delivered once its own gap is within this share of the model's."""
CLOSING_ROUNDS = SAMPLES + 7 * ABLATION_SAMPLES + FOLDS
MATCHES = 0.015
"""A baseline that trails the winner by less than this matches it."""


class Hypothesis(NamedTuple):
    """A narrower search, for a gap that goes with one ingredient."""

    ingredient: str
    starts: Iterator[Candidate]
    stages: Stages


class DuelSearch(Search):
    """Seeks a table on which one algorithm beats others. Its closing assessment is outside the budget."""

    def __init__(
        self,
        request: Request,
        space: Space,
        predictors: Mapping[str, FitPredict],
        hypothesis: Hypothesis | None = None,
    ) -> None:
        super().__init__(request, space)
        assert isinstance(request.aim, Duel)
        fitter = Fitter([request.aim.favour], request.aim.over, predictors)
        self._hypothesis = hypothesis
        self._scorer = ModelScorer(
            fitter,
            self.objective.space,
            request.target,
            self.rng,
            self.budget,
            hypothesis.ingredient if hypothesis else None,
        )
        self.warning = HOPELESS if is_hopeless(request, space) else None
        self._landing: Landing | None = None
        self._assessed: Outcome | None = None
        self._assessed_at = 0
        self._rounds_planned = 1

    def _search(self) -> Iterator[None]:
        scorer, target = self._scorer, self.request.target
        if self._hypothesis:
            starts = self._hypothesis.starts
        elif target is None:
            starts = free_starts(self.settings, self.rng)
        else:
            starts = aimed_starts(self.settings, self.objective, self.rng)
        first = next(starts)
        stages = (
            self._hypothesis.stages if self._hypothesis else Stages.of(self.request, first.size, scorer.space)
        )
        self._rounds_planned = stages.bouts * (2 if self._hypothesis else 1) + CLOSING_ROUNDS
        yield from find_leader(scorer, chain([first], starts), stages)
        if target is not None:
            self._landing = yield from land(scorer, target, stages)

    def _is_over(self) -> bool:
        """The stages share the budget out among themselves."""
        return False

    def _progress(self) -> Progress | None:
        scorer = self._scorer
        if scorer.leader is None:
            return None
        _, gap, z = scorer.leader
        mse = None if scorer.target is None else mse_between(z, scorer.target)
        share = 1.0 if self._assessed else min(scorer.fitter.rounds / self._rounds_planned, 0.99)
        return Progress(self.budget.evaluations, mse, z, gap, share)

    def _outcome(self) -> Outcome:
        """A search that was cut short is first assessed."""
        if self._assessed is None or self._assessed_at < self.budget.evaluations:
            for _ in self._conclude():
                pass
        assert self._assessed is not None
        return self._assessed

    def _conclude(self) -> Iterator[None]:
        if self._scorer.leader is None:
            raise self._scorer.failure or IsgenError("The search ended before it had tried any dataset.")
        candidate = self._scorer.leader.candidate
        assessed = yield from self._assess(candidate)
        errors = Errors.mean(list(assessed.values()))
        report = _report(errors, list(assessed.values()))
        self._scorer.leader = self._scorer.leader._replace(gap=report.gap)
        recipe = self._landing.recipe if self._landing else candidate.recipe(next(iter(assessed)))
        if report.is_real:
            report = yield from self._explained(candidate, report, list(assessed)[:ABLATION_SAMPLES])
        if report.is_real and (self._hypothesis is None or report.cause == self._hypothesis.ingredient):
            candidates = [recipe] if self._landing else list(map(candidate.recipe, assessed))
            recipe, table_gap = yield from self._typical(candidates, report.gap)
            report = replace(report, table_gap=table_gap)
        notes = (
            *_gap_notes(self.request, report, errors),
            *_place_notes(self.request, report, self._landing),
        )
        self._assessed, self._assessed_at = Outcome(recipe, report, notes), self.budget.evaluations
        yield

    def _assess(self, candidate: Candidate) -> Generator[None, None, dict[int, Errors]]:
        """The errors by each fresh sample's seed. A sample on which a fit raises counts for neither side."""
        fitter, assessed, failures = self._scorer.fitter, dict[int, Errors](), 0
        tuned = {TUNED_VERSIONS[name] for name in fitter.rivals if name in TUNED_VERSIONS}
        tuned -= {*fitter.favoured, *fitter.rivals}
        beside = fitter.baselines | {name: fit_predict_named(name) for name in sorted(tuned)}
        while len(assessed) < SAMPLES:
            seed = self._scorer.new_seed()
            try:
                assessed[seed] = fitter.bout(candidate, seed, beside, ASSESSED_ROWS)
            except FitError:
                if (failures := failures + 1) > 2 * SAMPLES:
                    raise
            yield
        return assessed

    def _explained(
        self, candidate: Candidate, report: DuelReport, seeds: list[int]
    ) -> Generator[None, None, DuelReport]:
        without: dict[str, float] = {}
        words, ingredient = {}, self._scorer.ingredient
        for key in sorted(WITHOUT, key=lambda each: each != ingredient):
            if without.get(ingredient or "", 0) > (1 - EXPLAINS) * report.gap:
                break  # The table was sought for that cause alone.
            if (ablation := WITHOUT[key](candidate)) is None:
                continue
            with suppress(FitError):
                bouts = []
                for seed in seeds:
                    bouts.append(self._scorer.fitter.bout(ablation.candidate, seed, {}, ASSESSED_ROWS))
                    yield
                without[key], words[key] = Errors.mean(bouts).gap, ablation.words
        cause, sentence = explain(report.gap, without, words)
        return replace(report, without=without, cause=cause, explanation=sentence)

    def _typical(
        self, candidates: list[Recipe], gap: float
    ) -> Generator[None, None, tuple[Recipe, float | None]]:
        """A sound sample whose own gap is like the model's, so that it is neither lucky nor unlucky."""
        gaps: dict[Recipe, float] = {}
        sound = [each for each in candidates if judge(each.rebuild()).quality.sound] or candidates
        for recipe in sound[:TRIED_TABLES]:
            with suppress(FitError):
                errors = yield from self._scorer.fitter.cross_validate(
                    recipe.rebuild(), self._scorer.new_seed()
                )
                gaps[recipe] = errors.gap
                if errors.gap >= SMALLEST_GAP and abs(errors.gap - gap) <= TYPICAL_WITHIN * gap:
                    return recipe, errors.gap
        nearest = min(gaps, key=lambda recipe: abs(gaps[recipe] - gap), default=sound[0])
        return nearest, gaps.get(nearest)


def _report(errors: Errors, samples: list[Errors]) -> DuelReport:
    winner, loser, others = errors.winner, errors.loser, dict(errors.by_name)
    standard_error = stdev(each.by_name[loser] - each.by_name[winner] for each in samples) / math.sqrt(
        len(samples)
    )
    pair = others.pop(winner), others.pop(loser)
    return DuelReport(winner, loser, *pair, errors.gap, standard_error, len(samples), others=others)


def _gap_notes(request: Request, report: DuelReport, errors: Errors) -> list[str]:
    if not report.is_real:
        found = (
            f"No real gap was found: on fresh samples, the error of {report.favour} is "
            f"{report.favoured_error:.3f} and that of {report.over} is {report.rival_error:.3f} "
            f"(a gap of {report.gap:.3f} ± {report.standard_error:.3f})."
        )
        return [f"{found} {_gap_remedy(request)}"]
    notes = [
        f"This gap may be a trick: {baseline} does about as well as {report.favour}, or better. The search "
        "found no table with as clear a gap that it does not solve."
        for baseline, lead in errors.leads.items()
        if lead < MATCHES
    ]
    tuned = TUNED_VERSIONS.get(report.over, "")
    if report.others.get(tuned, math.inf) - report.favoured_error < SMALLEST_GAP:
        notes.append(f"Tuning closes the gap: {tuned} has an error of {report.others[tuned]:.3f}.")
    return notes


def _place_notes(request: Request, report: DuelReport, landing: Landing | None) -> list[str]:
    if request.target is None:
        return []
    if landing is None:
        return ["The search ended before it could bring the table onto the target."]
    if landing.is_reached:
        traded = "The target came before the size of the gap, which may be larger elsewhere on the map."
        return [traded] if report.is_real else []
    missed = f"Not reached: the table lies {math.dist(landing.z, request.target):.2f} from the target."
    if landing.forgone is None:
        return [f"{missed} The search weighed nearness against the gap, and found no nearer table with one."]
    distance, gap = landing.forgone
    return [f"{missed} A table {distance:.2f} from it was turned down, as its gap was only about {gap:.2f}."]


def _gap_remedy(request: Request) -> str:
    if request.target is not None:
        return "Try another target, or none."
    if request.settings.max_evals is not None:
        return "More evaluations may help."
    settings = request.settings
    if any((settings.rows, settings.continuous, settings.categorical, settings.classes, settings.components)):
        return "Try leaving the size automatic."
    return "Another seed may help, but the two may just be too alike."
