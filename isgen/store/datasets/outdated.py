"""Datasets that were measured by other definitions of the features, or before one of them was added."""

from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import Connection, or_, select

from isgen.features.registry import OPTIONAL_FEATURES
from isgen.store.datasets import dataset_changes
from isgen.store.records import Origin
from isgen.store.schema import dataset, generation


class OutdatedDataset(NamedTuple):
    id: int
    name: str
    origin: Origin
    lacks_only_landmarkers: bool


def find(connection: Connection, features_version: int) -> list[OutdatedDataset]:
    """The user's own first, and of those the smallest."""
    is_current = dataset.c.features_version == features_version
    query = select(*dataset.c["did", "name", "origin"], is_current)
    query = query.where(or_(~is_current, *(dataset.c[key].is_(None) for key in OPTIONAL_FEATURES.keys)))
    order = (dataset.c.origin == "corpus", dataset.c.nr_examples, dataset.c.did)
    return [OutdatedDataset._make(row) for row in connection.execute(query.order_by(*order))]


def put_features(
    connection: Connection, dataset_id: int, features: Mapping[str, float], features_version: int
) -> None:
    dataset_changes.begin_change(connection)
    update = dataset.update().where(dataset.c.did == dataset_id)
    connection.execute(update.values(features_version=features_version, **features))


def put_mse(connection: Connection, dataset_id: int, mse: float | None) -> None:
    connection.execute(generation.update().where(generation.c.did == dataset_id).values(mse=mse))
