"""Bring a table into the form that the features are defined on."""

from collections.abc import Collection
from dataclasses import replace
from typing import Literal

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen._support.text import counted, listed
from isgen.data.dataset import Attribute, Dataset
from isgen.errors import InputError

MissingPolicy = Literal["impute", "drop"]


def looks_like_ids(n_distinct: int, n_rows: int) -> bool:
    """Whether so many distinct labels name the rows instead of grouping them."""
    return n_distinct > 10 and n_distinct >= 0.9 * n_rows


def tidy(dataset: Dataset, kept: Collection[str] = ()) -> Dataset:
    """Drop rows without a class (y < 0) and attributes that say nothing, and put all codes in order.

    The attributes named in ``kept`` stay even if they look like ids.
    """
    unclassed = dataset.y < 0
    if np.count_nonzero(unclassed):
        dataset = _without_rows(dataset, unclassed, "with no class")
    return _without_idle_attributes(_with_labels_in_order(_with_classes_in_order(dataset)), kept)


def complete(dataset: Dataset, missing: MissingPolicy = "impute") -> Dataset:
    """Give a dataset without missing values, and with a note on what was done about them.

    Parameters
    ----------
    dataset : Dataset
        The table, which stays as it is.
    missing : {"impute", "drop"}, default="impute"
        Fill a missing value with its attribute's median or most frequent label, whatever the class, or
        drop its row.

    Examples
    --------
    >>> from isgen.data import complete, from_arrays
    >>> dataset = from_arrays([[1], [float("nan")], [3]], ["a", "b", "b"])
    >>> complete(dataset).values.tolist()
    [[1.0], [2.0], [3.0]]
    >>> complete(dataset, "drop").n_rows
    2
    """
    if missing not in ("impute", "drop"):
        raise InputError("The choice for missing values must be 'impute' or 'drop'.")
    gaps = np.isnan(dataset.values)
    if not np.count_nonzero(gaps):
        return dataset
    if missing == "drop":
        incomplete = np.count_nonzero(gaps, axis=1) > 0
        if incomplete.all():
            raise InputError("Every row has a missing value, so none would be left.", "Use --missing impute.")
        # A tidy table has ids only where the user asked to keep them.
        ids = [each.name for index, each in enumerate(dataset.attributes) if _holds_ids(dataset, index)]
        return tidy(_without_rows(dataset, incomplete, "with missing values"), ids)
    values = dataset.values.copy()
    for index in np.flatnonzero(gaps.any(axis=0)):
        known = values[~gaps[:, index], index]
        is_numeric = dataset.attributes[index].labels is None
        values[gaps[:, index], index] = np.median(known) if is_numeric else _most_frequent(known)
    note = (
        f"The table keeps its {counted(int(gaps.sum()), 'missing value')}. Only the copy that is measured is "
        "filled, with the median or the most frequent label."
    )
    return replace(dataset, values=values, notes=(*dataset.notes, note))


def _most_frequent(codes: Floats) -> int:
    return int(np.bincount(codes.astype(np.int64)).argmax())


def _without_rows(dataset: Dataset, unwanted: Bools, reason: str) -> Dataset:
    note = f"Dropped {counted(int(unwanted.sum()), 'row')} {reason}."
    return replace(dataset.take(~unwanted), notes=(*dataset.notes, note))


def _with_classes_in_order(dataset: Dataset) -> Dataset:
    """Code classes by first appearance, so that their names do not matter."""
    present = list(dict.fromkeys(dataset.y.tolist()))
    if not present:
        raise InputError(f"The table has no row with a class in column {dataset.class_name!r}.")
    if len(present) == 1:
        raise InputError(
            f"The class column {dataset.class_name!r} has a single value, {dataset.classes[present[0]]!r}. "
            "A classification dataset needs at least two classes."
        )
    if present == list(range(dataset.n_classes)):
        return dataset
    classes = tuple(dataset.classes[code] for code in present)
    return replace(dataset, y=_new_codes(present, dataset.n_classes)[dataset.y], classes=classes)


def _with_labels_in_order(dataset: Dataset) -> Dataset:
    """Code labels by the sorted order of those present, whatever order the file declared."""
    if all(attribute.labels is None for attribute in dataset.attributes):
        return dataset
    values, attributes = dataset.values.copy(), list(dataset.attributes)
    for index, (name, labels) in enumerate(attributes):
        if labels is None:
            continue
        known = ~np.isnan(values[:, index])
        codes = values[known, index].astype(np.int64)
        present = _in_label_order(np.unique(codes).tolist(), labels)
        values[known, index] = _new_codes(present, len(labels))[codes]
        attributes[index] = Attribute(name, tuple(labels[code] for code in present))
    return replace(dataset, values=values, attributes=tuple(attributes))


def _in_label_order(codes: list[int], labels: tuple[str, ...]) -> list[int]:
    by_text = sorted(codes, key=lambda code: (labels[code].casefold(), labels[code]))
    try:
        numbers = {code: float(labels[code]) for code in codes}
    except ValueError:
        return by_text
    return sorted(by_text, key=numbers.__getitem__) if np.isfinite([*numbers.values()]).all() else by_text


def _new_codes(order: list[int], n_old: int) -> Ints:
    codes = np.zeros(n_old, dtype=np.int64)
    codes[order] = np.arange(len(order))
    return codes


def _varying(values: Floats) -> list[bool]:
    """Whether each column has two different values. Its first and last usually settle that."""
    ends_differ = [a < b or b < a for a, b in zip(values[0].tolist(), values[-1].tolist(), strict=True)]
    if all(ends_differ):
        return ends_differ
    # fmin and fmax pass over missing values, and a column of nothing else fails the comparison too.
    return list(np.fmin.reduce(values) < np.fmax.reduce(values))


def _holds_ids(dataset: Dataset, index: int) -> bool:
    labels, column = dataset.attributes[index].labels, dataset.values[:, index]
    return labels is not None and looks_like_ids(len(labels), int(np.count_nonzero(~np.isnan(column))))


def _without_idle_attributes(dataset: Dataset, wanted: Collection[str]) -> Dataset:
    values = dataset.values
    varies = _varying(values)
    kept, constant, ids = [], [], []
    for index, (name, labels) in enumerate(dataset.attributes):
        if not varies[index]:
            constant.append(name)
        elif labels and name not in wanted and _holds_ids(dataset, index):
            ids.append(name)
        else:
            kept.append(index)
    if not kept:
        raise InputError("No attribute is left once the class, constant columns and ids are set aside.")
    if len(kept) == dataset.n_attributes:
        return dataset
    notes = list(dataset.notes)
    if constant:
        notes.append(f"Left out {counted(len(constant), 'constant column')}: {listed(constant)}.")
    if ids:
        notes.append(f"Left out {counted(len(ids), 'column')} of names or ids: {listed(ids)}.")
    attributes = tuple(dataset.attributes[index] for index in kept)
    return replace(dataset, values=values[:, kept], attributes=attributes, notes=tuple(notes))
