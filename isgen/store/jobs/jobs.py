"""Job rows as their owner sees them: submit, look, cancel, dismiss."""

from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Insert, case, exists, func, select, true, union_all

from isgen.errors import InputError
from isgen.store.clock import Now
from isgen.store.records import ACTIVE_STATES, JobRecord, Json
from isgen.store.schema import dataset, has_id, job

MAX_QUEUED = 5000
LISTED_QUEUED = 30
_ADVISORY_LOCK = int.from_bytes(b"jobs")
_ACTIVE = job.c.state.in_(ACTIVE_STATES)
_child = job.alias("child")
READY = (job.c.state == "queued") & ~exists().where(
    _child.c.parent == job.c.jid, _child.c.state.in_(ACTIVE_STATES)
).correlate(job)
"""A batch stays queued until its last child has ended."""


def submit(
    connection: Connection,
    kind: str,
    payload: Json,
    priority: int,
    parent_id: int | None = None,
    dataset_id: int | None = None,
) -> int:
    insert = _new(kind, priority, parent_id).values(did=dataset_id, payload=payload)
    return int(connection.execute(insert.returning(job.c.jid)).scalar_one())


def lock(connection: Connection) -> None:
    """Makes those who look for a job before they submit it take turns, as SQLite's writers always do."""
    if connection.dialect.name == "postgresql":
        connection.execute(select(func.pg_advisory_xact_lock(_ADVISORY_LOCK)))


def twin(connection: Connection, kind: str, essentials: Json) -> int | None:
    """The id of an active job of this kind whose payload has all of these. Call ``lock`` first."""
    alike = (each.id for each in active(connection, kind) if essentials.items() <= each.payload.items())
    return next(alike, None)


def check_room(connection: Connection, wanted: int = 1) -> None:
    """For what a user asks for. The job that follows a finished one is never refused."""
    queued = connection.execute(select(func.count()).where(job.c.state == "queued")).scalar_one()
    if queued + wanted > MAX_QUEUED:
        raise InputError(
            f"The queue is full: {queued:,} jobs are waiting, this would add {wanted:,}, and the limit is "
            f"{MAX_QUEUED:,}. Wait for the workers, or cancel some jobs."
        )


def submit_batch(
    connection: Connection,
    parent: tuple[str, Json],
    kind: str,
    parts: Sequence[tuple[Json, int | None]],
    priority: int,
) -> int:
    """A parent of this kind and payload, with a child for each payload and dataset."""
    check_room(connection, len(parts) + 1)
    parent_id = submit(connection, *parent, priority)
    connection.execute(
        _new(kind, priority, parent_id), [{"payload": payload, "did": did} for payload, did in parts]
    )
    return parent_id


def _new(kind: str, priority: int, parent_id: int | None) -> Insert:
    fresh = {
        "state": "queued",
        "attempts": 0,
        "cancel_requested": False,
        "dismissed": False,
        "created_at": Now(),
    }
    return job.insert().values(kind=kind, priority=priority, parent=parent_id, **fresh)


def by_id(connection: Connection, job_id: int) -> JobRecord | None:
    return next(iter(_records(connection, has_id(job.c.jid, job_id))), None)


def every(connection: Connection) -> Sequence[JobRecord]:
    return _records(connection, true())


def recent(connection: Connection, kind: str, finished: int) -> Sequence[JobRecord]:
    """Those running, the newest queued, and the last to end that nobody dismissed. No children."""
    of_kind = select(job.c.jid).where(job.c.kind == kind, job.c.parent.is_(None))
    ended = of_kind.where(~_ACTIVE, ~job.c.dismissed).order_by(job.c.finished_at.desc(), job.c.jid.desc())
    queued = of_kind.where(job.c.state == "queued").order_by(job.c.jid.desc()).limit(LISTED_QUEUED)
    shown = union_all(
        of_kind.where(job.c.state == "running"),
        select(queued.subquery()),
        select(ended.limit(finished).subquery()),
    )
    return _records(connection, job.c.jid.in_(shown))


def children(connection: Connection, parent_id: int) -> Sequence[JobRecord]:
    return _records(connection, job.c.parent == parent_id)


def active(connection: Connection, kind: str) -> Sequence[JobRecord]:
    return _records(connection, (job.c.kind == kind) & _ACTIVE & ~job.c.cancel_requested)


def active_kinds(connection: Connection) -> set[str]:
    return set(connection.scalars(select(job.c.kind).where(_ACTIVE).distinct()))


def any_active_at(connection: Connection, priority: int) -> bool:
    return (
        connection.scalar(select(job.c.jid).where(_ACTIVE, job.c.priority == priority).limit(1)) is not None
    )


def version(connection: Connection) -> str:
    """Changes whenever a job is submitted, starts, ends, is asked to cancel or is dismissed.

    It is read from indexes and the running rows. A stamp would make all of PostgreSQL's workers take turns.
    """
    running = job.c.state == "running"
    signs = (
        select(func.max(job.c.jid)),
        select(func.count()).where(job.c.state == "queued"),
        select(func.count()).where(running),
        select(func.max(job.c.started_at)).where(running),
        select(func.sum(job.c.jid)).where(running),
        select(func.sum(job.c.attempts)).where(running),
        select(func.count()).where(running, job.c.cancel_requested),
        select(func.count()).where(job.c.dismissed == true()),
    )
    return "-".join(map(str, connection.execute(select(*(sign.scalar_subquery() for sign in signs))).one()))


def version_of_kind(connection: Connection, kind: str) -> str:
    """Changes whenever a job of this kind is submitted or ends."""
    submitted, ended = connection.execute(
        select(func.count(), func.count(job.c.finished_at)).where(job.c.kind == kind)
    ).one()
    return f"{submitted}-{ended}"


def count_queued(connection: Connection, kind: str) -> int:
    wanted = (job.c.state == "queued", job.c.kind == kind, job.c.parent.is_(None))
    return connection.execute(select(func.count()).where(*wanted)).scalar_one()


def any_queued(connection: Connection) -> bool:
    return connection.scalar(select(job.c.jid).where(READY).limit(1)) is not None


def active_on(connection: Connection, kind: str, dataset_id: int) -> int | None:
    """The id of a job of this kind that is queued or running on a dataset."""
    wanted = (job.c.did == dataset_id, job.c.kind == kind, _ACTIVE, ~job.c.cancel_requested)
    job_id: int | None = connection.scalar(select(job.c.jid).where(*wanted).limit(1))
    return job_id


def any_on(connection: Connection, dataset_id: int) -> bool:
    """Whether a stored dataset has ever had a job."""
    return connection.scalar(select(job.c.jid).where(job.c.did == dataset_id).limit(1)) is not None


def count_worked_on(connection: Connection, kind: str, dataset_ids: Sequence[int]) -> int:
    """How many of these datasets have a job of this kind queued or running."""
    wanted = (job.c.did.in_(dataset_ids), job.c.kind == kind, _ACTIVE, ~job.c.cancel_requested)
    return connection.execute(select(func.count(job.c.did.distinct())).where(*wanted)).scalar_one()


def cancel(connection: Connection, job_id: int) -> None:
    """A batch takes its children with it. A job that has ended leaves its follow-up alone."""
    if connection.scalar(select(job.c.jid).where(has_id(job.c.jid, job_id), _ACTIVE)):
        _cancel(connection, (job.c.jid == job_id) | (job.c.parent == job_id))


def cancel_on(connection: Connection, dataset_id: int) -> None:
    _cancel(connection, job.c.did == dataset_id)


def _cancel(connection: Connection, chosen: ColumnElement[bool]) -> None:
    """End a queued job, or ask a running one to stop."""
    queued = job.c.state == "queued"
    connection.execute(
        job.update()
        .where(chosen, _ACTIVE)
        .values(
            cancel_requested=True,
            state=case((queued, "cancelled"), else_=job.c.state),
            finished_at=case((queued, Now())),
        )
    )


def dismiss(connection: Connection, job_id: int) -> None:
    connection.execute(job.update().where(has_id(job.c.jid, job_id), ~_ACTIVE).values(dismissed=True))


def supersede(connection: Connection, job_id: int, successor_id: int) -> None:
    """Dismiss a parent that has ended, and note which job carries on in its place."""
    values = {"dismissed": True, "progress": {"successor": successor_id}}
    connection.execute(job.update().where(job.c.jid == job_id).values(values))


def last_successor(connection: Connection, first: int) -> JobRecord:
    """The job that stands in this one's place by now, which is itself unless it was superseded."""
    (record,) = _records(connection, job.c.jid == first)
    while successor_id := (record.progress or {}).get("successor"):
        (record,) = _records(connection, job.c.jid == successor_id)
    return record


def _records(connection: Connection, condition: ColumnElement[bool]) -> Sequence[JobRecord]:
    """Oldest first."""
    query = select(
        *job.c["kind", "state", "priority", "payload", "progress", "attempts", "cancel_requested", "error"],
        job.c.jid.label("id"),
        job.c.parent.label("parent_id"),
        job.c.did.label("dataset_id"),
        dataset.c.name.label("dataset_name"),
    )
    rows = connection.execute(query.outerjoin_from(job, dataset).where(condition).order_by(job.c.jid))
    return [JobRecord(**row._asdict()) for row in rows]


class SweepTally(NamedTuple):
    done: int
    error: str | None
    timed_out: int
    failed: int


def sweep_tally(connection: Connection, sweep_id: int) -> SweepTally:
    done, timed_out, failed = (
        func.coalesce(func.sum(job.c.progress[key].as_integer()), 0)
        for key in ("done", "timed_out", "failed")
    )
    query = select(done, func.max(job.c.error), timed_out, failed).where(job.c.parent == sweep_id)
    return SweepTally(*connection.execute(query).one())
