"""Find the stored dataset of which a new table is an edited copy or a part. The two are not independent."""

import zlib
from collections import Counter

import numpy as np
from sqlalchemy import Connection

from isgen.arrays import Floats
from isgen.data import Dataset, unpack
from isgen.data.corpus import entry_named, load_table
from isgen.data.figures import Figures
from isgen.generator.quality import row_keys
from isgen.space import PAPER_SPACE
from isgen.store.datasets import dataset_queries
from isgen.store.records import DatasetRecord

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
