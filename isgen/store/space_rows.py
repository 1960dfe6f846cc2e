"""Reading and writing fitted spaces and layers."""

import hashlib
import json
from itertools import count
from uuid import uuid4

from sqlalchemy import Connection, select, union

from isgen.store.records import Json
from isgen.store.schema import dataset, generation, job, layer, space, stamp


def version(connection: Connection) -> str:
    spaces = connection.execute(select(*space.c["name", "digest", "identity"]).order_by(space.c.name))
    layers = connection.execute(select(*layer.c["name", "identity"]).order_by(layer.c.name))
    return hashlib.sha256(repr([*map(tuple, spaces), *map(tuple, layers)]).encode()).hexdigest()[:16]


def identity(connection: Connection, name: str) -> str | None:
    """That of the space or the layer of this name."""
    query = union(*(select(table.c.identity).where(table.c.name == name) for table in (space, layer)))
    found: str | None = connection.scalar(query) if name.isprintable() else None
    return found


def definitions(connection: Connection) -> dict[str, Json]:
    return {row.name: row.definition for row in connection.execute(select(*space.c["name", "definition"]))}


def definition(connection: Connection, name: str) -> Json | None:
    query = select(space.c.definition).where(space.c.name == name)
    found: Json | None = connection.scalar(query) if name.isprintable() else None
    return found


def content(connection: Connection, name: str) -> bytes | None:
    found: bytes | None = connection.scalar(select(space.c.content).where(space.c.name == name))
    return found


def add(
    connection: Connection, wanted: str, definition: Json, content: bytes | None, reserved: set[str]
) -> str:
    """Store a space under the first free name, unless the very same is there already, and return the name.

    A name that a request still holds is not free, or its target would be drawn in the wrong space.
    """
    lock(connection)
    digest = hashlib.sha256(json.dumps(definition).encode() + (content or b"")).hexdigest()
    digests = {row.name: row.digest for row in connection.execute(select(*space.c["name", "digest"]))}
    requested = union(
        *(select(column["space"].as_string()) for column in (generation.c.request, job.c.payload))
    )
    taken = {*reserved, *digests, *connection.scalars(requested)}
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    name = next(name for name in names if name not in taken or digests.get(name) == digest)
    if name not in digests:
        connection.execute(
            space.insert().values(
                name=name, digest=digest, definition=definition, content=content, identity=uuid4().hex
            )
        )
    return name


def lock(connection: Connection) -> None:
    """Keep other writers of spaces waiting until the commit, which PostgreSQL would not do by itself."""
    connection.execute(select(stamp.c.name).where(stamp.c.name == "datasets").with_for_update())


def remove(connection: Connection, name: str) -> None:
    """Remove the space or the layer of this name."""
    for table in (space, layer):
        connection.execute(table.delete().where(table.c.name == name))


def layer_content(connection: Connection, name: str) -> bytes | None:
    found: bytes | None = connection.scalar(select(layer.c.content).where(layer.c.name == name))
    return found


def add_layer(connection: Connection, name: str, content: bytes) -> None:
    lock(connection)
    if layer_content(connection, name) is None:
        connection.execute(layer.insert().values(name=name, content=content, identity=uuid4().hex))


def sources(connection: Connection) -> dict[int, str]:
    """The source of each dataset that has one, by id."""
    query = select(dataset.c.did, dataset.c.source).where(dataset.c.source.is_not(None))
    return {row.did: row.source for row in connection.execute(query)}
