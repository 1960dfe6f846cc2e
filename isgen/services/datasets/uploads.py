"""Adding a table through a job, so that no request waits for a long measurement."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from isgen.data import Dataset, content_hash, unpack
from isgen.services.datasets.datasets import described, keep_added
from isgen.services.datasets.figures import figures_of
from isgen.services.jobs.attempt import Attempt
from isgen.services.jobs.kinds import JobKind, Priority
from isgen.services.jobs.payload import Payload
from isgen.services.jobs.queue import Jobs
from isgen.space import measure_dataset
from isgen.store import Database
from isgen.store.jobs import jobs, uploads
from isgen.store.jobs.claims import Keep
from isgen.store.records import JobRecord

LISTED_ENDED = 20


class UploadPayload(Payload):
    name: str
    content_hash: str | None = None


@dataclass(frozen=True)
class Uploads:
    database: Database
    queue: Jobs

    def submit(self, name: str, table: Dataset) -> int:
        """Queue a table, or return the id of the job that is already adding it."""
        payload = UploadPayload(name=described(name).name, content_hash=content_hash(table))
        return self.queue.submit(
            JobKind.ADD,
            payload.to_json(),
            priority=Priority.URGENT,  # A click on the map must not wait for a large table.
            table=table,
            unless_active={"content_hash": payload.content_hash},
        )

    def recent(self) -> Sequence[JobRecord]:
        """Those under way, and the last to end that nobody has dismissed."""
        with self.database.read() as connection:
            return jobs.recent(connection, JobKind.ADD, LISTED_ENDED)

    def withdraw(self, job_id: int) -> None:
        """Stop a job if it is under way, and take it off the list once it has ended."""
        with self.database.write() as connection:
            jobs.cancel(connection, job_id)
            jobs.dismiss(connection, job_id)
            uploads.sweep(connection)


def run_job(attempt: Attempt) -> Keep:
    name, packed = UploadPayload.from_json(attempt.claim.payload).name, attempt.packed_table()
    table = unpack(packed)
    measurement = measure_dataset(table, on_progress=lambda share: attempt.report({"share": share}))
    figures = figures_of(table, measurement)

    def keep(connection: Connection) -> int:
        uploads.remove(connection, attempt.claim.job_id)
        return keep_added(connection, described(name), figures, packed)

    return keep
