"""Which built-in algorithms cannot run, for want of their packages.

Workers make the runs, so their word counts. Where none is alive, this machine's packages decide.
"""

from __future__ import annotations

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import Connection

from isgen.evaluation.outcome import UnavailableError
from isgen.learners import LEARNERS
from isgen.learners.packages import is_missing
from isgen.services.jobs.kinds import JobKind, Priority
from isgen.services.jobs.queue import queue_evaluation
from isgen.store import Database
from isgen.store.experiments import algorithms, run_queries, worker_troubles
from isgen.store.experiments.error_reader import ErrorReader
from isgen.store.jobs import jobs

if TYPE_CHECKING:
    from isgen.evaluation.setups import LearnerInfo
    from isgen.services.jobs.attempt import Attempt


def unavailable(connection: Connection) -> dict[str, str]:
    """Give the reason, by algorithm. One worker's lack is enough, since any worker may take a job."""
    living = worker_troubles.of_living(connection)
    found = {} if living else _lacking_here()
    for worker, troubles in living.items():
        host = worker.rpartition("@")[2]
        place = "here" if host == socket.gethostname() else f"on {host}"
        for name, trouble in troubles.items():
            reason = trouble.replace("cannot run here", f"cannot run {place}", 1)
            found[name] = f"{reason} Then restart the workers."
    # A user's own algorithm may have taken a built-in one's name.
    taken = {each.learner.name for each in algorithms.added(connection)} if found else set()
    return {name: found[name] for name in sorted(found.keys() - taken)}


def announce(database: Database, worker: str) -> None:
    """For a worker that starts: record what it lacks, and queue the runs that earlier ones passed over."""
    lacking = _lacking_here()
    if lacking:
        with database.write() as connection:
            worker_troubles.add(connection, worker, lacking)
    if dataset_ids := _passed_over(database, lacking):
        with database.write() as connection:
            jobs.lock(connection)
            for dataset_id in sorted(run_queries.own_dataset_ids(connection) & dataset_ids):
                if not jobs.active_on(connection, JobKind.EVALUATE, dataset_id):
                    queue_evaluation(connection, dataset_id, priority=Priority.LOWER)


@contextmanager
def passing_over_unavailable(attempt: Attempt, learner: LearnerInfo) -> Iterator[None]:
    """A package that is installed may yet fail to load, which shows only when a worker tries it."""
    try:
        yield
    except UnavailableError as error:
        if learner.origin == "built-in":
            with attempt.database.write() as connection:
                worker_troubles.add_for_job(connection, attempt.claim.job_id, {learner.name: str(error)})


def _lacking_here() -> dict[str, str]:
    """No package is imported to find out, since that would take seconds."""
    return {each.name: each.trouble for each in LEARNERS if is_missing(each.package) and each.trouble}


def _passed_over(database: Database, lacking: dict[str, str]) -> set[int]:
    """The user's evaluated datasets that lack only runs whose packages are installed by now."""
    with database.snapshot() as connection:
        if not (own := run_queries.own_dataset_ids(connection)):
            return set()
        table = ErrorReader("error").table(connection)
    tried = table.failed | np.isfinite(table.errors)
    basic = np.isin(table.algorithms, [each.name for each in LEARNERS if not each.package])
    installed = [each.name for each in LEARNERS if each.package and each.name not in lacking]
    wanted = tried[:, basic].all(axis=1) & ~tried[:, np.isin(table.algorithms, installed)].all(axis=1)
    return own & set(table.dataset_ids[wanted].tolist())
