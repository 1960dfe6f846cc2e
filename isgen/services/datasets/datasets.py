"""The stored datasets: the corpus, the generated ones and the user's own."""

import heapq
import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from sqlalchemy import Connection

from isgen._support.arrays import Floats
from isgen.data import Dataset, content_hash, pack, unpack
from isgen.data.corpus import (
    Entry,
    ShippedMeasurement,
    catalogue,
    entry_named,
    load_table,
    shipped_measurements,
)
from isgen.data.figures import Figures
from isgen.errors import InputError, NotFoundError
from isgen.generator.quality import row_keys
from isgen.services.datasets.figures import figures_of
from isgen.services.jobs.queue import queue_evaluation
from isgen.services.memory import Memory
from isgen.space import PAPER_SPACE, Measurement, Space, measure_dataset
from isgen.store import Database, stamps
from isgen.store.datasets import dataset_changes, dataset_queries
from isgen.store.records import DatasetRecord, Description, MapPoints

CANDIDATES = 3
"""A near copy has nearly the same features, so only the nearest tables are opened."""
LEAST_SHARED = 0.8


def sharing_most_rows(connection: Connection, figures: Figures, table: Dataset) -> DatasetRecord | None:
    own = _row_counts(table)
    for record in dataset_queries.nearest_of_shape(connection, figures, CANDIDATES, PAPER_SPACE):
        if (other := _table_of(connection, record)) is None:
            continue
        # Where rows repeat by nature, any smaller table of those columns would seem to be a part.
        size = min if 2 * len(own) > table.n_rows else max
        if (own & _row_counts(other)).total() >= LEAST_SHARED * size(table.n_rows, other.n_rows):
            return record
    return None


def _table_of(connection: Connection, record: DatasetRecord) -> Dataset | None:
    if record.origin == "corpus":
        return load_table(record.name) if entry_named(record.name).available else None
    packed = dataset_queries.packed_table(connection, record.content_hash)
    return None if packed is None else unpack(packed)


def _row_counts(table: Dataset) -> Counter[int]:
    """A label counts by its text, since two tables may give it different codes."""
    columns = [*table.values.T, table.y]
    for index, labels in enumerate([*(each.labels for each in table.attributes), table.classes]):
        if labels:
            codes = np.nan_to_num(columns[index], nan=len(labels)).astype(np.int64)
            columns[index] = _numbers(labels)[codes]
    return Counter(row_keys(np.column_stack(columns)).tolist())


def _numbers(labels: tuple[str, ...]) -> Floats:
    """With NaN last, for a missing label. Digits stay the number that they are read as from a CSV file."""
    return np.array(
        [*(int(each) if each.isdecimal() else zlib.crc32(each.encode()) for each in labels), np.nan], float
    )


MAX_NAME_LENGTH = 100
NEIGHBOURS = 5


class Neighbour(NamedTuple):
    id: int
    name: str
    distance: float


@dataclass(frozen=True)
class Datasets:
    """The service that reads, adds and removes stored datasets."""

    database: Database
    space: Space
    _points: Memory[MapPoints] = field(default_factory=Memory, init=False)

    def version(self) -> str:
        """Changes with every change to any dataset, and differs from one database to the next."""
        with self.database.read() as connection:
            return stamps.read(connection, "datasets")

    def points(self, space: Space | None = None) -> MapPoints:
        def read() -> MapPoints:
            with self.database.read() as connection:
                return dataset_queries.points(connection, space or self.space)

        return self._points.get(space or self.space, self.version, read)

    def points_after(self, dataset_id: int, space: Space) -> MapPoints:
        """Of the datasets that were stored later than this one."""
        with self.database.read() as connection:
            return dataset_queries.points(connection, space, dataset_id)

    def count(self) -> int:
        with self.database.read() as connection:
            return dataset_queries.count(connection)

    def get(self, dataset_id: int, space: Space | None = None) -> DatasetRecord:
        with self.database.read() as connection:
            record = dataset_queries.by_id(connection, dataset_id, space or self.space)
        if record is None:
            raise _gone(dataset_id)
        return _placed(record)

    def named(self, name: str, space: Space | None = None) -> DatasetRecord:
        with self.database.read() as connection:
            record = dataset_queries.by_name(connection, name, space or self.space)
        if record is None:
            raise NotFoundError(f"No dataset is named {name!r}.", "See `isgen datasets list`.")
        return _placed(record)

    def added_as(self, table: Dataset) -> DatasetRecord | None:
        """The added dataset that has this very content, if there is one."""
        digest = content_hash(table)
        with self.database.read() as connection:
            return dataset_queries.added_with_content(connection, digest, self.space)

    def with_rows(self, names: Sequence[str] | None = None) -> list[DatasetRecord]:
        """The named datasets, or all but those of the corpus whose raw tables are not installed."""
        if names:
            return [self.named(name) for name in dict.fromkeys(names)]
        absent = {entry.name for entry in catalogue() if not entry.available}
        with self.database.read() as connection:
            records = dataset_queries.every(connection, self.space)
        return [record for record in records if record.origin != "corpus" or record.name not in absent]

    def table(self, dataset_id: int) -> Dataset:
        record = self.get(dataset_id)
        if record.origin == "corpus":
            return load_table(record.name)
        with self.database.read() as connection:
            packed = dataset_queries.packed_table(connection, record.content_hash)
        if packed is None:
            raise _gone(dataset_id)
        return unpack(packed)

    def class_column(self, record: DatasetRecord) -> str:
        if record.origin == "corpus":  # Its rows need not be installed.
            return entry_named(record.name).class_column
        return self.table(record.id).class_name

    def original_of(self, lookalike: DatasetRecord) -> DatasetRecord | None:
        """The stored table that has the very rows that a look-alike was fitted to."""
        if not (likeness := lookalike.generation and lookalike.generation.likeness):
            return None
        with self.database.read() as connection:
            return dataset_queries.first_with_content(connection, likeness.original_hash, self.space)

    def lookalikes_of(self, original: DatasetRecord) -> list[DatasetRecord]:
        with self.database.read() as connection:
            ids = dataset_queries.lookalike_ids(connection, original.content_hash)
        return list(map(self.get, ids))

    def neighbours(self, dataset_id: int, space: Space | None = None) -> list[Neighbour]:
        """The corpus's datasets that lie nearest on the map, nearest first."""
        here, points = self.get(dataset_id, space).z, self.points(space)
        rows = zip(points.ids.tolist(), points.names, points.origins, points.z, strict=True)
        known = (
            Neighbour(other, name, math.dist(z, here))
            for other, name, origin, z in rows
            if origin == "corpus" and other != dataset_id
        )
        return heapq.nsmallest(NEIGHBOURS, known, key=attrgetter("distance"))

    def add(
        self,
        tables: Iterable[tuple[str | Description, Dataset]],
        measure: Callable[[Dataset], Measurement] = measure_dataset,
    ) -> list[DatasetRecord]:
        """Measure and store named tables, all or none, and queue their evaluation. None is added twice."""
        measured = [
            (
                described(name) if isinstance(name, str) else name,
                figures_of(table, measure(table)),
                pack(table),
            )
            for name, table in tables
        ]
        with self.database.write() as connection:
            ids = [keep_added(connection, *each) for each in measured]
        return [self.get(dataset_id) for dataset_id in ids]

    def remove(self, *dataset_ids: int) -> None:
        """Remove all of these datasets, or none."""
        records = [self.get(dataset_id) for dataset_id in dataset_ids]
        for record in records:
            if record.origin == "corpus":
                raise InputError(f"{record.name!r} belongs to the built-in corpus, and cannot be removed.")
        with self.database.write() as connection:
            for record in records:
                dataset_changes.remove(connection, record.id, record.content_hash)

    def seed_corpus(self) -> None:
        """Store the shipped figures, unless this database has seen these very ones."""
        corpus = _shipped(shipped_measurements())
        digest = dataset_changes.corpus_digest(corpus)
        with self.database.read() as connection:
            if stamps.read(connection, "corpus") == digest:
                return
        with self.database.write() as connection:
            dataset_changes.put_corpus(connection, corpus)
            dataset_changes.trim_corpus(connection, keep=(entry.name for entry in catalogue()))
            stamps.write(connection, "corpus", digest)

    def update_corpus(self, name: str, figures: ShippedMeasurement) -> None:
        """Replace a corpus dataset's figures. They stay until a release ships other ones."""
        entry = next((entry for entry in catalogue() if entry.name == name), None)
        if entry is None:
            raise NotFoundError(f"The built-in corpus has no table named {name!r}.")
        with self.database.write() as connection:
            dataset_changes.put_corpus(connection, [_corpus_table(entry, figures)])


def _placed(record: DatasetRecord) -> DatasetRecord:
    if math.isnan(record.z[0]):
        raise InputError(
            f"{record.name!r} has no place in this space until a worker has measured its landmarkers."
        )
    return record


def _gone(dataset_id: int) -> NotFoundError:
    return NotFoundError(f"There is no dataset {dataset_id}. It may have been removed.")


def keep_added(connection: Connection, description: Description, figures: Figures, packed: bytes) -> int:
    """Store a table and queue its evaluation, or return the id that it was added under before."""
    dataset_changes.begin_change(connection)
    if known := dataset_queries.added_with_content(connection, figures.content_hash, PAPER_SPACE):
        return known.id
    original = dataset_queries.first_with_content(connection, figures.content_hash, PAPER_SPACE)
    if original:
        counts_as = "generated too" if original.generation else "the same source"
        note = f"It is a copy of {original.name}, and counts as {counts_as}."
    elif original := sharing_most_rows(connection, figures, unpack(packed)):
        note = f"It shares most of its rows with {original.name}, and counts as the same source."
    if original:
        description = replace(description, source=original.source or original.name, flawed=original.flawed)
        figures = replace(figures, notes=(*figures.notes, note))
    dataset_id = dataset_changes.add(connection, description, figures, packed)
    queue_evaluation(connection, dataset_id)
    return dataset_id


def described(name: str, credit: str | None = None, url: str | None = None) -> Description:
    """For a table that the user adds."""
    printable = "".join(character if character.isprintable() else "_" for character in name)
    name = printable[:MAX_NAME_LENGTH].strip() or "dataset"
    return Description(name=name, title=name, origin="added", credit=credit, url=url)


def _shipped(measurements: Sequence[ShippedMeasurement]) -> list[tuple[Description, Figures]]:
    measured = {measurement.name: measurement for measurement in measurements}
    return [_corpus_table(entry, measured[entry.name]) for entry in catalogue() if entry.name in measured]


def _corpus_table(entry: Entry, measurement: ShippedMeasurement) -> tuple[Description, Figures]:
    description = Description(
        name=entry.name,
        title=entry.title,
        origin="corpus",
        credit=entry.credit,
        url=entry.url,
        source=entry.source,
        variant_of=entry.variant_of,
        rule_made=entry.rule_made,
        flawed=bool(entry.flaw),
    )
    return description, measurement
