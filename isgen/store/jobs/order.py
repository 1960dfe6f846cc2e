"""Where jobs stand in the queue: changing their priorities, and finding what goes before one."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, case, func, select

from isgen.store.clock import Now
from isgen.store.jobs.jobs import READY
from isgen.store.records import ACTIVE_STATES
from isgen.store.schema import has_id, job

Changes = Mapping[int, int]
"""A new priority for each old one. Jobs of any other priority keep it."""

_ACTIVE = job.c.state.in_(ACTIVE_STATES)
_RUNNING = job.c.state == "running"
_parent = job.alias("parent")
_WHOLE_ID = func.coalesce(_parent.c.jid, job.c.jid)
_WHOLE_KIND = func.coalesce(_parent.c.kind, job.c.kind)


def change(connection: Connection, job_id: int, changes: Changes) -> None:
    _change(connection, job.c.jid == job_id, changes)


def change_with_siblings(connection: Connection, job_id: int, changes: Changes) -> None:
    _change(connection, _with_siblings(job_id), changes)


def change_with_children(connection: Connection, job_id: int, changes: Changes) -> None:
    _change(connection, (job.c.jid == job_id) | (job.c.parent == job_id), changes)


def change_all_but_newest(connection: Connection, kind: str, changes: Changes) -> None:
    """Of the active jobs of this kind that have one of the old priorities, the newest stays as it is."""
    of_kind = job.c.kind == kind
    newest = connection.scalar(
        select(func.max(job.c.jid)).where(of_kind, _ACTIVE, job.c.priority.in_(changes))
    )
    if newest is not None:
        _change(connection, of_kind & (job.c.jid < newest), changes)


def seconds_worked(connection: Connection, job_id: int) -> float:
    """How long workers have spent on a job and its siblings, in the last attempt at each."""
    ended_at = case((_RUNNING, Now()), else_=job.c.finished_at)
    return connection.scalar(select(func.sum(ended_at - job.c.started_at)).where(_with_siblings(job_id))) or 0


def ahead_of(connection: Connection, job_id: int) -> dict[str, int] | None:
    """How many jobs of each kind go before this one, the most urgent kind first. None unless it waits.

    A parent waits while none of its children runs, and its children count as one job of its kind.
    """
    own = has_id(job.c.jid, job_id)
    if not connection.scalar(select(job.c.jid).where(own, job.c.state == "queued")):
        return None
    with_parts = own | (job.c.parent == job_id)
    first = connection.execute(
        select(*job.c["jid", "state", "priority"])
        .where(with_parts, _RUNNING | READY)
        .order_by(_RUNNING.desc(), job.c.priority.desc(), job.c.jid)
        .limit(1)
    ).first()
    if first is None or first.state == "running":
        return None
    is_earlier = (job.c.priority == first.priority) & (_RUNNING | (job.c.jid < first.jid))
    query = (
        _in_line(_WHOLE_KIND, func.count(_WHOLE_ID.distinct()))
        .where((job.c.priority > first.priority) | is_earlier)
        .group_by(_WHOLE_KIND)
        .order_by(func.max(job.c.priority).desc(), func.min(job.c.jid))
    )
    return dict(connection.execute(query).all())


def ahead_of_each(connection: Connection) -> dict[int, dict[str, int]]:
    """As ``ahead_of``, by the id of every waiting job that is no parent's part, in one pass."""
    rows = connection.execute(
        _in_line(_WHOLE_ID, _WHOLE_KIND, job.c.state).order_by(
            job.c.priority.desc(), _RUNNING.desc(), job.c.jid
        )
    ).all()
    running = {job_id for job_id, _, state in rows if state == "running"}
    ahead: Counter[str] = Counter()
    found = {}
    for job_id, kind, _ in rows:
        if job_id not in found:
            found[job_id] = dict(ahead)
            ahead[kind] += 1
    return {job_id: kinds for job_id, kinds in found.items() if job_id not in running}


def _in_line(*columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    """The jobs that are running or could be claimed, each beside its parent if that is waiting for it."""
    waits_for_it = (_parent.c.jid == job.c.parent) & (_parent.c.state == "queued")
    return select(*columns).outerjoin_from(job, _parent, waits_for_it).where(_ACTIVE, _RUNNING | READY)


def _with_siblings(job_id: int) -> ColumnElement[bool]:
    own = job.alias("own")
    parent_id = select(own.c.parent).where(own.c.jid == job_id).scalar_subquery()
    return (job.c.jid == job_id) | (job.c.parent == parent_id)


def _change(connection: Connection, chosen: ColumnElement[bool], changes: Changes) -> None:
    # Two workers that each hold their own row would deadlock if they waited for each other's.
    unlocked = (
        select(job.c.jid)
        .where(chosen, _ACTIVE, job.c.priority.in_(changes))
        .correlate(None)
        .with_for_update(skip_locked=True)
    )
    priority = case(dict(changes), value=job.c.priority)
    connection.execute(job.update().where(job.c.jid.in_(unlocked)).values(priority=priority))
