"""The different kinds of table on which a classifier loses, or wins, each for its own cause."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, islice

import numpy as np

from isgen.errors import InputError
from isgen.generator.duel.ablation import WITHOUT
from isgen.generator.duel.scoring import (
    DuelScore,
    FitError,
    FitPredict,
    Fitter,
    ModelScorer,
    UnresponsiveError,
)
from isgen.generator.duel.search import DuelSearch, Hypothesis
from isgen.generator.duel.starts import Candidate, starts_with, usual_rows
from isgen.generator.duel.tuning import Stages
from isgen.generator.model.duel_report import CAUSES, SMALLEST_GAP, Finding
from isgen.generator.request import Duel, Request
from isgen.generator.result import Generated
from isgen.generator.search import Budget
from isgen.generator.settings import GeneratorSettings
from isgen.space import PAPER_SPACE

SCREENED, KEPT = 8, 3
"""For each ingredient, the models that are tried at first, and those that go on to its own duel."""
PROMISING, WORTH_TUNING = 0.015, 0.045
"""The merit from which an ingredient gets its duel, and the gap from which that goes on past screening."""
STAGES = Stages(screening=KEPT + 6, rescoring=8, tuning=16, final=4)
SCREENING_SHARE = 0.2
"""Of the progress that is shown."""
Report = Callable[[float, str], None]
"""Takes the share that is done, and what is being tried. It may raise to stop the search."""


@dataclass(eq=False)
class WeaknessSearch:
    """Tries every ingredient briefly, and then holds a duel for each of the most promising in turn.

    A table counts only if turning its ingredient off takes away most of the gap, so no two share a cause.
    """

    name: str
    rivals: Sequence[str]
    predictors: Mapping[str, FitPredict]
    settings: GeneratorSettings
    finding: Finding = "weakness"
    version: str | None = None
    notes: list[str] = field(default_factory=list)
    """What went wrong on the way, in sentences."""

    def __post_init__(self) -> None:
        if self.settings.space != PAPER_SPACE.name:
            raise InputError("A search for weaknesses has no target, so it takes no space.")
        Request(self._duel(self.rivals[0]), self.settings)

    def tables(self, count: int, report: Report, known: Container[str] = ()) -> Iterator[Generated]:
        """Yield up to ``count`` tables as they are found, passing over the ``known`` causes."""
        try:
            yield from islice(self._tables(count, report, known), count)
        except UnresponsiveError as error:
            self.notes.append(f"The search stopped early. {error}")

    def _tables(self, count: int, report: Report, known: Container[str]) -> Iterator[Generated]:
        hypotheses, found = self._hypotheses(report, known), 0
        for tried, (winner, hypothesis) in enumerate(hypotheses):
            seed = np.random.default_rng([self.settings.seed or 0, tried]).integers(10**6)
            request = Request(self._duel(winner), replace(self.settings, seed=int(seed)))
            search = DuelSearch(request, PAPER_SPACE, self.predictors, hypothesis)
            made = None
            try:
                for step in search.steps():
                    done = max(
                        (found + (step.share or 0)) / count, (tried + (step.share or 0)) / len(hypotheses)
                    )
                    report(
                        SCREENING_SHARE + (1 - SCREENING_SHARE) * done,
                        f"Looking into: {CAUSES[hypothesis.ingredient]}",
                    )
                    if step.evaluations == hypothesis.stages.screening + 1 and (step.gap or 0) < WORTH_TUNING:
                        break
                else:
                    made = search.result()
            except FitError as error:
                self._note_failure(error, hypothesis.ingredient)
                continue
            except InputError:  # Only a sound table will do, and this one is not.
                continue
            duel = made.duel if made else None
            if (
                made
                and duel
                and duel.cause == hypothesis.ingredient
                and (duel.table_gap or 0) >= SMALLEST_GAP
            ):
                found, duel = found + 1, replace(duel, finding=self.finding, version=self.version)
                yield replace(made, duel=duel, recipe=replace(made.recipe, duel=duel))

    def _hypotheses(self, report: Report, known: Container[str]) -> list[tuple[str, Hypothesis]]:
        """The promising ingredients, the best first, each with the algorithm that won on it."""
        rng = np.random.default_rng(self.settings.seed)
        winners, losers = (self.rivals, [self.name])[:: -1 if self.finding == "strength" else 1]
        fitter, rows = Fitter(winners, losers, self.predictors), usual_rows(rng)
        hypotheses: list[tuple[DuelScore, Hypothesis]] = []
        failures: dict[str, FitError] = {}
        has_run = False
        for done, ingredient in enumerate(each for each in CAUSES if each not in known):
            scorer = ModelScorer(fitter, PAPER_SPACE, None, rng, Budget(), ingredient)
            starts = starts_with(ingredient, self.settings, rows, rng)
            scored: list[tuple[DuelScore, Candidate]] = []
            for candidate in filter(WITHOUT[ingredient], islice(starts, SCREENED)):
                report(SCREENING_SHARE * done / len(CAUSES), f"Trying: {CAUSES[ingredient]}")
                scored.append((scorer.score(candidate, scorer.new_seed()), candidate))
            scored.sort(key=lambda each: -each[0].merit)
            has_run |= any(score.is_usable for score, _ in scored)
            if scorer.failure and not scored[0][0].is_usable:
                failures[ingredient] = scorer.failure
            if scored and scored[0][0].merit >= PROMISING:
                best = [candidate for _, candidate in scored[:KEPT]]
                hypotheses.append((scored[0][0], Hypothesis(ingredient, chain(best, starts), self._stages())))
        if failures and not has_run:
            raise next(iter(failures.values()))
        for ingredient, failure in failures.items():
            self._note_failure(failure, ingredient)
        return [
            (score.winner, hypothesis)
            for score, hypothesis in sorted(hypotheses, key=lambda each: -each[0].merit)
        ]

    def _stages(self) -> Stages:
        most = self.settings.max_evals
        return STAGES if most is None else STAGES.scaled(most / sum(STAGES), least_screening=KEPT)

    def _duel(self, winner: str) -> Duel:
        return (
            Duel(self.name, tuple(self.rivals)) if self.finding == "strength" else Duel(winner, (self.name,))
        )

    def _note_failure(self, error: FitError, ingredient: str) -> None:
        self.notes.append(f"{CAUSES[ingredient]} could not be tried. {error}")
