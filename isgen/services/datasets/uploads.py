"""Adding a table through a job, so that no request waits for a long measurement."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from isgen.data import Dataset, pack
from isgen.services.datasets.datasets import described, keep_added
from isgen.services.datasets.figures import figures_of
from isgen.services.jobs.attempt import Attempt
from isgen.services.jobs.queue import Jobs
from isgen.space import measure_dataset
from isgen.store import Database
from isgen.store.jobs import jobs, uploads
from isgen.store.jobs.claims import Keep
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
        payload = {"name": described(name).name, "notes": table.notes}
        return self.queue.submit_with_table(KIND, payload, table, priority=PRIORITY)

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
    table = replace(attempt.table(), notes=tuple(claim.payload["notes"]))
    measurement = measure_dataset(table, on_progress=lambda share: attempt.report({"share": share}))
    figures, packed = figures_of(table, measurement), pack(table)

    def keep(connection: Connection) -> int:
        uploads.remove(connection, claim.job_id)
        return keep_added(connection, described(claim.payload["name"]), figures, packed)

    return keep
