"""How a dataset is stored: a format mark, then a deflated JSON line, two raw arrays and styles."""

import hashlib
import json
import zlib
from typing import Any

import numpy as np

from isgen.data.dataset import Attribute, Dataset, Groups
from isgen.data.style import TableStyle
from isgen.errors import IsgenError

FORMAT_MARK = b"isgen-table-1\n"


def pack(dataset: Dataset) -> bytes:
    """Compress a dataset to bytes, from which ``unpack`` restores it with its notes.

    Parameters
    ----------
    dataset : Dataset
        The table to compress.

    Examples
    --------
    >>> from isgen.data import from_arrays, pack, unpack
    >>> dataset = from_arrays([[0.5], [2]], ["no", "yes"])
    >>> unpack(pack(dataset)).classes
    ('no', 'yes')
    """
    styles = {
        name: style.model_dump(exclude_defaults=True)
        for name in ("source_style", "style")
        if (style := getattr(dataset, name))
    }
    tail = json.dumps(styles).encode() if styles else b""
    return FORMAT_MARK + zlib.compress(_serialised(dataset, dataset.notes) + tail, level=3)


def unpack(packed: bytes) -> Dataset:
    """Restore a dataset from its compressed bytes.

    Parameters
    ----------
    packed : bytes
        What ``pack`` gave. Anything else raises ``IsgenError``.

    Examples
    --------
    >>> from isgen.data import from_arrays, pack, unpack
    >>> dataset = from_arrays([[0.5], [2]], ["no", "yes"])
    >>> unpack(pack(dataset)).values.tolist()
    [[0.5], [2.0]]
    """
    if not packed.startswith(FORMAT_MARK):
        raise IsgenError("The stored dataset has a format that this version does not know. Upgrade isgen.")
    try:
        head, _, arrays = zlib.decompress(packed[len(FORMAT_MARK) :]).partition(b"\n")
        rows, columns, classes, class_name, notes, *grouping = json.loads(head)
        y = np.frombuffer(arrays, "<i4", count=rows).astype(np.int64)
        by_column = np.frombuffer(arrays, "<f8", len(columns) * rows, 4 * rows).reshape(len(columns), rows)
        tail = json.loads(arrays[4 * rows + by_column.nbytes :] or "{}")
        styles: dict[str, Any] = {name: TableStyle(**fields) for name, fields in tail.items()}
    except (zlib.error, ValueError) as error:
        raise IsgenError(f"The stored dataset is damaged ({error}).") from None
    attributes = tuple(Attribute(name, None if labels is None else tuple(labels)) for name, labels in columns)
    values = by_column.T.astype(np.float64, order="C")
    groups = Groups(grouping[0], tuple(grouping[1]), np.array(grouping[2])) if grouping else None
    return Dataset(values, attributes, y, tuple(classes), class_name, tuple(notes), groups=groups, **styles)


def content_hash(dataset: Dataset) -> str:
    """Compute the SHA-256 of a dataset's names, labels and values, which is the same on every machine.

    Parameters
    ----------
    dataset : Dataset
        The table to hash. Its notes do not count.

    Examples
    --------
    >>> from isgen.data import from_arrays, content_hash
    >>> dataset = from_arrays([[0.5], [2]], ["no", "yes"])
    >>> content_hash(dataset) == content_hash(from_arrays([[0.5], [2.0]], ["no", "yes"]))
    True
    """
    return hashlib.sha256(_serialised(dataset, ())).hexdigest()


def _serialised(dataset: Dataset, notes: tuple[str, ...]) -> bytes:
    grouping = [*dataset.groups[:2], dataset.groups.codes.tolist()] if dataset.groups else []
    parts = [dataset.n_rows, dataset.attributes, dataset.classes, dataset.class_name, notes, *grouping]
    head = json.dumps(parts)
    # NaN has many bit patterns, and equal tables must give equal bytes. Columns compress better than rows.
    values = np.where(np.isnan(dataset.values), np.nan, dataset.values).astype("<f8", copy=False)
    return b"".join([head.encode(), b"\n", dataset.y.astype("<i4").tobytes(), values.tobytes(order="F")])
