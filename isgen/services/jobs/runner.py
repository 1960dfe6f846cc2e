"""A worker's side of the job system: claim, run, finish, and keep the leases honest."""

import logging
import time
from collections.abc import Mapping
from contextlib import suppress
from types import MappingProxyType

from isgen.errors import IsgenError
from isgen.evaluation.sandbox.runner import BACKGROUND, Sandbox
from isgen.services.datasets import remeasuring, uploads
from isgen.services.experiments import evaluator, stored_runs, sweeps
from isgen.services.generation import generator, series, weaknesses
from isgen.services.jobs.attempt import Attempt, GaveWayError, Handler, StoppedError
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.outages import LongOutageError, outlast_outage
from isgen.services.jobs.queue import close_parent
from isgen.store import Database, OutageError, StorageError
from isgen.store.jobs import claims, jobs, workers
from isgen.store.records import Claim, JobState, WorkerState

HANDLERS: Mapping[str, Handler] = MappingProxyType(
    {
        JobKind.GENERATE: generator.run_job,
        JobKind.GAPS: close_parent,
        JobKind.GAP: generator.run_gap,
        JobKind.SERIES: series.run_job,
        JobKind.WEAKNESSES: weaknesses.run_job,
        JobKind.EVALUATE: evaluator.run_job,
        JobKind.SWEEP: close_parent,
        JobKind.SWEEP_PART: sweeps.run_part,
        JobKind.VERIFY: stored_runs.run_verification,
        JobKind.SCORE: stored_runs.run_scoring,
        JobKind.ADD: uploads.run_job,
        JobKind.REMEASURE: remeasuring.run_job,
    }
)
UNEXPECTED = "The job failed unexpectedly. The worker's log has the details."
GAP_SECONDS = claims.LEASE_SECONDS / 2
"""A longer time between two beats means that the database, or this machine, stood still."""

logger = logging.getLogger(__name__)


class Runner:
    """One thread runs jobs, and another may call ``beat`` meanwhile."""

    def __init__(self, database: Database, name: str, handlers: Mapping[str, Handler] = HANDLERS) -> None:
        self._database = database
        self._name = name
        self._handlers = handlers
        self._claim: Claim | None = None
        self._sandbox = Sandbox(BACKGROUND)
        self._last_beat: float | None = None
        self._in_touch_since = 0.0

    def run_queued(self) -> None:
        """Run jobs until none is queued. An outage of the database is waited out, and uses no attempt."""
        while True:
            try:
                return self._run_until_idle()
            except OutageError:
                self._give_back_after_outage()

    def close(self) -> None:
        """End the classifiers' process, which otherwise waits for more work until this one ends."""
        self._sandbox.close()

    def beat(self, state: WorkerState) -> bool:
        """Show a sign of life, renew the lease and sweep. True if a job waits while this worker is idle."""
        claim, last_beat, self._last_beat = self._claim, self._last_beat, None
        with self._database.write() as connection:
            workers.beat(connection, self._name, state)
            if claim:
                claims.renew(connection, claim)
        self._last_beat = now = time.monotonic()
        if last_beat is None or now - last_beat > GAP_SECONDS:
            self._in_touch_since = now
        with self._database.write() as connection:
            # Nobody can renew a lease during an outage, so the others get a whole lease's time after it.
            if now - self._in_touch_since >= claims.LEASE_SECONDS:
                claims.requeue_expired(connection)
                workers.remove_silent(connection)
            return state == "ready" and claim is None and jobs.any_queued(connection)

    def _run_until_idle(self) -> None:
        urgent = None
        while claim := urgent or self._claim_next():
            self._claim = claim
            try:
                urgent = self._run(claim)
            finally:
                self._claim = None

    def _give_back_after_outage(self) -> None:
        while True:
            with suppress(LongOutageError):
                return outlast_outage(self._give_back)

    def _give_back(self) -> None:
        """Queue again whatever this worker holds. A claim whose commit was cut off may be among it."""
        with self._database.write() as connection:
            claims.requeue_from(connection, self._name, crashed=False)

    def _claim_next(self) -> Claim | None:
        with self._database.write() as connection:
            return claims.claim_next(connection, self._name)

    def _run(self, claim: Claim) -> Claim | None:
        """Returns the job that this one gave way to, if any."""
        try:
            self._attempt(claim)
        except GaveWayError as error:
            return error.urgent
        except StoppedError:
            self._end(claim, "cancelled")
            self._give_back()
        except StorageError:
            raise  # An outage is waited out. After any other, the lease runs out and the job is tried again.
        except IsgenError as error:
            self._end(claim, "failed", str(error))  # Its hint may be the only remedy.
        except Exception:
            logger.exception("Job %d failed", claim.job_id)
            self._end(claim, "failed", UNEXPECTED)
        return None

    def _attempt(self, claim: Claim) -> None:
        if claim.kind not in self._handlers:
            raise IsgenError(f"This worker cannot run jobs of the kind {claim.kind!r}. Upgrade its isgen.")
        attempt = Attempt(self._database, claim, self._sandbox)
        keep = self._handlers[claim.kind](attempt)

        def finish() -> bool:
            with self._database.write() as connection:
                return claims.finish(connection, claim, attempt.progress, keep)

        if not outlast_outage(finish):
            raise StoppedError

    def _end(self, claim: Claim, state: JobState, error: str | None = None) -> None:
        with self._database.write() as connection:
            claims.end(connection, claim, state, error)


def retire_worker(database: Database, name: str, *, crashed: bool) -> None:
    """Forget a worker that has ended, and queue its job again without waiting for the lease."""
    with database.write() as connection:
        workers.remove(connection, name)
        claims.requeue_from(connection, name, crashed=crashed)
