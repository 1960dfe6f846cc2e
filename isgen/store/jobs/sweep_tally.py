"""What the parts of a sweep have reported, added up."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from isgen.store.schema.jobs import job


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
