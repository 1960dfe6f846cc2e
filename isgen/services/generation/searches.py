"""What every job that searches for a dataset shares: checking a request, and showing its progress."""

import math
import secrets
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import TypeVar

from isgen._support.arrays import Point
from isgen.data import Dataset
from isgen.errors import InputError
from isgen.generator import DuelReport, Generated, Progress, Request, Search, search_for
from isgen.generator.lookalike.search import check_request
from isgen.generator.running import check_aim_suits, warning_of
from isgen.generator.search import Objective
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.jobs import waiting
from isgen.services.jobs.attempt import Attempt
from isgen.services.spaces.space_records import measurable_space
from isgen.space import PAPER_SPACE
from isgen.store import Database, space_rows
from isgen.store.records import JobRecord, Json

HISTORY_LENGTH = 60
WARNINGS_KEPT = 256

Job = TypeVar("Job", bound="GenerateJob")


@dataclass(frozen=True, kw_only=True)
class GenerateJob(JobRecord):
    """A job that searches for a dataset, with its request and how far it has come."""

    request: Request
    target: Point | None
    history: tuple[Progress, ...]
    """A sample of the search's improvements, oldest first, ending with where it stands."""
    reached: bool = False
    duel: DuelReport | None = None
    warning: str | None = None
    """Says that the target of a queued or running search is out of reach."""
    share: float | None = None
    """How much of a duel is done."""
    waits_for: str | None = None
    """A sentence that says what a queued job waits for."""

    @property
    def best(self) -> Progress | None:
        return self.history[-1] if self.history else None


def generate_job(database: Database, job: JobRecord, request: Request) -> GenerateJob:
    progress = job.progress or {}
    steps = progress.get("history", ())
    return GenerateJob(
        **vars(job),
        request=request,
        target=_target(database, request),
        history=tuple(Progress(count, mse, (z1, z2), gap) for count, mse, z1, z2, gap in steps),
        reached=progress.get("reached", False),
        duel=DuelReport(**progress["duel"]) if progress.get("duel") else None,
        warning=progress.get("warning"),
        share=progress.get("share"),
        waits_for=_waits_for(database, job),
    )


def with_warning(database: Database, job: Job) -> Job:
    """A search that has begun reports its own warning. Until then it is worked out here."""
    if not job.active or job.progress:
        return job
    return replace(job, warning=warning_before(database, job.request))


def warning_before(database: Database, request: Request) -> str | None:
    if request.target is None:
        return None
    with database.read() as connection:
        spaces = space_rows.version(connection)  # A removed space's name may be used again.
    return _cached_warning(database, request, spaces)


@lru_cache(WARNINGS_KEPT)
def _cached_warning(database: Database, request: Request, _spaces: str) -> str | None:
    try:
        return warning_of(request, measurable_space(database, request.settings.space))
    except InputError:  # The space has been removed, which the job will say as it fails.
        return None


def ready_to_queue(database: Database, request: Request, original: Dataset | None) -> Request:
    """Refuse what ``new_search`` would, without its planning, and fix the seed for every attempt."""
    space = measurable_space(database, request.settings.space)
    check_aim_suits(request, space)
    if request.target is None and space.features.has_landmarkers:
        request = request.with_settings(space=PAPER_SPACE.name)  # That is where its progress can be drawn.
    if duel := request.duel:
        favour, *over = (
            Algorithms(database).for_workers(name).learner.name for name in (duel.favour, *duel.over)
        )
        request = replace(request, aim=replace(duel, favour=favour, over=tuple(over)))
    elif request.original is not None:
        if original is None:
            raise InputError(f"A look-alike of {request.original} needs that table itself.")
        check_request(request, original)
    return request.with_settings(seed=secrets.randbelow(10**6)) if request.settings.seed is None else request


def new_search(database: Database, request: Request, original: Dataset | None) -> Search:
    space = measurable_space(database, request.settings.space)
    if not (duel := request.duel):
        return search_for(request, space, original=original)
    sides = [Algorithms(database).fit_predict(name) for name in (duel.favour, *duel.over)]
    favour, *over = (name for name, _ in sides)
    return search_for(
        replace(request, aim=replace(duel, favour=favour, over=tuple(over))), space, dict(sides)
    )


def job_search(attempt: Attempt, request: Request) -> Search:
    return new_search(attempt.database, request, None if request.original is None else attempt.table())


def run_reporting(attempt: Attempt, search: Search) -> tuple[Generated, Json]:
    """The search's result, and the progress that a job shows once it has that."""
    history: list[Progress] = []
    warning = {"warning": search.warning} if search.warning else {}
    if warning:
        attempt.report(warning)
    for progress in search.steps():
        if attempt.report_is_due or not history or _standing(progress) != _standing(history[-1]):
            attempt.report(warning | _record(history, progress) | {"share": progress.share})
    generated = search.result()
    duel = generated.duel
    last = Progress(generated.evaluations, generated.mse, generated.z, duel.gap if duel else None)
    outcome = {"z": generated.z, "reached": generated.reached, "duel": duel and asdict(duel)}
    return generated, outcome | _record(history, last)


def _waits_for(database: Database, job: JobRecord) -> str | None:
    """A batch says this once for all of its searches."""
    if job.state != "queued" or job.parent_id is not None:
        return None
    with database.read() as connection:
        return waiting.waits_for(connection, job.id)


def _target(database: Database, request: Request) -> Point | None:
    if request.features is None:
        return request.target
    try:
        space = measurable_space(database, request.settings.space)
    except InputError:  # The space has been removed, and the job is still listed.
        space = PAPER_SPACE
    return Objective.of(request, space).target


def _standing(progress: Progress) -> tuple[float | None, float | None]:
    return progress.mse, progress.gap


def _record(history: list[Progress], progress: Progress) -> Json:
    """Add a step to the history, which stays short and evenly spread, and return that as JSON."""
    if len(history) > 1 and _standing(history[-1]) == _standing(history[-2]):
        history.pop()  # It only showed that the search was still going.
    if all(figure is None or math.isfinite(figure) for figure in _standing(progress)):
        history.append(progress)
    if len(history) > HISTORY_LENGTH:
        inner = range(1, len(history) - 1)
        del history[min(inner, key=lambda i: history[i + 1].evaluations - history[i - 1].evaluations)]
    return {"history": [(step.evaluations, step.mse, *step.z, step.gap) for step in history]}
