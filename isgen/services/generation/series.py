"""Generating a series and keeping its members, at once or as a job."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from sqlalchemy import Connection

from isgen.data import Dataset, format_named
from isgen.errors import InputError, NotFoundError
from isgen.generator import Generated, Recipe, Request, Series
from isgen.services.generation.keeping import keeper
from isgen.services.generation.searches import (
    GenerateJob,
    generate_job,
    job_search,
    ready_to_queue,
    run_reporting,
    with_warning,
)
from isgen.services.generation.suites import Suites, SuiteStatus
from isgen.services.jobs.attempt import Attempt
from isgen.services.jobs.kinds import JobKind, Payload, Priority
from isgen.services.jobs.queue import Jobs
from isgen.services.spaces.space_records import measurable_space
from isgen.space import PAPER_SPACE
from isgen.store import Database
from isgen.store.datasets import recipes
from isgen.store.experiments import run_queries
from isgen.store.jobs import jobs
from isgen.store.jobs.claims import Keep
from isgen.store.records import JobRecord, Json
from isgen.suites.command import recipe_series_command, series_command
from isgen.suites.writing import Provenance, why_left_out

LISTED_ENDED = 5


class SeriesPayload(Payload):
    request: Json
    setting: str
    values: tuple[int | float, ...]
    space: str
    """The request's, here too because a space's name stays taken while any payload has it."""
    source_id: int | None = None
    """The dataset whose model is varied, in place of a search for one."""
    source_name: str | None = None

    @classmethod
    def of(cls, series: Series) -> Self:
        request = series.request
        return cls(
            request=request.to_json(),
            setting=series.setting,
            values=series.values,
            space=request.settings.space,
        )

    @property
    def series(self) -> Series:
        return Series(Request.of(**self.request), self.setting, self.values)


@dataclass(frozen=True, kw_only=True)
class SeriesJob(GenerateJob):
    """A job that makes a series. Its request, history and outcome are those of the first member's search."""

    setting: str
    values: tuple[float, ...]
    dataset_ids: tuple[int | None, ...]
    """One for each value once the job is done, and None for a member that has been removed since."""
    evaluating: int
    """How many members have an evaluation queued or running."""
    evaluations_wait_for: str | None
    """What those wait for, while none of them runs."""
    suite: SuiteStatus
    source_name: str | None = None
    """The dataset whose model it varies. None if it searches for a model."""


@dataclass(frozen=True)
class SeriesJobs:
    """The service that has workers make series, and gives their errors and their suites."""

    database: Database
    queue: Jobs
    suites: Suites

    def submit(self, series: Series, original: Dataset | None = None) -> int:
        """``original`` is the table that the request of a look-alike names."""
        series = replace(series, request=ready_to_queue(self.database, series.request, original))
        payload = SeriesPayload.of(series).to_json()
        return self.queue.submit(JobKind.SERIES, payload, priority=Priority.HIGH, table=original)

    def submit_from(self, dataset_id: int, setting: str, values: Iterable[Any]) -> int:
        """Queue a series that varies a generated dataset's own model."""
        recipe = in_a_stored_space(self.database, self.suites.recipes.get(dataset_id))
        source = {"source_id": dataset_id, "source_name": self.suites.datasets.get(dataset_id).name}
        payload = SeriesPayload.of(Series.of_recipe(setting, values, recipe)).to_json() | source
        return self.queue.submit(JobKind.SERIES, payload, priority=Priority.HIGH)

    def keep(self, series: Series, members: Sequence[Generated]) -> dict[int, str]:
        """Store members that were made here, all or none, and return their names in a suite by their ids."""
        keepers = [_keeper(series, *each) for each in zip(series.values, members, strict=True)]
        with self.database.write() as connection:
            return _names(series, [keep(connection) for keep in keepers])

    def get(self, job_id: int) -> SeriesJob:
        job = self.queue.get(job_id)
        if job.kind != JobKind.SERIES:
            raise NotFoundError(f"Job {job_id} is not a series.")
        return self._described(job)

    def recent(self) -> list[SeriesJob]:
        """The active ones and the last few to end that nobody has dismissed, newest first."""
        with self.database.read() as connection:
            records = jobs.recent(connection, JobKind.SERIES, LISTED_ENDED)
        return [with_warning(self.database, self._described(record)) for record in reversed(records)]

    def archive(self, job_id: int, format: str = "csv") -> bytes:
        """The members that are still stored as a suite, with the baselines that have run so far."""
        job = self.get(job_id)
        if not job.dataset_ids:
            raise InputError("The series has not been made, so it has no datasets to download.")
        series, file_format = Series(job.request, job.setting, job.values), format_named(format)
        names = _names(series, job.dataset_ids)
        if job.source_name is None or not names:
            origin = provenance(series, (), format.lower())
        else:
            left = tuple(value for value, each in zip(job.values, job.dataset_ids, strict=True) if each)
            recipe = self.suites.recipes.get(next(iter(names)))
            origin = recipe_provenance(replace(series, values=left), recipe, format.lower())
        origin = origin._replace(
            planned=len(job.values), left_out=why_left_out(deleted=job.dataset_ids.count(None))
        )
        return self.suites.pack(names, origin, file_format).archive

    def errors(self, job_id: int) -> dict[str, list[float | None]]:
        """Each of the map's algorithms' error on each member, or None where there is none."""
        job = self.get(job_id)
        members = job.dataset_ids or (None,) * len(job.values)
        with self.database.read() as connection:
            found = run_queries.map_errors(connection, list(filter(None, members)), "error")
        return {
            name: [errors.get(each) if each else None for each in members] for name, errors in found.items()
        }

    def _described(self, job: JobRecord) -> SeriesJob:
        payload = SeriesPayload.from_json(job.payload)
        series = payload.series
        with self.database.read() as connection:
            # Its children are the members' evaluations, which were queued in the order of the values.
            children = jobs.children(connection, job.id) if job.state == "done" else ()
            members = tuple(child.dataset_id for child in children)
            evaluating = jobs.count_worked_on(connection, JobKind.EVALUATE, list(filter(None, members)))
        return SeriesJob(
            **vars(generate_job(self.database, job, series.request)),
            setting=series.setting,
            values=series.values,
            dataset_ids=members,
            evaluating=evaluating,
            evaluations_wait_for=self._wait_of(children),
            suite=self.suites.status(list(filter(None, members))),
            source_name=payload.source_name,
        )

    def _wait_of(self, evaluations: Sequence[JobRecord]) -> str | None:
        active = [each for each in evaluations if each.active]
        if not active or any(each.state == "running" for each in active):
            return None
        return self.queue.waits_for(active[0].id)


def provenance(series: Series, read_flags: Sequence[str], format_name: str) -> Provenance:
    command = series_command(series, read_flags, format_name)
    return Provenance(command, series.setting, series.request.original)


def recipe_provenance(series: Series, recipe: Recipe, format_name: str) -> Provenance:
    command, original = recipe_series_command(series, format_name), "a real table" if recipe.schema else None
    return Provenance(command, series.setting, original, from_recipe=True)


def in_a_stored_space(database: Database, recipe: Recipe) -> Recipe:
    """A recipe may come from another database or outlive its space. Its series is then on the paper's map."""
    try:
        return replace(recipe, space=measurable_space(database, recipe.space.name))
    except InputError:
        return replace(recipe, space=PAPER_SPACE)


def run_job(attempt: Attempt) -> Keep:
    payload = SeriesPayload.from_json(attempt.claim.payload)
    series = payload.series
    members = _searched(attempt, series) if payload.source_id is None else _drawn(attempt, payload)
    keepers = [
        _keeper(series, value, member, attempt.claim.job_id, payload.source_name)
        for value, member in zip(series.values, members, strict=True)
    ]

    def keep_all(connection: Connection) -> None:
        for keep in keepers:
            keep(connection)

    return keep_all


def _searched(attempt: Attempt, series: Series) -> Iterator[Generated]:
    """The members one at a time, since the job can stop or give way only at a report."""
    search = job_search(attempt, series.request)
    first, progress = run_reporting(attempt, search)
    yield first
    for value in series.values[1:]:
        attempt.report(progress)
        yield replace(series, values=(series.values[0], value)).members(search, first)[1]
    attempt.progress = progress


def _drawn(attempt: Attempt, payload: SeriesPayload) -> Iterator[Generated]:
    assert payload.source_id is not None
    with attempt.database.read() as connection:
        text = recipes.text(connection, payload.source_id)
    if text is None:
        raise InputError(f"{payload.source_name} was deleted before its series could be made.")
    series, space = payload.series, measurable_space(attempt.database, payload.space)
    recipe = replace(Recipe.from_text(text), space=space)
    for done, value in enumerate(series.values):
        attempt.report({"share": done / len(series.values)})
        yield series.drawn_from(recipe, value)
    attempt.progress = {"reached": True}


def _keeper(
    series: Series, value: float, member: Generated, job_id: int | None = None, source: str | None = None
) -> Callable[[Connection], int]:
    relative = source or f"series-{series.request.settings.seed}"
    return keeper(
        member, evaluation=Priority.MEMBERS, name=series.name(value), job_id=job_id, relative=relative
    )


def _names(series: Series, dataset_ids: Sequence[int | None]) -> dict[int, str]:
    members = zip(dataset_ids, series.values, strict=True)
    return {dataset_id: series.name(value) for dataset_id, value in members if dataset_id}
