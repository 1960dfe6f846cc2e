"""A worker's side of the job system: claim, run, finish, and keep the leases honest."""

import logging
from collections.abc import Mapping
from types import MappingProxyType

from isgen.errors import IsgenError
from isgen.experiments.sandbox import BACKGROUND, Sandbox
from isgen.services.datasets import remeasuring, uploads
from isgen.services.experiments import evaluator, stored_runs, sweeps
from isgen.services.generation import generator, series
from isgen.services.jobs.attempt import Attempt, GaveWayError, Handler, StoppedError
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.queue import close_parent
from isgen.store import Database, StorageError
from isgen.store.jobs import claims, jobs, workers
from isgen.store.records import Claim, JobState, WorkerState

HANDLERS: Mapping[str, Handler] = MappingProxyType(
    {
        JobKind.GENERATE: generator.run_job,
        JobKind.GAPS: close_parent,
        JobKind.GAP: generator.run_gap,
        JobKind.SERIES: series.run_job,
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

logger = logging.getLogger(__name__)


class Runner:
    """One thread runs jobs, and another may call ``beat`` meanwhile."""

    def __init__(self, database: Database, name: str, handlers: Mapping[str, Handler] = HANDLERS) -> None:
        self._database = database
        self._name = name
        self._handlers = handlers
        self._claim: Claim | None = None
        self._sandbox = Sandbox(BACKGROUND)

    def run_queued(self) -> None:
        """Run jobs until none is queued."""
        urgent = None
        while claim := urgent or self._claim_next():
            self._claim = claim
            try:
                urgent = self._run(claim)
            finally:
                self._claim = None

    def close(self) -> None:
        """End the classifiers' process, which otherwise waits for more work until this one ends."""
        self._sandbox.close()

    def beat(self, state: WorkerState) -> bool:
        """Show a sign of life, renew the lease and sweep. True if a job waits while this worker is idle."""
        claim = self._claim
        with self._database.write() as connection:
            workers.beat(connection, self._name, state)
            if claim:
                claims.renew(connection, claim)
        with self._database.write() as connection:
            claims.requeue_expired(connection)
            workers.remove_silent(connection)
            return state == "ready" and claim is None and jobs.any_queued(connection)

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
        except StorageError:
            raise  # No fault of the job's: its lease runs out, and it is tried again.
        except IsgenError as error:
            self._end(claim, "failed", str(error))
        except Exception as error:
            logger.exception("Job %d failed", claim.job_id)
            self._end(claim, "failed", f"{UNEXPECTED} Python raised `{error!r}`.")
        return None

    def _attempt(self, claim: Claim) -> None:
        if claim.kind not in self._handlers:
            raise IsgenError(f"This worker cannot run jobs of the kind {claim.kind!r}. Upgrade its isgen.")
        attempt = Attempt(self._database, claim, self._sandbox)
        keep = self._handlers[claim.kind](attempt)
        with self._database.write() as connection:
            if not claims.finish(connection, claim, attempt.progress, keep):
                raise StoppedError

    def _end(self, claim: Claim, state: JobState, error: str | None = None) -> None:
        with self._database.write() as connection:
            claims.end(connection, claim, state, error)


def retire_worker(database: Database, name: str, *, crashed: bool) -> None:
    """Forget a worker that has ended, and queue its job again without waiting for the lease."""
    with database.write() as connection:
        workers.remove(connection, name)
        claims.requeue_from(connection, name, crashed=crashed)
