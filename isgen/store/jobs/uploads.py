"""Uploaded tables that wait for a worker to measure them. Each lasts only as long as its job."""

from sqlalchemy import Connection, exists, select

from isgen.store.records import ACTIVE_STATES
from isgen.store.schema import job, upload


def stage(connection: Connection, job_id: int, packed: bytes) -> None:
    connection.execute(upload.insert().values(jid=job_id, packed=packed))


def packed_table(connection: Connection, job_id: int) -> bytes | None:
    packed: bytes | None = connection.scalar(select(upload.c.packed).where(upload.c.jid == job_id))
    return packed


def remove(connection: Connection, job_id: int) -> None:
    connection.execute(upload.delete().where(upload.c.jid == job_id))


def sweep(connection: Connection) -> None:
    """Remove those whose jobs have failed or were cancelled."""
    awaited = exists().where(job.c.jid == upload.c.jid, job.c.state.in_(ACTIVE_STATES))
    connection.execute(upload.delete().where(~awaited))
