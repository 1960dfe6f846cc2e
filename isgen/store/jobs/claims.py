"""Job rows as a worker sees them. A claim holds while its token is in the row and its lease is renewed."""

from collections.abc import Callable
from dataclasses import replace
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Update, case, exists, func, select

from isgen.store.clock import Now
from isgen.store.jobs.jobs import READY
from isgen.store.records import Claim, JobState, Json
from isgen.store.schema import job
from isgen.store.schema import worker as workers

LEASE_SECONDS = 15.0
MAX_ATTEMPTS = 3
IDLE_SECONDS = 2.0
"""An idle worker that has been silent for longer is not counted on to take a job."""
GRACE_SECONDS = 0.3
"""How long a new job is left to the workers whose jobs matter less, before any other gives way."""

Keep = Callable[[Connection], int | None]
"""Stores a job's result, and returns the id of the dataset that it made, if any."""

_RUNNING = job.c.state == "running"
_UNCLAIMED = {"token": None, "lease_until": None}


def claim_next(connection: Connection, worker: str, least_priority: int | None = None) -> Claim | None:
    """Take the oldest queued job of the highest priority."""
    first = select(job.c.jid).where(READY).order_by(job.c.priority.desc(), job.c.jid).correlate(None)
    if least_priority is not None:
        first = first.where(job.c.priority >= least_priority)
    row = connection.execute(
        job.update()
        .where(job.c.jid == first.limit(1).with_for_update(skip_locked=True).scalar_subquery())
        .values(
            state="running",
            worker=worker,
            token=uuid4().hex,
            lease_until=Now() + LEASE_SECONDS,
            attempts=job.c.attempts + 1,
            started_at=Now(),
        )
        .returning(
            job.c.jid.label("job_id"),
            job.c.did.label("dataset_id"),
            *job.c["kind", "priority", "payload", "token"],
        )
    ).first()
    return None if row is None else Claim(**row._asdict())


def give_way(connection: Connection, claim: Claim, urgent: int) -> Claim | None:
    """Swap a job for one of priority ``urgent`` or more, if there is one that no idle worker will take.

    The swap is one step, so that one waiting job interrupts one worker. It costs no attempt.
    """
    ages = connection.scalars(select(Now() - job.c.created_at).where(READY, job.c.priority >= urgent)).all()
    if not ages:
        return None
    lesser = select(func.count()).where(_RUNNING, job.c.priority < claim.priority)
    new = sum(age < GRACE_SECONDS for age in ages)
    waiting = len(ages) - min(new, connection.execute(lesser).scalar_one())
    busy = exists().where(_RUNNING, job.c.worker == workers.c.name)
    idle = select(func.count()).where(
        workers.c.state == "ready", workers.c.seen_at > Now() - IDLE_SECONDS, ~busy
    )
    name = connection.scalar(
        select(job.c.worker).where(job.c.jid == claim.job_id, job.c.token == claim.token)
    )
    if name is None or waiting <= connection.execute(idle).scalar_one():
        return None
    if taken := claim_next(connection, name, urgent):
        connection.execute(_update(claim).values(state="queued", attempts=job.c.attempts - 1, **_UNCLAIMED))
    return taken


def refreshed(connection: Connection, claim: Claim) -> Claim:
    """The claim with its job's priority, which others may have changed since it was made."""
    priority = connection.execute(select(job.c.priority).where(job.c.jid == claim.job_id)).scalar_one()
    return replace(claim, priority=priority)


def renew(connection: Connection, claim: Claim) -> None:
    connection.execute(_update(claim).values(lease_until=Now() + LEASE_SECONDS))


def report(connection: Connection, claim: Claim, progress: Json | None) -> bool:
    """Record progress. False means stop: the job was cancelled, or the claim is lost."""
    update = _update(claim).where(~job.c.cancel_requested).values(progress=progress)
    return connection.execute(update).rowcount == 1


def finish(connection: Connection, claim: Claim, progress: Json | None, keep: Keep) -> bool:
    """Store the result and mark the job done, both or neither. False if it was cancelled or lost."""
    if not report(connection, claim, progress):  # This also locks the row until the commit.
        return False
    dataset_id = keep(connection)
    connection.execute(_ended(_update(claim), "done").values(did=dataset_id))
    return True


def end(connection: Connection, claim: Claim, state: JobState, error: str | None = None) -> None:
    connection.execute(_ended(_update(claim), state).values(error=error))


def requeue_expired(connection: Connection) -> None:
    _requeue(connection, job.c.lease_until < Now())


def requeue_from(connection: Connection, worker: str, *, crashed: bool) -> None:
    """Take back a worker's job. Only a crash counts against the job's attempts."""
    held = job.c.worker == worker
    if not crashed:
        connection.execute(job.update().where(_RUNNING, held).values(attempts=job.c.attempts - 1))
    _requeue(connection, held)


def _requeue(connection: Connection, abandoned: ColumnElement[bool]) -> None:
    cancelled = job.c.cancel_requested
    exhausted = ~cancelled & (job.c.attempts >= MAX_ATTEMPTS)
    reason = f"The job's worker died or froze {MAX_ATTEMPTS} times. Memory or disk space may have run out."
    connection.execute(
        job.update()
        .where(_RUNNING, abandoned)
        .values(
            state=case((cancelled, "cancelled"), (exhausted, "failed"), else_="queued"),
            error=case((exhausted, reason)),
            finished_at=case((cancelled | exhausted, Now())),
            progress=None,
            **_UNCLAIMED,
        )
    )


def _update(claim: Claim) -> Update:
    return job.update().where(job.c.jid == claim.job_id, job.c.token == claim.token)


def _ended(update: Update, state: JobState) -> Update:
    return update.values(state=state, finished_at=Now(), **_UNCLAIMED)
