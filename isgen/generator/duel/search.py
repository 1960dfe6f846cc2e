"""A duel from start to end: find a mixture, land it on the target if there is one, and assess it."""

import math
from collections.abc import Generator, Iterator
from itertools import chain
from statistics import fmean, stdev

from isgen.errors import IsgenError
from isgen.experiments.folds import FOLDS
from isgen.generator.duel.scoring import (
    Arena,
    Errors,
    FitError,
    FitPredict,
    Referee,
    fit_predict_named,
    working_size,
)
from isgen.generator.duel.starts import Entrant, aimed_starts, free_starts
from isgen.generator.duel.tuning import Landing, Stages, find_leader, land, mse_between
from isgen.generator.model.mixture import Size
from isgen.generator.planning import is_hopeless
from isgen.generator.request import Duel, Request
from isgen.generator.result import DuelReport, Outcome, Progress
from isgen.generator.search import HOPELESS, Search
from isgen.space import Space

SAMPLES, LARGE_SAMPLES = 5, 3
"""How many fresh samples are cross-validated at the end. A large table's errors vary less."""


class DuelSearch(Search):
    """Seeks a table that tells two algorithms apart. Its closing assessment is outside the budget."""

    def __init__(
        self, request: Request, space: Space, contestants: tuple[FitPredict, FitPredict] | None
    ) -> None:
        super().__init__(request, space)
        assert isinstance(request.aim, Duel)
        self._names = favour, over = request.aim.favour, request.aim.over
        referee = Referee(self._names, contestants or (fit_predict_named(favour), fit_predict_named(over)))
        self._arena = Arena(referee, self.objective.space, request.target, self.rng, self.budget)
        self.warning = HOPELESS if is_hopeless(request, space) else None
        self._landing: Landing | None = None
        self._assessed: Outcome | None = None
        self._assessed_at = 0
        self._rounds_planned = 1

    def _search(self) -> Iterator[None]:
        arena, target = self._arena, self.request.target
        if target is None:
            starts = free_starts(self.settings, self.rng)
        else:
            starts = aimed_starts(self.settings, self.objective, self.rng)
        first = next(starts)
        stages = Stages.of(self.request, first.size)
        self._rounds_planned = stages.bouts + FOLDS * _samples(first.size)
        yield from find_leader(arena, chain([first], starts), stages)
        if target is not None:
            self._landing = yield from land(arena, target, stages)

    def _is_over(self) -> bool:
        """The stages share the budget out among themselves."""
        return False

    def _progress(self) -> Progress | None:
        arena = self._arena
        if arena.leader is None:
            return None
        _, gap, z = arena.leader
        mse = None if arena.target is None else mse_between(z, arena.target)
        share = 1.0 if self._assessed else min(arena.referee.rounds / self._rounds_planned, 0.99)
        return Progress(self.budget.evaluations, mse, z, gap, share)

    def _outcome(self) -> Outcome:
        """A search that was cut short is first assessed."""
        if self._assessed is None or self._assessed_at < self.budget.evaluations:
            for _ in self._conclude():
                pass
        assert self._assessed is not None
        return self._assessed

    def _conclude(self) -> Iterator[None]:
        if self._arena.leader is None:
            raise self._arena.failure or IsgenError("The search ended before it had tried any dataset.")
        entrant = self._arena.leader.entrant
        assessed = yield from self._assess(entrant, _samples(entrant.size))
        report = self._report(list(assessed.values()))
        self._arena.leader = self._arena.leader._replace(gap=report.gap)
        # Where no target decides, the table is a typical sample: neither a lucky nor an unlucky one.
        typical = min(assessed, key=lambda seed: abs(assessed[seed].gap - report.gap))
        recipe = entrant.recipe(self._landing.seed if self._landing else typical)
        notes = (*_gap_notes(self.request, report), *_place_notes(self.request, report, self._landing))
        self._assessed, self._assessed_at = Outcome(recipe, report, notes), self.budget.evaluations
        yield

    def _assess(self, entrant: Entrant, count: int) -> Generator[None, None, dict[int, Errors]]:
        """Both errors by each fresh sample's seed. A sample on which a fit raises counts for neither side."""
        arena, assessed, failures = self._arena, dict[int, Errors](), 0
        while len(assessed) < count:
            seed = arena.new_seed()
            try:
                table = entrant.recipe(seed).rebuild()
                assessed[seed] = yield from arena.referee.cross_validate(table, arena.new_seed())
            except FitError:
                failures += 1
                if failures > 2 * count:
                    raise
        return assessed

    def _report(self, errors: list[Errors]) -> DuelReport:
        favoured, rival = (fmean(side) for side in zip(*errors, strict=True))
        standard_error = stdev(pair.gap for pair in errors) / math.sqrt(len(errors))
        return DuelReport(*self._names, favoured, rival, rival - favoured, standard_error, len(errors))


def _samples(size: Size) -> int:
    return SAMPLES if working_size(size) == size else LARGE_SAMPLES


def _gap_notes(request: Request, report: DuelReport) -> list[str]:
    if report.is_real:
        return []
    found = (
        f"No real gap was found: on fresh samples, the error of {report.favour} is "
        f"{report.favoured_error:.3f} and that of {report.over} is {report.rival_error:.3f} "
        f"(a gap of {report.gap:.3f} ± {report.standard_error:.3f})."
    )
    return [f"{found} {_gap_remedy(request)}"]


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
