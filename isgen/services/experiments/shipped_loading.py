"""Bringing the shipped runs into a database: the map's when it opens, and the sweeps afterwards."""

import hashlib
import os
from collections.abc import Callable
from functools import cache

from sqlalchemy import Connection

from isgen._support.console import share_bar
from isgen.evaluation.shipped import SHIPPED, count_shipped_parts, shipped_part
from isgen.store import Database, stamps
from isgen.store.experiments import run_changes
from isgen.store.experiments.shipped_runs import ShippedWriter

SWEEPS_VARIABLE = "ISGEN_SHIPPED_SWEEPS"
_ALL = 10**6
"""In place of a number of parts, once all are stored. Nobody then needs to open the file."""


def load_first_part(database: Database, on_change: Callable[[Connection], None]) -> None:
    _load_part(database, ShippedWriter(), 0, on_change)


def lacks_sweeps(database: Database) -> bool:
    """Whether some have yet to be stored. Never, if the user does without them."""
    if os.environ.get(SWEEPS_VARIABLE, "").lower() in ("0", "no", "off", "false"):
        return False
    with database.read() as connection:
        return _stored_parts(connection) < _ALL


def load_sweeps(database: Database) -> None:
    """Each table's are one short transaction, so other writers get their turn and any process can go on."""
    if lacks_sweeps(database):
        writer, parts = ShippedWriter(), count_shipped_parts()
        with share_bar("Loading the shipped sweeps, once") as show:
            for number in range(parts):
                _load_part(database, writer, number)
                show((number + 1) / parts)


def _load_part(
    database: Database,
    writer: ShippedWriter,
    number: int,
    on_change: Callable[[Connection], None] = lambda connection: None,
) -> None:
    with database.read() as connection:
        if _stored_parts(connection) != number:
            return
    part, stored = shipped_part(number), number + 1 if number + 1 < count_shipped_parts() else _ALL
    with database.write() as connection:
        run_changes.begin_change(connection, to_the_map=False)
        if _stored_parts(connection) == number:  # Another process may have been quicker.
            writer.put(connection, part)
            stamps.write(connection, "shipped_results", f"{_edition(connection)} {stored}")
            on_change(connection)


def _stored_parts(connection: Connection) -> int:
    """How many of these very runs' parts the database has, on this corpus."""
    edition, _, parts = stamps.read(connection, "shipped_results").partition(" ")
    return int(parts) if edition == _edition(connection) else 0


def _edition(connection: Connection) -> str:
    return _digest() + stamps.read(connection, "corpus")


@cache
def _digest() -> str:
    return hashlib.sha256(SHIPPED.read_bytes()).hexdigest()
