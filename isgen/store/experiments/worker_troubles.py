"""The algorithms that workers cannot run. Their machines may have other packages than the page's."""

import json
from collections.abc import Mapping

from sqlalchemy import Connection, select

from isgen.store.clock import Now
from isgen.store.jobs import jobs
from isgen.store.jobs.claims import LEASE_SECONDS
from isgen.store.schema import job, stamp, worker

SPARE_ENTRIES = 32
"""The latest so many are kept even without a row in ``worker``, which a new or silent one may yet get."""
_NAME = "worker_troubles"
_ROW = stamp.c.name == _NAME


def add(connection: Connection, worker_name: str, troubles: Mapping[str, str]) -> None:
    """Record why a worker cannot run these algorithms."""
    jobs.lock(connection)
    stored = _by_worker(connection)
    stored[worker_name] = stored.pop(worker_name, {}) | dict(troubles)
    wanted = {*connection.scalars(select(worker.c.name)), *list(stored)[-SPARE_ENTRIES:]}
    kept = {name: each for name, each in stored.items() if name in wanted}
    connection.execute(stamp.delete().where(_ROW))
    connection.execute(stamp.insert().values(name=_NAME, value=json.dumps(kept)))


def add_for_job(connection: Connection, job_id: int, troubles: Mapping[str, str]) -> None:
    """For the worker that is running this job."""
    if worker_name := connection.scalar(select(job.c.worker).where(job.c.jid == job_id)):
        add(connection, worker_name, troubles)


def of_living(connection: Connection) -> dict[str, dict[str, str]]:
    """By the name of each living worker, why it cannot run some algorithms."""
    living = select(worker.c.name).where(worker.c.seen_at >= Now() - LEASE_SECONDS).order_by(worker.c.name)
    stored = _by_worker(connection)
    return {name: stored.get(name, {}) for name in connection.scalars(living)}


def _by_worker(connection: Connection) -> dict[str, dict[str, str]]:
    return dict(json.loads(connection.scalar(select(stamp.c.value).where(_ROW)) or "{}"))
