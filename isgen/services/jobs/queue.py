"""Queueing and watching jobs of any kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from isgen.data import Dataset, pack
from isgen.services.errors import NotFoundError
from isgen.store import Database
from isgen.store.jobs import jobs, uploads, workers
from isgen.store.jobs.claims import Keep
from isgen.store.records import JobRecord, Json, WorkerStatus

INTERACTIVE = 100
"""The priority of a job that somebody is waiting for. Higher goes first."""
DUEL = 75
"""A job below ``INTERACTIVE`` gives way to any above it, so it must be safe to run again."""
FOLLOW_UP = 50
BATCH = 25
BATCH_FOLLOW_UP = 10
SWEEP = 5
EVALUATE = "evaluate"


def queue_evaluation(
    connection: Connection, dataset_id: int, parent_id: int | None = None, priority: int = FOLLOW_UP
) -> int:
    """Call this in the transaction that stores the dataset, so that none is ever left without."""
    return jobs.submit(connection, EVALUATE, {}, priority, parent_id, dataset_id)


def close_batch(_attempt: object) -> Keep:
    """A batch is claimed only after its last child, when all that is left is to mark it done."""
    return lambda connection: None


@dataclass(frozen=True)
class Jobs:
    database: Database
    wake: Callable[[], None]

    def submit(self, kind: str, payload: Json, *, priority: int, parent_id: int | None = None) -> int:
        with self.database.write() as connection:
            jobs.check_room(connection)
            job_id = jobs.submit(connection, kind, payload, priority, parent_id)
        self.wake()
        return job_id

    def submit_with_table(self, kind: str, payload: Json, table: Dataset, *, priority: int) -> int:
        """The table travels through the database, so the worker needs no shared disk."""
        packed = pack(table)
        with self.database.write() as connection:
            jobs.check_room(connection)
            uploads.sweep(connection)
            job_id = jobs.submit(connection, kind, payload, priority)
            uploads.stage(connection, job_id, packed)
        self.wake()
        return job_id

    def get(self, job_id: int) -> JobRecord:
        with self.database.read() as connection:
            job = jobs.by_id(connection, job_id)
        if job is None:
            raise NotFoundError(f"There is no job {job_id}.")
        return job

    def every(self) -> Sequence[JobRecord]:
        """Oldest first, with the dismissed ones."""
        with self.database.read() as connection:
            return jobs.every(connection)

    def cancel(self, job_id: int) -> JobRecord:
        """A queued job ends at once and a running one at its next report. A finished one stays as it is."""
        with self.database.write() as connection:
            jobs.cancel(connection, job_id)
        return self.get(job_id)

    def dismiss(self, job_id: int) -> None:
        """Hide a finished job from the list of recent ones."""
        with self.database.write() as connection:
            jobs.dismiss(connection, job_id)

    def workers(self) -> WorkerStatus:
        with self.database.read() as connection:
            return workers.status(connection)
