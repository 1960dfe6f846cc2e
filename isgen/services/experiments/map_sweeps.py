"""The sweeps that putting an algorithm on the map began."""

from sqlalchemy import Connection

from isgen.services.jobs.kinds import JobKind
from isgen.store.jobs import jobs


def map_sweeps(connection: Connection) -> dict[int, str]:
    """By the id of each that is still active, its algorithm."""
    active = jobs.active(connection, JobKind.SWEEP)
    return {job.id: job.payload["algorithms"][0] for job in active if job.payload.get("for_map")}


def stop_map_sweeps(connection: Connection, algorithm: str) -> None:
    """A sweep of the same runs that the user asked for goes on."""
    for sweep_id, name in map_sweeps(connection).items():
        if name == algorithm:
            jobs.cancel(connection, sweep_id)
