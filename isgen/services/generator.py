"""Generating a dataset and keeping it, at once or as a job."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from isgen.arrays import Point
from isgen.data import pack
from isgen.errors import InputError
from isgen.generator import Generated, Progress, Request, Search
from isgen.generator.objective import Objective
from isgen.generator.request import REACHED_MSE, aim_at
from isgen.services.attempt import Attempt
from isgen.services.figures import figures_of
from isgen.services.jobs import INTERACTIVE, Jobs, queue_evaluation
from isgen.services.space_records import measurable_space
from isgen.space import PAPER_SPACE
from isgen.store import Database, dataset_changes, jobs
from isgen.store.claims import Keep
from isgen.store.records import Generation, JobRecord, Json

KIND = "generate"
HISTORY_LENGTH = 60


@dataclass(frozen=True, kw_only=True)
class GenerateJob(JobRecord):
    request: Request
    target: Point
    history: tuple[Progress, ...]
    """A sample of the search's improvements, oldest first, ending with where it stands."""

    @property
    def best(self) -> Progress | None:
        return self.history[-1] if self.history else None

    @property
    def reached(self) -> bool:
        return self.best is not None and self.best.mse < REACHED_MSE


@dataclass(frozen=True)
class Generator:
    database: Database
    queue: Jobs

    like = staticmethod(aim_at)

    def search(self, request: Request) -> Search:
        return _search(self.database, request)

    def submit(self, request: Request) -> int:
        """Queue a search. Its seed is fixed here, so that a second attempt gives the same table."""
        seeded = self.search(request).request
        return self.queue.submit(KIND, seeded.to_json(), priority=INTERACTIVE)

    def jobs(self, finished: int = 20) -> list[GenerateJob]:
        """The active searches and the last few to finish, newest first."""
        with self.database.read() as connection:
            records = jobs.recent(connection, KIND, finished)
        return [self._described(record) for record in reversed(records)]

    def keep(self, generated: Generated) -> int:
        """Store the result of a search that ran here, and return its id."""
        keep = _keeper(generated)
        with self.database.write() as connection:
            return keep(connection)

    def _described(self, job: JobRecord) -> GenerateJob:
        request = Request.from_json(job.payload)
        steps = job.progress["history"] if job.progress else []
        history = tuple(Progress(evaluations, mse, (z1, z2)) for evaluations, mse, z1, z2 in steps)
        return GenerateJob(**vars(job), request=request, target=self._target(request), history=history)

    def _target(self, request: Request) -> Point:
        try:
            space = measurable_space(self.database, request.space)
        except InputError:  # The space has been removed, and the job is still listed.
            space = PAPER_SPACE
        return Objective.of(request, space).target


def _search(database: Database, request: Request) -> Search:
    return Search(request, measurable_space(database, request.space))


def run_job(attempt: Attempt) -> Keep:
    search = _search(attempt.database, Request.from_json(attempt.claim.payload))
    history: list[Progress] = []
    for progress in search.steps():
        if attempt.report_is_due or not history or progress.mse < history[-1].mse:
            attempt.report(_record(history, progress))
    generated = search.result()
    attempt.report(_record(history, Progress(generated.evaluations, generated.mse, generated.z)))
    return _keeper(generated, attempt.claim.job_id)


def _record(history: list[Progress], progress: Progress) -> Json:
    """Add a step to the history, which stays short and evenly spread, and return that as JSON."""
    if len(history) > 1 and history[-1].mse == history[-2].mse:
        history.pop()  # It only showed that the search was still going.
    if math.isfinite(progress.mse):
        history.append(progress)
    if len(history) > HISTORY_LENGTH:
        inner = range(1, len(history) - 1)
        del history[min(inner, key=lambda i: history[i + 1].evaluations - history[i - 1].evaluations)]
    return {"history": [(step.evaluations, step.mse, *step.z) for step in history]}


def _keeper(generated: Generated, job_id: int | None = None) -> Callable[[Connection], int]:
    """Pack the table now, so that the write lock is held only for the inserts."""
    details = Generation(
        request=generated.request,
        target=generated.target,
        mse=generated.mse,
        evaluations=generated.evaluations,
        seconds=generated.seconds,
    )
    figures = replace(figures_of(generated.dataset, generated.measurement), notes=generated.notes)
    packed = pack(generated.dataset)

    def keep(connection: Connection) -> int:
        dataset_id = dataset_changes.add_generated(connection, figures, packed, details)
        queue_evaluation(connection, dataset_id, job_id)
        return dataset_id

    return keep
