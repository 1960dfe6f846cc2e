"""Which workers are alive."""

from collections import Counter

from sqlalchemy import Connection, select

from isgen.store.clock import Now
from isgen.store.jobs.claims import LEASE_SECONDS
from isgen.store.records import WorkerState, WorkerStatus
from isgen.store.schema import worker

_SILENT = worker.c.seen_at < Now() - LEASE_SECONDS


def beat(connection: Connection, name: str, state: WorkerState) -> None:
    values = {"state": state, "seen_at": Now()}
    if connection.execute(worker.update().where(worker.c.name == name).values(values)).rowcount == 0:
        connection.execute(worker.insert().values(name=name, **values))


def remove(connection: Connection, name: str) -> None:
    connection.execute(worker.delete().where(worker.c.name == name))


def remove_silent(connection: Connection) -> None:
    connection.execute(worker.delete().where(_SILENT))


def status(connection: Connection) -> WorkerStatus:
    states = Counter(connection.scalars(select(worker.c.state).where(~_SILENT)))
    return WorkerStatus(ready=states["ready"], compiling=states["compiling"])
