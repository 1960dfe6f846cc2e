"""Adding, updating and removing datasets."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import chain, count
from uuid import uuid4

from sqlalchemy import Connection, bindparam, exists, select

from isgen.data.figures import Figures
from isgen.store import stamps
from isgen.store.clock import Now
from isgen.store.datasets.dataset_queries import COLUMN_OF_FIELD
from isgen.store.jobs import jobs
from isgen.store.records import Description, Generation, Json
from isgen.store.schema import content, data_inst, dataset, generation, job


def begin_change(connection: Connection) -> None:
    """Give the datasets a new version. Its row lock also makes PostgreSQL's writers take turns."""
    stamps.write(connection, "datasets", uuid4().hex)


def add(connection: Connection, description: Description, figures: Figures, packed: bytes) -> int:
    """Store a dataset under its name, or with a number after it if that name is taken."""
    begin_change(connection)
    name = _free_name(connection, description.name)
    if not connection.scalar(select(exists().where(content.c.content_hash == figures.content_hash))):
        connection.execute(content.insert().values(content_hash=figures.content_hash, packed=packed))
    values = _columns(replace(description, name=name), figures)
    return int(
        connection.execute(
            dataset.insert().values(created_at=Now(), **values).returning(dataset.c.did)
        ).scalar_one()
    )


def add_generated(
    connection: Connection,
    figures: Figures,
    packed: bytes,
    details: Generation,
    name: str | None = None,
    relative: str | None = None,
) -> int:
    """Store a generated dataset, by default named after its id so that the name is never reused either.

    It shares the source of the dataset named ``relative``. If there is none, that name is its source. A
    look-alike's original is known by its content, since another table may have or take its name.
    """
    original = details.likeness and details.likeness.original_hash
    is_relative = dataset.c.content_hash == original if original else dataset.c.name == relative
    relative = f"table {original[:12]}" if original else relative
    source = relative and (connection.scalar(select(dataset.c.source).where(is_relative)) or relative)
    description = Description(name="generated", title="", origin="generated", source=source)
    did = add(connection, description, figures, packed)
    naming = {"name": _free_name(connection, name or f"generated-{did}"), "title": f"Generated dataset {did}"}
    connection.execute(dataset.update().where(dataset.c.did == did).values(naming))
    z1, z2 = details.target or (None, None)
    connection.execute(
        generation.insert().values(
            did=did,
            request=details.request.to_json(),
            target_z1=z1,
            target_z2=z2,
            mse=details.mse,
            evaluations=details.evaluations,
            seconds=details.seconds,
            duel=asdict(details.duel) if details.duel else None,
            original_hash=original,
            likeness=asdict(details.likeness) if details.likeness else None,
            quality=asdict(details.quality) if details.quality else None,
        )
    )
    return did


def remove(connection: Connection, dataset_id: int, content_hash: str) -> None:
    begin_change(connection)
    jobs.cancel_on(connection, dataset_id)
    connection.execute(job.update().where(job.c.did == dataset_id).values(dismissed=True))
    connection.execute(dataset.delete().where(dataset.c.did == dataset_id))
    still_used = exists().where(dataset.c.content_hash == content_hash, dataset.c.origin != "corpus")
    connection.execute(content.delete().where(content.c.content_hash == content_hash, ~still_used))


def corpus_digest(corpus: Iterable[tuple[Description, Figures]]) -> str:
    return hashlib.sha256(json.dumps([_columns(*table) for table in corpus]).encode()).hexdigest()


def put_corpus(connection: Connection, corpus: Iterable[tuple[Description, Figures]]) -> None:
    """Add or update corpus datasets. Ids stay, and a name that the user has taken stays the user's."""
    begin_change(connection)
    origins = {row.name: row.origin for row in connection.execute(select(*dataset.c["name", "origin"]))}
    rows = [_columns(*table) for table in corpus]
    if new := [row for row in rows if row["name"] not in origins]:
        connection.execute(dataset.insert().values(created_at=Now()), new)
    if known := [row | {"known": row["name"]} for row in rows if origins.get(row["name"]) == "corpus"]:
        same_name = dataset.c.name == bindparam("known")
        # Results on rows that have since changed would be results on another table.
        changed = select(dataset.c.did).where(same_name, dataset.c.content_hash != bindparam("hash"))
        hashes = [{"known": row["name"], "hash": row["content_hash"]} for row in known]
        connection.execute(data_inst.delete().where(data_inst.c.did.in_(changed)), hashes)
        connection.execute(dataset.update().where(same_name), known)
    copies = dataset.c.content_hash.in_([row["content_hash"] for row in rows if row["flawed"]])
    connection.execute(dataset.update().where(copies).values(flawed=True))


def trim_corpus(connection: Connection, keep: Iterable[str]) -> None:
    begin_change(connection)
    connection.execute(
        dataset.delete().where(dataset.c.origin == "corpus", dataset.c.name.not_in(list(keep)))
    )


def _free_name(connection: Connection, wanted: str) -> str:
    names = chain([wanted], (f"{wanted}-{number}" for number in count(2)))
    return next(
        name for name in names if not connection.scalar(select(exists().where(dataset.c.name == name)))
    )


def _columns(description: Description, figures: Figures) -> Json:
    fields = vars(description) | vars(figures)
    return {column: fields[field] for field, column in COLUMN_OF_FIELD.items()} | {
        "class_index": figures.attributes,  # Counted from 0: in a stored table the class comes last.
        "class_counts": figures.class_counts,
        "notes": figures.notes,
        **figures.features,
        **figures.landmarkers,
    }
