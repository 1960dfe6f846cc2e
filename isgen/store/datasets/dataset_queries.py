"""Reading datasets: their records, their points on the map and their packed tables."""

from functools import reduce
from operator import add

import numpy as np
from sqlalchemy import ColumnElement, Connection, RowMapping, func, select, true

from isgen._support.arrays import Point
from isgen.data.figures import Figures
from isgen.features import FEATURE_KEYS, FEATURES_VERSION
from isgen.features.registry import ALL_FEATURES, OPTIONAL_FEATURES, PAPER_FEATURES, SPACE_FEATURES
from isgen.generator import DuelReport, Quality, Request
from isgen.generator.likeness import Likeness
from isgen.generator.model.bayes import is_too_wide
from isgen.generator.request import REACHED_MSE
from isgen.space import Space
from isgen.store.records import DatasetRecord, Generation, MapPoints, ModelStudy
from isgen.store.schema import content, dataset, generation, has_id

COLUMN_OF_FIELD = {
    "rows": "nr_examples",
    "attributes": "nr_attributes",
    "classes": "nr_classes",
    "categorical": "nr_categorical",
    "missing_values": "nr_missing_values",
} | {
    field: field
    for field in (
        *("name", "title", "origin", "credit", "url", "source", "variant_of", "rule_made", "flawed"),
        *("majority_share", "content_hash", "features_version", "folds"),
    )
}
"""The fields of a record that are stored as they are."""
OUTDATED_NOTE = "Its features follow other definitions than this isgen's, until a worker measures it again."


def points(connection: Connection, space: Space, after: int = 0) -> MapPoints:
    """Of the datasets whose ids come after this one."""
    columns = ("did", "name", "origin", *(COLUMN_OF_FIELD.get(key, key) for key in ALL_FEATURES.keys))
    placed = dataset.c.lm_median.is_not(None) if space.features.has_landmarkers else true()
    query = select(*dataset.c[columns]).where(placed, dataset.c.did > after)
    found = connection.execute(query.order_by(dataset.c.did)).all()
    ids, names, origins, *values = zip(*found, strict=True) if found else [()] * len(columns)
    profiles, by_key = np.array(values, dtype=np.float64).T, dict(zip(ALL_FEATURES.keys, values, strict=True))
    misses = select(*generation.c["did", "target_z1", "target_z2"]).where(
        generation.c.did > after,
        generation.c.mse >= REACHED_MSE,
        generation.c.target_z1.is_not(None),
        generation.c.request["space"].as_string() == space.name,
    )
    return MapPoints(
        ids=np.array(ids, dtype=np.int64),
        names=names,
        origins=origins,
        rows=np.array(by_key["rows"], dtype=np.int64),
        attributes=np.array(by_key["attributes"], dtype=np.int64),
        classes=np.array(by_key["classes"], dtype=np.int64),
        features=PAPER_FEATURES.pick(profiles),
        profiles=profiles,
        z=space.project(space.features.pick(profiles)),
        missed={row.did: (row.target_z1, row.target_z2) for row in connection.execute(misses)},
    )


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(dataset)).scalar_one()


def by_id(connection: Connection, dataset_id: int, space: Space) -> DatasetRecord | None:
    return _first(connection, has_id(dataset.c.did, dataset_id), space)


def by_name(connection: Connection, name: str, space: Space) -> DatasetRecord | None:
    # No stored name is unprintable, and the drivers refuse some such text.
    return _first(connection, dataset.c.name == name, space) if name.isprintable() else None


def added_with_content(connection: Connection, content_hash: str, space: Space) -> DatasetRecord | None:
    return _first(connection, (dataset.c.content_hash == content_hash) & (dataset.c.origin == "added"), space)


def first_with_content(connection: Connection, content_hash: str, space: Space) -> DatasetRecord | None:
    return _first(connection, dataset.c.content_hash == content_hash, space)


def generated_with_content(connection: Connection, content_hash: str, space: Space) -> DatasetRecord | None:
    return _first(
        connection, (dataset.c.content_hash == content_hash) & (dataset.c.origin == "generated"), space
    )


def lookalike_ids(connection: Connection, content_hash: str) -> list[int]:
    of_it = select(generation.c.did).where(generation.c.original_hash == content_hash)
    return list(connection.scalars(of_it.order_by(generation.c.did)))


def generated_ids(connection: Connection) -> list[int]:
    """With those of the copies that were added from their files."""
    hashes = select(dataset.c.content_hash).where(dataset.c.origin == "generated")
    return list(connection.scalars(select(dataset.c.did).where(dataset.c.content_hash.in_(hashes))))


def flawed_ids(connection: Connection) -> list[int]:
    return list(connection.scalars(select(dataset.c.did).where(dataset.c.flawed)))


def nearest_of_shape(
    connection: Connection, figures: Figures, count: int, space: Space
) -> list[DatasetRecord]:
    """Of the datasets with as many attributes and classes, those whose features are most like these."""
    distance = reduce(add, (func.abs(dataset.c[key] - value) for key, value in figures.features.items()))
    shaped = select(dataset.c.did).where(
        dataset.c.nr_attributes == figures.attributes, dataset.c.nr_classes == figures.classes
    )
    ids = connection.scalars(shaped.order_by(distance, dataset.c.did).limit(count)).all()
    return _records(connection, dataset.c.did.in_(ids), space)


def packed_table(connection: Connection, content_hash: str) -> bytes | None:
    packed: bytes | None = connection.scalar(
        select(content.c.packed).where(content.c.content_hash == content_hash)
    )
    return packed


def every(connection: Connection, space: Space) -> list[DatasetRecord]:
    return _records(connection, true(), space)


def findings(connection: Connection, space: Space) -> list[DatasetRecord]:
    """The tables that show an algorithm's weakness or strength."""
    return _records(connection, generation.c.duel["finding"].as_string().is_not(None), space)


def _first(connection: Connection, condition: ColumnElement[bool], space: Space) -> DatasetRecord | None:
    return next(iter(_records(connection, condition, space)), None)


def _records(connection: Connection, condition: ColumnElement[bool], space: Space) -> list[DatasetRecord]:
    details = (column for column in generation.c if column.name != "did")
    query = select(dataset, *details).outerjoin_from(dataset, generation).where(condition)
    return [_record(row, space) for row in connection.execute(query.order_by(dataset.c.did)).mappings()]


def _record(row: RowMapping, space: Space) -> DatasetRecord:
    z = space.position(np.array([row[COLUMN_OF_FIELD.get(key, key)] for key in space.features.keys], float))
    return DatasetRecord(
        id=row["did"],
        class_counts=tuple(row["class_counts"]),
        notes=(*row["notes"], *([] if row["features_version"] == FEATURES_VERSION else [OUTDATED_NOTE])),
        features={key: row[key] for key in FEATURE_KEYS},
        landmarkers={key: row[key] for key in OPTIONAL_FEATURES.keys if row[key] is not None},
        z=z,
        generation=None if row["request"] is None else _generation(row, z, space),
        **{field: row[column] for field, column in COLUMN_OF_FIELD.items()},
    )


def _generation(row: RowMapping, z: Point, space: Space) -> Generation:
    study = None
    if row["fresh_features"]:
        fresh = np.array(row["fresh_features"])  # The paper's ten, or whole profiles, which begin with those.
        if space.features.has_landmarkers and fresh.shape[1] < len(SPACE_FEATURES.keys):
            fresh = np.empty((0, len(SPACE_FEATURES.keys)))
        is_too_low = row["request"].get("original") and is_too_wide(row["nr_examples"], row["nr_attributes"])
        bayes_error = None if is_too_low else row["bayes_error"]
        study = ModelStudy.around(z, space.project(space.features.pick(fresh)), bayes_error)
    return Generation(
        request=Request.of(**row["request"]),
        target=None if row["target_z1"] is None else (row["target_z1"], row["target_z2"]),
        mse=row["mse"],
        evaluations=row["evaluations"],
        seconds=row["seconds"],
        duel=DuelReport(**row["duel"]) if row["duel"] else None,
        study=study,
        likeness=row["likeness"] and Likeness(**row["likeness"]),
        quality=row["quality"]
        and Quality(**row["quality"] | {"warnings": tuple(row["quality"]["warnings"])}),
    )
