"""What the handler of a job works with."""

import time
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext

from sqlalchemy import Connection

from isgen.data import Dataset, unpack
from isgen.evaluation.sandbox.runner import BACKGROUND, Sandbox
from isgen.evaluation.setups import Setup
from isgen.services.jobs.kinds import Priority
from isgen.services.jobs.outages import RETRY_SECONDS
from isgen.services.jobs.waiting import lower_with_time
from isgen.store import Database, OutageError
from isgen.store.jobs import claims, order, uploads
from isgen.store.jobs.claims import Keep
from isgen.store.records import Claim, Json

REPORT_SECONDS = 0.1
REVIEW_SECONDS = 1.0
"""How often a job's time so far is added up, which reads all of a sweep's parts."""


class StoppedError(Exception):
    """The job was cancelled, or another worker has taken it over."""


class GaveWayError(Exception):
    """The job is back in the queue, and its worker has claimed a more urgent one."""

    def __init__(self, urgent: Claim) -> None:
        self.urgent = urgent


class Attempt:
    def __init__(self, database: Database, claim: Claim, sandbox: Sandbox) -> None:
        self.database = database
        self.claim = claim
        self.progress: Json | None = None
        self._next_report = self._next_review = 0.0
        self._sandbox = sandbox

    @property
    def report_is_due(self) -> bool:
        return time.monotonic() >= self._next_report

    def sandbox_for(self, setups: Iterable[Setup]) -> AbstractContextManager[Sandbox]:
        """The worker's own, or a new one for a user's classifier, whose module may have been edited."""
        is_ours = all(setup.learner.origin == "built-in" for setup in setups)
        return nullcontext(self._sandbox) if is_ours else Sandbox(BACKGROUND)

    def table(self) -> Dataset:
        """The one that the job was submitted with."""
        return unpack(self.packed_table())

    def packed_table(self) -> bytes:
        with self.database.read() as connection:
            packed = uploads.packed_table(connection, self.claim.job_id)
        if packed is None:
            raise StoppedError
        return packed

    def report(self, progress: Json) -> None:
        """Call this often: it writes ten times a second at most, and raises when the job should stop.

        The work goes on while the database is away.
        """
        self.progress = progress
        if not self.report_is_due:
            return
        try:
            with self.database.write() as connection:
                wanted = claims.report(connection, self.claim, progress)
                urgent = self._give_way(connection) if wanted else None
        except OutageError:
            self._next_report = time.monotonic() + RETRY_SECONDS
            return
        if not wanted:
            raise StoppedError
        if urgent:
            raise GaveWayError(urgent)
        self._next_report = time.monotonic() + REPORT_SECONDS

    def step_down(self, changes: order.Changes, progress: Json) -> None:
        """Go on at a lower priority, unless a more urgent job is waiting."""
        if self.claim.priority in changes:
            with self.database.write() as connection:
                order.change(connection, self.claim.job_id, changes)
            self._next_report = 0.0
            self.report(progress)

    def _give_way(self, connection: Connection) -> Claim | None:
        """Swap the job for a more urgent one, if any is waiting, and return that."""
        if self.claim.priority >= Priority.IMMEDIATE:
            return None
        if time.monotonic() >= self._next_review:
            lower_with_time(connection, self.claim)
            self._next_review = time.monotonic() + REVIEW_SECONDS
        self.claim = claims.refreshed(connection, self.claim)
        return claims.give_way(connection, self.claim, self.claim.priority + 1)


Handler = Callable[[Attempt], Keep]
"""Does a job's work, and returns the function that stores its result as the job is marked done."""
