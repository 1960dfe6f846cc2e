"""Sweeps: a design run on chosen algorithms and datasets, as a batch of small jobs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import BeforeValidator, Field
from sqlalchemy import Connection

from isgen._support.text import chosen, unscored
from isgen._support.validation import Finite, Whole
from isgen.errors import InputError, NotFoundError
from isgen.evaluation.designs import DESIGNS, Design, Variation, variations
from isgen.evaluation.folds import MAX_SEED, cost
from isgen.evaluation.sandbox.runner import MAX_TIME_LIMIT
from isgen.evaluation.setups import LearnerInfo
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.experiments.evaluator import MissingRuns
from isgen.services.jobs import waiting
from isgen.services.jobs.attempt import Attempt, StoppedError
from isgen.services.jobs.kinds import JobKind, Payload, Priority
from isgen.services.jobs.queue import Jobs
from isgen.space import PAPER_SPACE
from isgen.store import Database
from isgen.store.jobs import jobs, order
from isgen.store.jobs.claims import Keep
from isgen.store.jobs.jobs import sweep_tally
from isgen.store.records import JobRecord, Json

MAX_RUNS = 500_000
PART_RUNS, MOST_PARTS = 20, 2000
"""A job makes this many runs, or more where there would otherwise be too many jobs."""
LISTED_ENDED = 8


class SweepPlan(Payload):
    """Which settings a sweep tries. ``from_json`` takes them as a user gave them."""

    design: Annotated[Design, BeforeValidator(lambda name: chosen(name, list(DESIGNS), "design"))] = (
        "defaults"
    )
    count: Annotated[Whole, Field(title="The number of settings", ge=1, le=5000)] = 20
    """Random settings for each algorithm."""
    repeats: Annotated[Whole, Field(title="The number of seeds", ge=1, le=100)] = 1
    """Seeds for each setting of a randomised learner."""
    seed: Annotated[Whole, Field(title="The seed", ge=0, le=MAX_SEED)] = 0
    time_limit: Annotated[Finite, Field(title="The time limit in seconds", gt=0, le=MAX_TIME_LIMIT)] = 60.0

    def variations(self, learner: LearnerInfo) -> list[Variation]:
        return variations(learner, self.design, count=self.count, repeats=self.repeats, seed=self.seed)


class SweepPayload(SweepPlan):
    algorithms: tuple[str, ...]
    datasets: tuple[str, ...]
    """None of them stands for all."""
    runs: int
    for_map: bool = False
    """Whether putting its algorithm on the map began it. Nobody waits on such a sweep."""


class SweepPartPayload(SweepPlan):
    """A stretch of the runs on one dataset, which are in the order of the algorithms and their settings."""

    algorithms: tuple[str, ...]
    start: int
    runs: int


Parts = list[tuple[Json, int | None]]
"""Each part's payload and dataset."""


@dataclass(frozen=True)
class Sweep:
    job: JobRecord
    done: int
    """Runs that are stored, whether made now or found."""
    error: str | None
    timed_out: int = 0
    failed: int = 0
    """These two are among the stored runs, and have no scores."""
    waits_for: str | None = None
    """A sentence that says what it waits for, while none of its parts is running."""

    @property
    def total(self) -> int:
        return SweepPayload.from_json(self.job.payload).runs

    @property
    def state(self) -> str:
        if self.job.active:
            return "queued" if self.waits_for and not self.done else "running"
        has_gaps = self.done < self.total or self.timed_out
        return "incomplete" if self.job.state == "done" and has_gaps else self.job.state

    @property
    def time_limit(self) -> float:
        return SweepPayload.from_json(self.job.payload).time_limit

    @property
    def longer_limit(self) -> float:
        """What to offer when runs have timed out."""
        return min(4 * self.time_limit, MAX_TIME_LIMIT)

    @property
    def shortfall(self) -> str:
        """Says how many runs have no scores, if any."""
        said = unscored(self.timed_out, self.failed)
        return said and f"{said}."

    def to_json(self) -> Json:
        return {
            "id": self.job.id,
            "state": self.state,
            "done": self.done,
            "total": self.total,
            "error": self.error,
            "timed_out": self.timed_out,
            "failed": self.failed,
        }


@dataclass(frozen=True)
class Sweeps:
    database: Database
    datasets: Datasets
    algorithms: Algorithms
    queue: Jobs

    def submit(
        self,
        algorithms: Sequence[str],
        datasets: Sequence[str] | None,
        plan: SweepPlan,
        *,
        for_map: bool = False,
    ) -> int:
        """No datasets means all of them. If the very same sweep is active, its id is returned."""
        payload, parts = self._planned(algorithms, datasets, plan, for_map)
        with self.database.write() as connection:
            jobs.lock(connection)
            sweep_id = _queue_once(connection, payload, parts, Priority.LOWEST if for_map else Priority.ASKED)
        self.queue.wake()
        return sweep_id

    def resume(self, sweep_id: int, time_limit: float | None = None) -> int:
        """As a new sweep in the old one's place. It passes over the runs that are stored.

        A longer ``time_limit`` makes the runs that timed out again. Asking again gives that same sweep, while
        it is active or once it has made all the runs. A background sweep becomes one that a user waits on.
        """
        old = self.get(sweep_id).job
        if old.active:
            with self.database.write() as connection:
                order.change_with_children(connection, sweep_id, {Priority.LOWEST: Priority.ASKED})
                waiting.postpone_evaluations(connection)
            return sweep_id
        asked = SweepPayload.from_json(old.payload)
        changes = {} if time_limit is None else {"time_limit": time_limit}
        plan = SweepPlan.from_json(old.payload | changes)
        payload, parts = self._planned(asked.algorithms, asked.datasets, plan, asked.for_map)
        with self.database.write() as connection:
            jobs.lock(connection)
            last = _described(connection, jobs.last_successor(connection, sweep_id))
            is_complete = last.state == "done" and last.total == payload.runs
            if last.job.id != sweep_id and (last.job.active or is_complete):
                return last.job.id
            new_id = _queue_once(connection, payload, parts, Priority.ASKED)
            jobs.supersede(connection, last.job.id, new_id)
        self.queue.wake()
        return new_id

    def get(self, sweep_id: int) -> Sweep:
        job = self.queue.get(sweep_id)
        if job.kind != JobKind.SWEEP:
            raise NotFoundError(f"Job {sweep_id} is not a sweep.")
        with self.database.read() as connection:
            return _described(connection, job)

    def recent(self) -> list[Sweep]:
        """Newest first."""
        with self.database.read() as connection:
            listed = jobs.recent(connection, JobKind.SWEEP, LISTED_ENDED)
            return [_described(connection, job) for job in reversed(listed)]

    def _planned(
        self, algorithms: Sequence[str], datasets: Sequence[str] | None, plan: SweepPlan, for_map: bool
    ) -> tuple[SweepPayload, Parts]:
        if not algorithms:
            raise InputError("Choose at least one algorithm.")
        learners = {
            each.name: each for each in (self.algorithms.for_workers(name).learner for name in algorithms)
        }
        records = sorted(self.datasets.with_rows(datasets), key=cost)
        each = sum(len(plan.variations(learner)) for learner in learners.values())
        if (total := each * len(records)) > MAX_RUNS:
            raise InputError(f"That would be {total:,} runs, and a sweep may have {MAX_RUNS:,}. Split it up.")
        step = max(PART_RUNS, math.ceil(total / MOST_PARTS))
        shared: Json = plan.to_json() | {"algorithms": tuple(learners)}
        stretches = [
            SweepPartPayload(**shared, start=start, runs=min(step, each - start)).to_json()
            for start in range(0, each, step)
        ]
        payload = SweepPayload(**shared, datasets=tuple(datasets or ()), runs=total, for_map=for_map)
        return payload, [(stretch, record.id) for record in records for stretch in stretches]


def _queue_once(connection: Connection, payload: SweepPayload, parts: Parts, priority: Priority) -> int:
    parent = JobKind.SWEEP, payload.to_json()
    if priority == Priority.ASKED:
        waiting.postpone_evaluations(connection)
    return jobs.twin(connection, *parent) or jobs.submit_batch(
        connection, parent, JobKind.SWEEP_PART, parts, priority
    )


def _described(connection: Connection, job: JobRecord) -> Sweep:
    tally = sweep_tally(connection, job.id)
    return Sweep(job, *tally, waiting.waits_for(connection, job.id, has_begun=tally.done > 0))


def run_part(attempt: Attempt) -> Keep:
    claim, database = attempt.claim, attempt.database
    if claim.dataset_id is None:
        raise StoppedError
    part = SweepPartPayload.from_json(claim.payload)
    runnables = map(Algorithms(database).runnable, part.algorithms)
    planned = [
        (runnable, variation) for runnable in runnables for variation in part.variations(runnable.learner)
    ]
    setups = [runnable.make(*variation) for runnable, variation in planned[part.start :][: part.runs]]
    progress = {"done": 0, "timed_out": 0, "failed": 0}
    report = partial(attempt.report, progress)
    runs = MissingRuns(
        database, Datasets(database, PAPER_SPACE), claim.dataset_id, time_limit=part.time_limit
    )
    with attempt.sandbox_for(setups) as sandbox:
        for setup in setups:
            result = runs.make(setup, sandbox, report)
            progress["done"] += 1
            progress["timed_out"] += result.status == "timeout"
            progress["failed"] += result.status in ("failed", "crashed")
            report()
    return lambda connection: claim.dataset_id
