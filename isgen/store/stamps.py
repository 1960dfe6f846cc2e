"""Short texts that say which version of something the database holds, or what its users look at."""

import json
from typing import Literal

from sqlalchemy import Connection, select

from isgen.store.schema import stamp

Name = Literal["datasets", "corpus", "experiments", "results", "shipped_results", "watched"]


def read(connection: Connection, name: Name) -> str:
    return str(connection.scalar(select(stamp.c.value).where(stamp.c.name == name)))


def write(connection: Connection, name: Name, value: str) -> None:
    connection.execute(stamp.update().where(stamp.c.name == name).values(value=value))


def watched(connection: Connection) -> list[str]:
    """The algorithms that a map was last coloured by."""
    return list(json.loads(read(connection, "watched")))


def watch(connection: Connection, algorithms: list[str]) -> None:
    write(connection, "watched", json.dumps(algorithms))
