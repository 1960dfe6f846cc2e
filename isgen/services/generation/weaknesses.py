"""Finding a classifier's weaknesses or strengths, at once or as a job, and keeping their tables."""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple, Self

import numpy as np
import pandas as pd
from pydantic import Field
from sqlalchemy import Connection

from isgen._support.text import counted, file_stem
from isgen._support.validation import Whole
from isgen.data.corpus import catalogue
from isgen.errors import InputError
from isgen.evaluation.setups import Setup
from isgen.generator import DuelReport, Generated, GeneratorSettings
from isgen.generator.duel import SandboxedFitPredict
from isgen.generator.duel.weaknesses import Report, WeaknessSearch
from isgen.generator.model.duel_report import CAUSES, Finding
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.experiments.results import Results
from isgen.services.generation.keeping import keep_once, keeper
from isgen.services.jobs.attempt import Attempt, StoppedError
from isgen.services.jobs.kinds import JobKind, Payload, Priority
from isgen.services.jobs.queue import Jobs
from isgen.space.ranks import gap_of
from isgen.store import Database
from isgen.store.datasets import dataset_queries
from isgen.store.jobs import claims, jobs
from isgen.store.jobs.claims import Keep
from isgen.store.records import DatasetRecord, JobRecord, Json

TRAITS_FILE = Path(__file__).with_name("traits.json")
"""The names of the corpus's tables by the key of a cause. ``python -m tools.list_traits`` rebuilds it."""
NAMED, FEWEST_SOURCES = 3, 3


class RealEvidence(NamedTuple):
    datasets: tuple[str, ...]
    """Those of the corpus that share the trait, with the largest gap first where that is known."""
    confirms: bool | None
    """Whether the duel's loser clearly loses there too. None for lack of runs."""
    words: str


@cache
def _traits() -> dict[str, list[str]]:
    return dict(json.loads(TRAITS_FILE.read_bytes()))


def real_evidence(duel: DuelReport, datasets: Datasets, results: Results) -> RealEvidence:
    sharing = _traits()[duel.cause or ""]
    gaps = _corpus_gaps(duel, datasets, results)
    theirs = gaps[gaps.index.isin(sharing)].sort_values("gap", ascending=False)
    names = tuple(dict.fromkeys((*theirs.index, *sharing)))
    examples = ", ".join(list(theirs.drop_duplicates("source").index if len(theirs) else names)[:NAMED])
    have = counted(len(names), "real dataset has", "real datasets have")
    shared = f"{have} this trait, such as {examples}."
    if theirs.source.nunique() < FEWEST_SOURCES:
        return RealEvidence(names, None, f"{shared} {duel.over} and {duel.favour} have not both run on them.")
    there, elsewhere = (
        gap_of(each.groupby("source").gap.mean().to_numpy()) for each in (theirs, gaps.drop(theirs.index))
    )
    verdict = f"{duel.over} {'loses there too' if there.low > 0 else 'does not clearly lose there'}"
    lost = np.count_nonzero(theirs.gap > 0)
    figures = (
        f"it errs more than {duel.favour} on {lost} of {len(theirs)}, and the mean gap is {there.mean:z.3f}"
    )
    others = "" if np.isnan(elsewhere.mean) else f", against {elsewhere.mean:z.3f} on the other real datasets"
    return RealEvidence(names, there.low > 0, f"{shared} {verdict}: {figures}{others}.")


def _corpus_gaps(duel: DuelReport, datasets: Datasets, results: Results) -> pd.DataFrame:
    """By name, the source of each table without a flaw, and the loser's error less the winner's."""
    table, points = results.table("error", (duel.favour, duel.over)), datasets.points()
    gaps = dict(zip(table.dataset_ids.tolist(), np.diff(table.errors)[:, 0], strict=True))
    sources = {entry.name: entry.source for entry in catalogue() if not entry.flaw}
    rows = {
        name: (sources[name], gaps.get(did, np.nan))
        for did, name, origin in zip(points.ids.tolist(), points.names, points.origins, strict=True)
        if origin == "corpus" and name in sources
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["source", "gap"]).dropna()


USUAL_COUNT, LISTED_ENDED = 5, 3
USUAL_RIVALS = (("LightGBM", "HistGB"), ("LogReg", "LDA"), ("RBF_SVM", "KNN"))
"""Boosted trees, a linear model and a kernel. The second of each stands in where the first cannot."""


class WeaknessRequest(Payload):
    """What is asked: whose weaknesses or strengths, against whom, and how many."""

    name: str
    rivals: tuple[str, ...]
    finding: Finding = "weakness"
    count: Annotated[Whole, Field(title="The count", ge=1, le=len(CAUSES))] = USUAL_COUNT
    settings: Json

    def summary(self, found: int) -> str:
        kinds = ("weakness", "weaknesses") if self.finding == "weakness" else ("strength", "strengths")
        against = f"of {self.name} against {', '.join(self.rivals)}"
        if not found:
            return f"Found no {kinds[0]} {against}: no table had a clear gap with a single cause."
        return f"Found {counted(found, *kinds)} {against}."


class Found(NamedTuple):
    """A stored table on which an algorithm loses or wins."""

    record: DatasetRecord
    duel: DuelReport
    real: RealEvidence

    @property
    def title(self) -> str:
        return CAUSES[self.duel.cause or ""]


class WeaknessJob(NamedTuple):
    job: JobRecord
    request: WeaknessRequest
    share: float
    words: str
    """What it is doing or waiting for, or how it ended."""

    @classmethod
    def of(cls, job: JobRecord, waits_for: str | None) -> Self:
        request, progress = WeaknessRequest.from_json(job.payload), job.progress or {}
        found, notes = len(progress.get("causes", ())), progress.get("notes", ())
        if job.active:
            words = waits_for or f"{progress.get('doing', 'Starting')}. {found} found so far."
        elif job.state == "done":
            words = " ".join([request.summary(found), *notes])
        else:
            words = (
                f"{job.error or 'Cancelled.'} {counted(found, 'table was', 'tables were')} found, and kept."
            )
        return cls(job, request, progress.get("share", 0.0), words)


@dataclass(frozen=True)
class Weaknesses:
    database: Database
    datasets: Datasets
    results: Results
    algorithms: Algorithms
    queue: Jobs

    def request(
        self, name: str, rivals: Sequence[str], settings: GeneratorSettings, count: int, *, strengths: bool
    ) -> WeaknessRequest:
        """Check what is asked, and fix the seed. ``name`` is as it is stored."""
        chosen = self.algorithms.listed(rivals) or [
            next(each for each in pair if each != name and self.algorithms.can_run(each))
            for pair in USUAL_RIVALS
        ]
        if name in chosen:
            raise InputError(f"{name} cannot be its own rival.")
        seeded = replace(settings, seed=secrets.randbelow(10**6)) if settings.seed is None else settings
        finding = "strength" if strengths else "weakness"
        asked = {"name": name, "rivals": chosen, "finding": finding, "count": count, "settings": seeded.given}
        return WeaknessRequest.from_json(asked)

    def find(
        self,
        request: WeaknessRequest,
        report: Report,
        on_table: Callable[[int, Generated], None],
        setup: Setup | None = None,
    ) -> list[str]:
        """Search here, storing each table as it is found, and give notes on what went wrong.

        ``setup`` stands in for a classifier that is not stored.
        """
        search = _search(self.algorithms, request, setup)
        for made in search.tables(request.count, report):
            on_table(keep_once(self.database, [_keeper(request, made)])[0], made)
        return search.notes

    def submit(self, name: object, *, strengths: bool) -> int:
        name = self.algorithms.for_workers(name).learner.name
        payload = self.request(name, (), GeneratorSettings(), USUAL_COUNT, strengths=strengths).to_json()
        same = {key: payload[key] for key in ("name", "finding")}
        return self.queue.submit(JobKind.WEAKNESSES, payload, priority=Priority.HIGH, unless_active=same)

    def recent(self) -> list[WeaknessJob]:
        """Newest first."""
        with self.database.read() as connection:
            records = jobs.recent(connection, JobKind.WEAKNESSES, LISTED_ENDED)
        return [WeaknessJob.of(job, self.queue.waits_for(job.id)) for job in reversed(records)]

    def found(self, dataset_ids: Sequence[int]) -> list[Found]:
        """These tables with their evidence, the clearest first."""
        return self._with_evidence([self.datasets.get(each) for each in dataset_ids])

    def of_algorithm(self, name: str) -> list[Found]:
        """The latest table of each cause that was found for the algorithm as it is now."""
        with self.database.read() as connection:
            records = dataset_queries.findings(connection, self.datasets.space)
        latest = {
            (duel.finding, duel.cause): record
            for record in records
            if (duel := _duel_of(record)).subject == name and duel.version == self.algorithms.edition(name)
        }
        return self._with_evidence(list(latest.values()))

    def _with_evidence(self, records: Sequence[DatasetRecord]) -> list[Found]:
        ordered = sorted(records, key=lambda record: -_duel_of(record).weight)
        return [
            Found(record, duel := _duel_of(record), real_evidence(duel, self.datasets, self.results))
            for record in ordered
        ]


def _duel_of(record: DatasetRecord) -> DuelReport:
    assert record.generation
    assert record.generation.duel
    return record.generation.duel


def _search(algorithms: Algorithms, request: WeaknessRequest, setup: Setup | None = None) -> WeaknessSearch:
    predictors = dict(map(algorithms.fit_predict, request.rivals))
    predictors[request.name] = (
        SandboxedFitPredict(setup) if setup else algorithms.fit_predict(request.name)[1]
    )
    version = None if setup else algorithms.edition(request.name)
    settings = GeneratorSettings.of(**request.settings)
    return WeaknessSearch(request.name, request.rivals, predictors, settings, request.finding, version)


def _keeper(request: WeaknessRequest, made: Generated) -> Callable[[Connection], int]:
    assert made.duel
    name = f"{file_stem(request.name)}-{request.finding}-{made.duel.cause}".replace("_rows", "-rows")
    return keeper(made, evaluation=Priority.MEMBERS, name=name)


def run_job(attempt: Attempt) -> Keep:
    """Each table is stored with the progress that names its cause, so a second attempt goes on from there."""
    request, database = WeaknessRequest.from_json(attempt.claim.payload), attempt.database
    with database.read() as connection:
        job = jobs.by_id(connection, attempt.claim.job_id)
    causes: list[str] = list(((job and job.progress) or {}).get("causes", ()))
    search = _search(Algorithms(database), request)

    def report(share: float, doing: str) -> None:
        attempt.report({"causes": causes, "share": share, "doing": doing})

    for made in search.tables(request.count - len(causes), report, known=tuple(causes)):
        assert made.duel
        keep, progress = (
            _keeper(request, made),
            (attempt.progress or {}) | {"causes": [*causes, made.duel.cause]},
        )
        with database.write() as connection:
            if not claims.report(connection, attempt.claim, progress):
                raise StoppedError
            keep(connection)
        causes.append(str(made.duel.cause))
    attempt.progress = {"causes": causes, "share": 1.0, "notes": search.notes}
    return lambda connection: None
