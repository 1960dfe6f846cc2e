"""Frames and arrays of any library, with the care that a file's cells get."""

from __future__ import annotations

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from isgen._support.arrays import Floats, Ints
from isgen._support.text import counted, listed
from isgen.data.names import as_text
from isgen.data.reader.cells import (
    days_note,
    days_of,
    evident_decimal,
    is_gap,
    number,
    refuse_mixed_units,
    written_days,
)
from isgen.data.reader.ids import id_reason
from isgen.data.reader.raw import Column, categories
from isgen.errors import InputError

GAPS = frozenset({"", "?", "nan", "NaN", "<NA>"})
"""Among labels. A frame's maker has already chosen whether a word such as NA is missing."""
_MANY = 20


def is_frame(table: object) -> bool:
    """Whether it has named columns, as in pandas, polars, Arrow or a structured array."""
    if isinstance(table, np.ndarray):
        return table.dtype.names is not None
    has_columns = hasattr(table, "schema") and hasattr(table, "__arrow_c_stream__")
    return has_columns or isinstance(table, pd.DataFrame)


def as_frame(table: Any) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    if not is_frame(table):
        raise InputError(f"Give a frame with named columns, not {type(table).__name__}.")
    if isinstance(table, np.ndarray):
        return pd.DataFrame({name: unmasked(table[name]) for name in table.dtype.names or ()})
    frame: pd.DataFrame = pa.table(table).to_pandas()
    return frame


def unmasked(array: Any) -> Any:
    if not isinstance(array, np.ma.MaskedArray):
        return array
    gap, kind = (np.nan, float) if array.dtype.kind in "fiu" else (None, object)
    return np.where(np.ma.getmaskarray(array), np.array(gap), array.data.astype(kind))


def aligned(y: Any, index: pd.Index) -> tuple[Any, list[str]]:
    """The classes in the order of X's rows, where both have an index."""
    if not isinstance(y, pd.Series | pd.DataFrame) or y.index.equals(index) or len(y) != len(index):
        return y, []
    if not (index.is_unique and y.index.is_unique and index.isin(y.index).all()):
        raise InputError(
            "X and y have different pandas indexes, so their rows may not match. "
            "If they are in the same order, pass y.to_numpy()."
        )
    return y.reindex(index), ["Matched the rows of y to those of X by their pandas index."]


def cleaned_attributes(frame: pd.DataFrame, *, all_text: bool = False) -> tuple[pd.DataFrame, list[str]]:
    """Leave out ids, and read text, decimals and dates. With ``all_text``, digits need not be labels."""
    columns: dict[str, Column] = {}
    ids: list[str] = []
    notes: list[str] = []
    all_text = all_text or _was_loaded_as_text(frame)
    for index, (name, kind) in enumerate(zip(frame.columns, frame.dtypes, strict=True)):
        if frame.shape[1] > 1 and (reason := id_reason(frame, index, if_named=True)):
            ids.append(name)
            notes.append(f"Left out {name!r} as {reason}. Rename it to keep it.")
        elif kind.kind not in "fiub" and not isinstance(kind, pd.CategoricalDtype):
            columns[name] = cleaned_column(name, frame[name], notes, all_text=all_text)
    cleaned = frame.drop(columns=ids)
    for name, column in columns.items():
        cleaned[name] = column
    return cleaned, notes


def _was_loaded_as_text(frame: pd.DataFrame) -> bool:
    """Whether even its measurements are text, so that text says nothing of a column's kind."""
    if any(kind.kind in "fiu" for kind in frame.dtypes):
        return False
    samples = ({cell for cell in column.iloc[:1000] if isinstance(cell, str)} for _, column in frame.items())
    return any(_are_measurements(np.array(list(map(number, cells)), dtype=np.float64)) for cells in samples)


def _are_measurements(distinct: Floats) -> bool:
    numbers = distinct[np.isfinite(distinct)]
    return len(numbers) > _MANY and bool(np.any(numbers % 1))


def cleaned_column(name: str, column: pd.Series, notes: list[str], *, all_text: bool = False) -> Column:
    """Numbers or labels, whichever the column holds. Adds to ``notes``."""
    codes, distinct = factorized(name, column)
    kind = pd.api.types.infer_dtype(distinct)
    if kind.startswith("timedelta"):
        notes.append(f"Read the durations in {name!r} as numbers of days.")
        return days_of(pd.to_timedelta(column))
    if kind.startswith("date"):
        notes.append(days_note(name, days := days_of(column)))
        return days
    texts = [as_text(value) for value in distinct]
    if all(map(_is_number, distinct)):
        values: Floats | None = np.array(distinct, dtype=np.float64)
    elif kind == "bytes" and not all_text:  # As scipy's loadarff gives nominal attributes.
        values = None
    else:
        is_mixed = any(map(_is_number, distinct))
        values = _written_numbers(name, [text.strip() for text in texts], notes, all_text or is_mixed)
    if values is not None:
        return np.append(values, np.nan)[codes]
    return categories([*(None if text.strip() in GAPS else text for text in texts), None], codes)


def factorized(name: str, column: Any) -> tuple[Ints, list[Any]]:
    """A code for each value, in order of first appearance, and -1 for a missing one."""
    if isinstance(column, np.ndarray) and column.dtype.kind in "iu" and len(column) < 1000:
        # On so few values, pandas' set-up would take a sixth of the whole measurement.
        distinct = list(dict.fromkeys(column.tolist()))
        return (column[:, None] == np.array(distinct, column.dtype)).argmax(axis=1), distinct
    try:
        codes, values = pd.factorize(column)
    except (TypeError, pa.ArrowException):
        raise InputError(f"Column {name!r} holds lists or records, not numbers or labels.") from None
    return codes.astype(np.int64, copy=False), values.tolist()


def _is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool)


def _written_numbers(
    name: str, texts: list[str], notes: list[str], digits_are_numbers: bool
) -> Floats | None:
    if (days := written_days(name, texts)) is not None:
        notes.append(days_note(name, days))
        return _without_words(name, texts, days, "dates")
    decimal = evident_decimal(texts[:1000]) or "."
    values = np.array([number(text, decimal) for text in texts], dtype=np.float64)
    numbers = values[~np.isnan(values)]
    gaps = [text for text, value in zip(texts, values, strict=True) if np.isnan(value) and is_gap(text)]
    words = len(texts) - len(numbers) - len(gaps)
    is_measured = _are_measurements(values)
    if not len(numbers) or (words and not (is_measured and words <= _MANY)):
        return None
    if not (is_measured or digits_are_numbers or (gaps and len(numbers) > 1)):
        notes.append(f"Read {name!r} as labels, since its {counted(len(numbers), 'number')} came as text.")
        return None
    refuse_mixed_units(name, texts)
    if marks := [gap for gap in gaps if gap]:
        notes.append(f"Read {listed(marks)} in {name!r} as missing.")
    return _without_words(name, texts, values, "numbers")


def _without_words(name: str, texts: list[str], values: Floats, kind: str) -> Floats:
    for index in np.flatnonzero(np.isnan(values)):
        if not is_gap(texts[index]):
            raise InputError(
                f"Column {name!r} holds {kind}, but also {texts[index][:40]!r}. "
                "Correct it, or make the column categorical."
            )
    return values
