"""Uploaded files: kept for their preview, and then added by a job."""

import re
import secrets
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection

from isgen._support.files import write_atomically
from isgen.data import Dataset, content_hash, unpack
from isgen.errors import IsgenError, NotFoundError
from isgen.services.datasets.datasets import described, keep_added
from isgen.services.datasets.figures import figures_of
from isgen.services.jobs.attempt import Attempt
from isgen.services.jobs.kinds import JobKind, Payload, Priority
from isgen.services.jobs.queue import Jobs
from isgen.space import measure_dataset
from isgen.store import Database
from isgen.store.jobs import jobs, uploads
from isgen.store.jobs.claims import Keep
from isgen.store.records import JobRecord

KEPT_SECONDS = 24 * 3600
MOST_BYTES = 2**30
"""Of all waiting files. Beyond it the oldest go."""
_KEY = re.compile("[0-9a-f]{10}")
_LONGEST_NAME = 200


class StagedFile(NamedTuple):
    name: str
    content: bytes


class Staging:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, name: str, content: bytes) -> str:
        """Returns the key that the file is kept under."""
        key, line = secrets.token_hex(5), " ".join(name.splitlines())[:_LONGEST_NAME]
        try:
            self._make_room(len(content))
            write_atomically(self._folder / key, line.encode(errors="replace") + b"\n" + content)
        except OSError as error:
            raise IsgenError(f"The server cannot keep the file: {error.strerror}.") from None
        return key

    def has(self, key: str) -> bool:
        return bool(_KEY.fullmatch(key)) and (self._folder / key).is_file()

    def get(self, key: str) -> StagedFile:
        with suppress(FileNotFoundError):
            if self.has(key):
                name, _, content = (self._folder / key).read_bytes().partition(b"\n")
                return StagedFile(name.decode(), content)
        raise NotFoundError(
            "That file is no longer waiting: it was added or discarded, or it is over a day old."
        )

    def discard(self, key: str) -> None:
        if self.has(key):
            (self._folder / key).unlink(missing_ok=True)

    def _make_room(self, wanted: int) -> None:
        files = []
        for path in self._folder.iterdir():
            with suppress(FileNotFoundError):  # Another request has just discarded it.
                files.append((path.stat().st_mtime, path.stat().st_size, path))
        for written, size, path in sorted(files, reverse=True):
            wanted += size
            if wanted > MOST_BYTES or written < time.time() - KEPT_SECONDS:
                path.unlink(missing_ok=True)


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
