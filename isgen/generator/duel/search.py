"""A duel from start to end: find a mixture, land it on the target if there is one, and assess it."""

import math
from collections.abc import Generator, Iterator
from itertools import chain
from statistics import fmean, stdev

import numpy as np

from isgen.errors import IsgenError
from isgen.experiments.folds import FOLDS
from isgen.generator.duel.arena import Arena
from isgen.generator.duel.budget import Budget
from isgen.generator.duel.family import Entrant
from isgen.generator.duel.fit_predict import FitPredict
from isgen.generator.duel.landing import Landing, land, mse_between
from isgen.generator.duel.notes import gap_notes, place_notes
from isgen.generator.duel.referee import Errors, FitError, Referee, working_size
from isgen.generator.duel.starts import aimed_starts, free_starts
from isgen.generator.duel.tuning import find_leader
from isgen.generator.model.size import Size
from isgen.generator.request import Request
from isgen.generator.result import DuelReport, Outcome, Progress
from isgen.generator.search.objective import Objective

SAMPLES, LARGE_SAMPLES = 5, 3
"""How many fresh samples are cross-validated at the end. A large table's errors vary less."""


class Duel:
    """The search for a table that tells two algorithms apart. Follow ``steps``, then take ``outcome``."""

    def __init__(
        self, request: Request, objective: Objective, fit_predicts: tuple[FitPredict, FitPredict]
    ) -> None:
        assert request.favour is not None
        assert request.over is not None
        self._request, self._names = request, (request.favour, request.over)
        self.objective = objective
        rng = np.random.default_rng(request.seed)
        self._arena = Arena(Referee(self._names, fit_predicts), objective.space, request.target, rng)
        self._landing: Landing | None = None
        self._outcome: Outcome | None = None
        self._rounds_planned = 1
        self._run = chain(self._search(), self._conclude())

    def steps(self) -> Iterator[Progress]:
        """Yield the best so far after every evaluation, and after every fold of the assessment."""
        arena = self._arena
        for _ in self._run:
            if arena.leader is not None:
                _, gap, z = arena.leader
                mse = None if arena.target is None else mse_between(z, arena.target)
                share = 1.0 if self._outcome else min(arena.referee.rounds / self._rounds_planned, 0.99)
                yield Progress(arena.evaluations, mse, z, gap, share)

    def outcome(self) -> Outcome:
        """The best recipe and its report. A search that was cut short is first assessed."""
        if self._arena.leader is None:
            next(self.steps(), None)
        if self._outcome is None or self._outcome.evaluations < self._arena.evaluations:
            for _ in self._conclude():
                pass
        assert self._outcome is not None
        return self._outcome

    def _search(self) -> Iterator[None]:
        request, arena = self._request, self._arena
        if request.target is None:
            starts = free_starts(request, arena.rng)
        else:
            starts = aimed_starts(request, self.objective, arena.rng)
        first = next(starts)
        budget = Budget.of(request, first.size)
        self._rounds_planned = budget.bouts + FOLDS * _samples(first.size)
        yield from find_leader(arena, chain([first], starts), budget)
        if request.target is not None:
            self._landing = yield from land(arena, request.target, budget)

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
        notes = (*gap_notes(self._request, report), *place_notes(self._request, report, self._landing))
        self._outcome = Outcome(recipe, report, self._arena.evaluations, notes)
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
