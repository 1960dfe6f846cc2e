"""Filling the emptiest spots of the map with generated datasets, at once or as a batch of jobs."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

import numpy as np
import shapely

from isgen._support.arrays import Floats, Point
from isgen._support.validation import shown
from isgen.data import format_named
from isgen.errors import InputError, NotFoundError
from isgen.generator import Generated, GeneratorSettings, Request, coverage, plan_gaps
from isgen.generator.request import Position
from isgen.services.datasets.datasets import Datasets
from isgen.services.generation.generator import Generator, gap_name
from isgen.services.generation.searches import GenerateJob, generate_job
from isgen.services.generation.series import SeriesPayload
from isgen.services.generation.suites import Suites, SuiteStatus
from isgen.services.jobs import waiting
from isgen.services.jobs.kinds import JobKind, Payload, Priority
from isgen.services.jobs.outages import outlast_outage
from isgen.services.jobs.queue import Jobs
from isgen.services.spaces.space_records import measurable_space
from isgen.store import Database
from isgen.store.jobs import jobs
from isgen.store.records import ACTIVE_STATES, JobRecord, JobState, Json
from isgen.suites.command import gaps_command
from isgen.suites.writing import Provenance, why_left_out

MAX_GAPS = 200
COVERAGES_KEPT = 64

Outline = Sequence[Point]


class BatchPayload(Payload):
    """Its searches are its children. This is what its coverage and its suite's command come from."""

    space: str
    region: str
    """As hexadecimal WKB."""
    known: list[Point]
    coverage_before: float
    within: list[Point] | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Plan:
    """The targets that would fill the map's gaps, before any search has run."""

    requests: tuple[Request, ...]
    """One for each target, with its seed."""
    targets: tuple[Point, ...]
    region: shapely.Geometry
    """The part of the map that coverage is a share of."""
    known: Floats
    """The positions of the datasets on the map."""
    coverage_before: float


@dataclass(frozen=True, kw_only=True)
class FilledGaps:
    """The datasets that were generated for a plan, and the coverage that they add."""

    generated: tuple[Generated, ...]
    dataset_ids: tuple[int, ...]
    """Empty unless the datasets were kept."""
    coverage_before: float
    coverage_after: float


@dataclass(frozen=True, kw_only=True)
class Batch:
    """A job that fills gaps, with how far it has come. Removing a dataset does not undo what it reports."""

    id: int
    state: JobState
    space: str
    settings: GeneratorSettings
    """Those of its first search."""
    total: int
    waiting: tuple[Point, ...]
    """The targets of the searches that have not ended."""
    searching: tuple[GenerateJob, ...] = field(default=(), hash=False)
    """The searches that are running now."""
    dataset_ids: tuple[int, ...]
    """The datasets that it made and that are still stored."""
    deleted: int = 0
    """How many more it made, which have been removed since."""
    suite: SuiteStatus = field(compare=False)
    """Of those that are still stored."""
    reached: int
    failed: int
    error: str | None
    """The reason of the first search that failed."""
    coverage_before: float
    coverage_after: float
    """With the datasets made so far, and none that came from elsewhere since the batch was planned."""
    waits_for: str | None = None
    """A sentence that says what it waits for, while none of its searches is running."""

    @property
    def active(self) -> bool:
        return self.state in ACTIVE_STATES

    @property
    def ended(self) -> int:
        return self.total - len(self.waiting)

    @property
    def made(self) -> int:
        return len(self.dataset_ids) + self.deleted


class Gaps:
    """The service that fills the map's emptiest spots with generated datasets.

    The settings' seed is that of the first dataset.
    """

    def __init__(
        self, database: Database, datasets: Datasets, generator: Generator, suites: Suites, queue: Jobs
    ) -> None:
        self._database = database
        self._datasets = datasets
        self._generator = generator
        self._suites = suites
        self._queue = queue
        self._cached_coverage = lru_cache(COVERAGES_KEPT)(self._coverage)

    def plan(self, settings: GeneratorSettings, count: int, within: Outline | None = None) -> Plan:
        """The emptiest spots within reach. One that a job is already aiming at counts as taken."""
        if isinstance(count, bool) or count not in range(1, MAX_GAPS + 1):
            raise InputError(f"The number of datasets must be from 1 to {MAX_GAPS}, not {shown(count)}.")
        known = self._datasets.points(measurable_space(self._database, settings.space)).z
        taken = np.vstack([known, *self._active_targets(settings.space)])
        reach = self._generator.reach(settings)
        gaps = plan_gaps(
            taken, reach._replace(any=reach.usual) if settings.sound else reach, int(count), within
        )
        # A miss by a little still fills a gap, so nothing is gained by an unsound hit.
        can_be_sound = settings.method == "auto" and not (settings.unsound_sizes or settings.max_evals)
        if can_be_sound and reach.usual.contains(gaps.region):
            settings = replace(settings, sound=True)
        targets = tuple(gaps.targets)
        first_seed = secrets.randbelow(10**6) if settings.seed is None else settings.seed
        return Plan(
            requests=tuple(
                Request(Position(target), replace(settings, seed=seed % 2**32))
                for seed, target in enumerate(targets, first_seed)
            ),
            targets=targets,
            region=gaps.region,
            known=known,
            coverage_before=coverage(known, gaps.region),
        )

    def fill(
        self, settings: GeneratorSettings, count: int, within: Outline | None = None, *, keep: bool = True
    ) -> FilledGaps:
        return self.run(self.plan(settings, count, within), keep=keep)

    def run(
        self,
        plan: Plan,
        *,
        keep: bool = True,
        on_dataset: Callable[[Generated], None] = lambda generated: None,
    ) -> FilledGaps:
        """Run the searches here. Each dataset is kept as it is made, so stopping loses only one."""
        made, ids = [], []
        for each in plan.requests:
            made.append(outlast_outage(partial(self._generator.search, each)).run())
            if keep:
                ids.append(self._generator.keep(made[-1], in_batch=True))
            on_dataset(made[-1])
        return FilledGaps(
            generated=tuple(made),
            dataset_ids=tuple(ids),
            coverage_before=plan.coverage_before,
            coverage_after=coverage(np.vstack([plan.known, *(each.z for each in made)]), plan.region),
        )

    def submit(self, settings: GeneratorSettings, count: int, within: Outline | None = None) -> int:
        """Queue a search for each spot under one job, and return that job's id."""
        plan = self.plan(settings, count, within)
        payload = BatchPayload(
            space=settings.space,
            region=shapely.to_wkb(plan.region, hex=True),
            known=plan.known.tolist(),
            coverage_before=plan.coverage_before,
            within=None if within is None else np.array(within, dtype=np.float64).tolist(),
        )
        with self._database.write() as connection:
            jobs.check_room(connection, len(plan.requests) + 1)
            batch_id = jobs.submit(connection, JobKind.GAPS, payload.to_json(), Priority.ASKED)
            for each in plan.requests:
                jobs.submit(connection, JobKind.GAP, each.to_json(), Priority.ASKED, batch_id)
            waiting.postpone_evaluations(connection)
        self._queue.wake()
        return batch_id

    def get(self, batch_id: int) -> Batch:
        job = self._queue.get(batch_id)
        if job.kind != JobKind.GAPS:
            raise NotFoundError(f"Job {batch_id} is not a batch.")
        return self._batch(job)

    def batches(self, finished: int = 5) -> list[Batch]:
        """The active batches and the last few to finish, newest first."""
        with self._database.read() as connection:
            records = jobs.recent(connection, JobKind.GAPS, finished)
        return [self._batch(record) for record in reversed(records)]

    def manifest(self, dataset_ids: Sequence[int], format: str = "csv") -> list[Json]:
        return self._suites.manifest(self.names(dataset_ids), format_named(format))

    def archive(self, dataset_ids: Sequence[int], format: str = "csv", command: str | None = None) -> bytes:
        """As a suite. Without a command for them all, its README has one for each dataset."""
        return self._suites.pack(self.names(dataset_ids), Provenance(command), format_named(format)).archive

    def batch_archive(self, batch_id: int, format: str = "csv") -> bytes:
        batch = self.get(batch_id)
        command = gaps_command(batch.settings, batch.total, self._payload(batch_id).within, format.lower())
        unfinished = batch.total - batch.made - batch.failed
        origin = Provenance(
            # The targets depend on the count, so no smaller batch gives a part of this one.
            command if len(batch.dataset_ids) == batch.total else None,
            planned=batch.total,
            left_out=why_left_out(unfinished=unfinished, failed=batch.failed, deleted=batch.deleted),
        )
        return self._suites.pack(self.names(batch.dataset_ids), origin, format_named(format)).archive

    def names(self, dataset_ids: Sequence[int]) -> dict[int, str]:
        """In a suite. They follow from the seeds, unless datasets of several batches share one."""
        names = {each: gap_name(self._request_of(each)) for each in dataset_ids}
        if len(set(names.values())) == len(names):
            return names
        return {each: f"{name}-{place}" for place, (each, name) in enumerate(names.items(), 1)}

    def _request_of(self, dataset_id: int) -> Request:
        record = self._datasets.get(dataset_id)
        if record.generation is None:
            raise InputError(f"{record.name!r} was not generated for a spot on the map.")
        return record.generation.request

    def _active_targets(self, space: str) -> list[Point]:
        with self._database.read() as connection:
            records = [*jobs.active(connection, JobKind.GENERATE), *jobs.active(connection, JobKind.GAP)]
            series = jobs.active(connection, JobKind.SERIES)
        searches = [self._generator.described(job) for job in records]
        searches += [
            generate_job(self._database, job, SeriesPayload.from_json(job.payload).series.request)
            for job in series
        ]
        return [each.target for each in searches if each.target and each.request.settings.space == space]

    def _batch(self, job: JobRecord) -> Batch:
        with self._database.read() as connection:
            searches = jobs.children(connection, job.id)
            started = any(each.state != "queued" for each in searches)
            waits_for = waiting.waits_for(connection, job.id, has_begun=started)
        made = [each for each in searches if each.state == "done"]
        outcomes = [each.progress or {} for each in made]
        stored = tuple(each.dataset_id for each in made if each.dataset_id)
        payload = BatchPayload.from_json(job.payload)
        errors = [each.error for each in searches if each.state == "failed"]
        return Batch(
            id=job.id,
            state="running" if job.state == "queued" and started else job.state,
            space=payload.space,
            settings=Request.of(**searches[0].payload).settings,
            total=len(searches),
            waiting=tuple(tuple(each.payload["target"]) for each in searches if each.active),
            searching=tuple(self._generator.described(each) for each in searches if each.state == "running"),
            dataset_ids=stored,
            suite=self._suites.status(stored),
            deleted=len(made) - len(stored),
            reached=sum(outcome["reached"] for outcome in outcomes),
            failed=len(errors),
            error=next(iter(errors), None),
            coverage_before=payload.coverage_before,
            coverage_after=self._cached_coverage(job.id, tuple(tuple(each["z"]) for each in outcomes)),
            waits_for=waits_for,
        )

    def _coverage(self, batch_id: int, made: tuple[Point, ...]) -> float:
        planned = self._payload(batch_id)
        return coverage(np.array([*planned.known, *made]), shapely.from_wkb(planned.region))

    def _payload(self, batch_id: int) -> BatchPayload:
        return BatchPayload.from_json(self._queue.get(batch_id).payload)
