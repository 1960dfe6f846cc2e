"""Adding a table through a job, so that no request waits for a long measurement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from isgen.data import Dataset, pack, unpack
from isgen.services.attempt import Attempt, StoppedError
from isgen.services.datasets import described, keep_added
from isgen.services.figures import figures_of
from isgen.services.jobs import Jobs
from isgen.space import measure_dataset
from isgen.store import Database, jobs, uploads
from isgen.store.claims import Keep
from isgen.store.records import JobRecord

KIND = "add"
PRIORITY = 90
"""Just below a click on the map, which must not wait for a large table."""
LISTED_ENDED = 20


@dataclass(frozen=True)
class Uploads:
    database: Database
    queue: Jobs

    def submit(self, name: str, table: Dataset) -> int:
        """The table travels through the database, so the worker needs no shared disk."""
        payload, packed = {"name": described(name).name, "notes": table.notes}, pack(table)
        with self.database.write() as connection:
            jobs.check_room(connection)
            uploads.sweep(connection)
            job_id = jobs.submit(connection, KIND, payload, PRIORITY)
            uploads.stage(connection, job_id, packed)
        self.queue.wake()
        return job_id

    def recent(self) -> Sequence[JobRecord]:
        """Those under way, and the last to end that nobody has dismissed."""
        with self.database.read() as connection:
            return jobs.recent(connection, KIND, LISTED_ENDED)

    def withdraw(self, job_id: int) -> None:
        """Stop a job if it is under way, and take it off the list once it has ended."""
        with self.database.write() as connection:
            jobs.cancel(connection, job_id)
            jobs.dismiss(connection, job_id)
            uploads.sweep(connection)


def run_job(attempt: Attempt) -> Keep:
    claim = attempt.claim
    with attempt.database.read() as connection:
        packed = uploads.packed_table(connection, claim.job_id)
    if packed is None:
        raise StoppedError
    table = replace(unpack(packed), notes=tuple(claim.payload["notes"]))
    measurement = measure_dataset(table, on_progress=lambda share: attempt.report({"share": share}))
    figures = figures_of(table, measurement)

    def keep(connection: Connection) -> int:
        uploads.remove(connection, claim.job_id)
        return keep_added(connection, described(claim.payload["name"]), figures, packed)

    return keep
