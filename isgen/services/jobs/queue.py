"""Queueing and watching jobs of any kind."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from isgen.data import Dataset, pack
from isgen.errors import NotFoundError
from isgen.services.jobs import waiting
from isgen.services.jobs.kinds import JobKind, Priority
from isgen.store import Database, stamps
from isgen.store.jobs import jobs, uploads, workers
from isgen.store.jobs.claims import Keep
from isgen.store.records import JobRecord, Json, WorkerStatus

LOOK_SECONDS = 0.01


def queue_evaluation(
    connection: Connection,
    dataset_id: int,
    parent_id: int | None = None,
    priority: Priority = Priority.NORMAL,
) -> int:
    """Call this in the transaction that stores the dataset, so that none is ever left without."""
    if priority == Priority.NORMAL and stamps.watched(connection):
        priority = Priority.RAISED  # Until it has run those.
    return jobs.submit(connection, JobKind.EVALUATE, {}, priority, parent_id, dataset_id)


def close_parent(_attempt: object) -> Keep:
    """A parent is claimed only after its last child, when all that is left is to mark it done."""
    return lambda connection: None


@dataclass(frozen=True)
class Jobs:
    """The queue of jobs: submit, look up, cancel or dismiss one of any kind."""

    database: Database
    wake: Callable[[], None]

    def submit(
        self,
        kind: str,
        payload: Json,
        *,
        priority: int,
        parent_id: int | None = None,
        table: Dataset | None = None,
        unless_active: Json | None = None,
    ) -> int:
        """Queue a job, and return its id.

        A ``table`` travels through the database, so the worker needs no shared disk. If an active job of
        this kind has all of ``unless_active`` in its payload, that job's id is returned instead.
        """
        packed = None if table is None else pack(table)
        with self.database.write() as connection:
            if unless_active is not None:
                jobs.lock(connection)
                if twin := jobs.twin(connection, kind, unless_active):
                    return twin
            jobs.check_room(connection)
            job_id = jobs.submit(connection, kind, payload, priority, parent_id)
            if priority == Priority.ASKED:
                waiting.postpone_evaluations(connection)
            if packed is not None:
                uploads.sweep(connection)
                uploads.stage(connection, job_id, packed)
        self.wake()
        return job_id

    def version(self) -> str:
        """Changes whenever a job is submitted, starts, ends, is asked to cancel or is dismissed."""
        with self.database.read() as connection:
            return jobs.version(connection)

    def running_kinds(self) -> set[str]:
        """The kinds of the jobs that are queued or running."""
        with self.database.read() as connection:
            return jobs.active_kinds(connection)

    def waits_for(self, job_id: int) -> str | None:
        """A sentence that says what a job waits for. None if it is running or has ended."""
        with self.database.read() as connection:
            return waiting.waits_for(connection, job_id)

    def waits(self) -> dict[int, str]:
        """As ``waits_for``, by the id of each waiting job. A batch or a sweep speaks for its children."""
        with self.database.read() as connection:
            return waiting.all_waits(connection)

    def owe_a_colour(self) -> bool:
        """Whether a new dataset still waits for the algorithms that the map is coloured by."""
        return self._any_active_at(Priority.RAISED)

    def wait_for_searches(self, seconds: float) -> None:
        """Return as soon as no click's search is queued or running, or after this long."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and self._any_active_at(Priority.IMMEDIATE):
            time.sleep(LOOK_SECONDS)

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

    def _any_active_at(self, priority: Priority) -> bool:
        with self.database.read() as connection:
            return jobs.any_active_at(connection, priority)
