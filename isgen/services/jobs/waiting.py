"""Who goes first among the jobs that users wait for, and the sentence that says what a job waits for."""

from sqlalchemy import Connection

from isgen._support.text import counted
from isgen.services.jobs.kinds import JobKind, Priority
from isgen.store.jobs import order, workers
from isgen.store.records import Claim, WorkerStatus

PRIORITY_AFTER_SECONDS: dict[float, int] = {
    0: Priority.ASKED,
    2.5: Priority.ASKED - 1,
    10: Priority.RAISED - 1,
    40: Priority.MEMBERS - 1,
    160: Priority.MEMBERS - 2,
    640: Priority.MEMBERS - 3,
    2560: Priority.MEMBERS - 4,
    10_240: Priority.MEMBERS - 5,
    40_960: Priority.MEMBERS - 6,
}
"""The priority of a sweep, a batch or a new metric once workers have spent so long on it.

This is a multilevel feedback queue: short work ends first, although nobody knows beforehand how long it is.
A job that gives way loses the run under way, so the steps are few and each is four times the last.
"""
NO_WORKER = "Waiting for a worker, since none is running."
_LEVELS = frozenset(PRIORITY_AFTER_SECONDS.values())
_POSTPONING: order.Changes = {
    Priority.RAISED: Priority.POSTPONED,
    Priority.NORMAL: Priority.LOW,
    Priority.MEMBERS: Priority.LOW,
}
_NOUNS: dict[str, tuple[str, str]] = {
    JobKind.GENERATE: ("search", "searches"),
    JobKind.GAPS: ("batch", "batches"),
    JobKind.GAP: ("search of a cancelled batch", "searches of cancelled batches"),
    JobKind.SERIES: ("series", "series"),
    JobKind.WEAKNESSES: ("search for weaknesses", "searches for weaknesses"),
    JobKind.EVALUATE: ("dataset's evaluation", "datasets' evaluations"),
    JobKind.SWEEP: ("sweep", "sweeps"),
    JobKind.SWEEP_PART: ("part of a cancelled sweep", "parts of cancelled sweeps"),
    JobKind.VERIFY: ("rerun", "reruns"),
    JobKind.SCORE: ("new metric", "new metrics"),
    JobKind.ADD: ("upload", "uploads"),
    JobKind.REMEASURE: ("update of the features", "updates of the features"),
}


def lower_with_time(connection: Connection, claim: Claim) -> None:
    """Give a job that began as ``ASKED``, and its siblings, the priority that their time so far leaves."""
    if claim.priority in _LEVELS:
        worked = order.seconds_worked(connection, claim.job_id)
        reached = (priority for seconds, priority in PRIORITY_AFTER_SECONDS.items() if seconds <= worked)
        due = min(reached, default=Priority.ASKED)
        if claim.priority > due:
            higher = {level: due for level in _LEVELS if level > due}
            order.change_with_siblings(connection, claim.job_id, higher)


def postpone_evaluations(connection: Connection) -> None:
    """Call this when queueing ``ASKED`` work, so that it never waits for a backlog of earlier datasets.

    The newest dataset keeps its place, since its user may still be looking at it.
    """
    order.change_all_but_newest(connection, JobKind.EVALUATE, _POSTPONING)


def waits_for(connection: Connection, job_id: int, *, has_begun: bool = False) -> str | None:
    """Say what a job waits for. None if it is running or has ended.

    For a parent that ``has_begun``, the moment between two of its parts is no wait.
    """
    ahead = order.ahead_of(connection, job_id)
    if ahead is None:
        return None
    status = workers.status(connection)
    return None if has_begun and status.ready and not ahead else _sentence(ahead, status)


def all_waits(connection: Connection) -> dict[int, str]:
    status = workers.status(connection)
    return {job_id: _sentence(ahead, status) for job_id, ahead in order.ahead_of_each(connection).items()}


def _sentence(ahead: dict[str, int], status: WorkerStatus) -> str:
    if not status.alive:
        return NO_WORKER
    if not status.ready:
        return "Waiting for the workers to start."
    if not ahead:
        return "Waiting for the next free worker."
    *first, last = (
        counted(count, *_NOUNS.get(kind, ("other job", "other jobs"))) for kind, count in ahead.items()
    )
    return f"Waiting behind {', '.join(first)}{' and ' if first else ''}{last}."
