"""Sweeps: a design run on chosen algorithms and datasets, as a batch of small jobs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from typing import Any, Self

from isgen.checks import is_number, whole_number
from isgen.errors import InputError
from isgen.experiments.designs import DESIGNS, Design, Variation, variations
from isgen.experiments.folds import MAX_SEED, cost
from isgen.experiments.sandbox import BACKGROUND, Sandbox, check_time_limit
from isgen.experiments.setups import LearnerInfo
from isgen.services.datasets.datasets import Datasets
from isgen.services.errors import NotFoundError
from isgen.services.experiments.algorithms import Algorithms
from isgen.services.experiments.missing_runs import MissingRuns
from isgen.services.jobs.attempt import Attempt, StoppedError
from isgen.services.jobs.queue import SWEEP, Jobs
from isgen.space import PAPER_SPACE
from isgen.store.jobs import jobs
from isgen.store.jobs.claims import Keep
from isgen.store.records import JobRecord, Json
from isgen.text import chosen

KIND, PART = "sweep", "sweep-part"
MAX_RUNS = 500_000
PART_RUNS, MOST_PARTS = 20, 2000
"""A job makes this many runs, or more where there would otherwise be too many jobs."""
LISTED_ENDED = 8


@dataclass(frozen=True, kw_only=True)
class SweepPlan:
    design: Design = "defaults"
    count: int = 20
    """Random settings for each algorithm."""
    repeats: int = 1
    """Seeds for each setting of a randomised learner."""
    seed: int = 0
    time_limit: float = 60.0

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        plan = cls(
            **{each.name: values[each.name] for each in fields(cls) if values.get(each.name) is not None}
        )
        check_time_limit(plan.time_limit if is_number(plan.time_limit) else math.nan)
        return replace(
            plan,
            design=chosen(plan.design, list(DESIGNS), "design"),
            count=whole_number("the number of settings", plan.count, 1, 5000),
            repeats=whole_number("the number of seeds", plan.repeats, 1, 100),
            seed=whole_number("the seed", plan.seed, 0, MAX_SEED),
        )

    def variations(self, learner: LearnerInfo) -> list[Variation]:
        return variations(learner, self.design, count=self.count, repeats=self.repeats, seed=self.seed)


@dataclass(frozen=True)
class Sweep:
    job: JobRecord
    done: int
    """Runs that are stored, whether made now or found."""
    error: str | None

    @property
    def total(self) -> int:
        return int(self.job.payload["runs"])

    @property
    def state(self) -> str:
        if self.job.active:
            return "running" if self.done else "queued"
        return "incomplete" if self.job.state == "done" and self.done < self.total else self.job.state

    def to_json(self) -> Json:
        return {
            "id": self.job.id,
            "state": self.state,
            "done": self.done,
            "total": self.total,
            "error": self.error,
        }


@dataclass(frozen=True)
class Sweeps:
    datasets: Datasets
    algorithms: Algorithms
    queue: Jobs

    def submit(self, algorithms: Sequence[str], datasets: Sequence[str] | None, plan: SweepPlan) -> int:
        """No datasets means all of them."""
        if not algorithms:
            raise InputError("Choose at least one algorithm.")
        learners = {
            each.name: each for each in (self.algorithms.runnable(name).learner for name in algorithms)
        }
        sizes = {name: len(plan.variations(learner)) for name, learner in learners.items()}
        records = sorted(self.datasets.with_rows(datasets), key=cost)
        each = sum(sizes.values())
        if (total := each * len(records)) > MAX_RUNS:
            raise InputError(f"That would be {total:,} runs, and a sweep may have {MAX_RUNS:,}. Split it up.")
        step = max(PART_RUNS, math.ceil(total / MOST_PARTS))
        shared = asdict(plan) | {"algorithms": list(learners)}
        parts = [
            (shared | {"start": start, "runs": min(step, each - start)}, record.id)
            for record in records
            for start in range(0, each, step)
        ]
        with self.datasets.database.write() as connection:
            payload = shared | {"datasets": list(datasets or ()), "runs": total}
            sweep_id = jobs.submit_batch(connection, (KIND, payload), PART, parts, SWEEP)
        self.queue.wake()
        return sweep_id

    def resume(self, sweep_id: int) -> int:
        """As a new sweep in the old one's place. It passes over the runs that are stored."""
        old = self.get(sweep_id).job
        if old.active:
            return sweep_id
        new = self.submit(
            old.payload["algorithms"], old.payload["datasets"], SweepPlan.from_json(old.payload)
        )
        self.queue.dismiss(sweep_id)
        return new

    def get(self, sweep_id: int) -> Sweep:
        job = self.queue.get(sweep_id)
        if job.kind != KIND:
            raise NotFoundError(f"Job {sweep_id} is not a sweep.")
        return self._described(job)

    def recent(self) -> list[Sweep]:
        """Newest first."""
        with self.datasets.database.read() as connection:
            listed = jobs.recent(connection, KIND, LISTED_ENDED)
        return [self._described(job) for job in reversed(listed)]

    def _described(self, job: JobRecord) -> Sweep:
        with self.datasets.database.read() as connection:
            return Sweep(job, *jobs.tally(connection, job.id))


def run_part(attempt: Attempt) -> Keep:
    claim = attempt.claim
    if claim.dataset_id is None:
        raise StoppedError
    part, plan = claim.payload, SweepPlan.from_json(claim.payload)
    runnables = map(Algorithms(attempt.database).runnable, part["algorithms"])
    planned = [
        (runnable, variation) for runnable in runnables for variation in plan.variations(runnable.learner)
    ]
    setups = [runnable.make(*variation) for runnable, variation in planned[part["start"] :][: part["runs"]]]
    progress = {"done": 0}
    report = partial(attempt.report, progress)
    # A process that has imported a user's module would not see that it was edited.
    with Sandbox(BACKGROUND) as fresh:
        sandbox = fresh if any(setup.learner.origin == "user" for setup in setups) else attempt.sandbox
        runs = MissingRuns(
            Datasets(attempt.database, PAPER_SPACE), claim.dataset_id, sandbox, time_limit=plan.time_limit
        )
        for _ in runs.make(setups, poll=report):
            progress["done"] += 1
            report()
    return lambda connection: claim.dataset_id
