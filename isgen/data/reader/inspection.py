"""Read a file for a preview, in which bad input is something to show and correct."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from isgen.data.dataset import Dataset
from isgen.data.reader.options import ReadOptions
from isgen.data.reader.raw import RawTable
from isgen.data.reader.read import class_name, dataset_of, parse
from isgen.data.reader.reading import SHOWN_ROWS, ColumnReading, Reading, ReadingSoFar
from isgen.data.tidy import complete, looks_like_ids
from isgen.errors import InputError

_SHOWN_ACCENTED, _LONGEST_ACCENTED = 6, 30


def table_name(file_name: str) -> str:
    """Name a table after its file, without the endings.

    Parameters
    ----------
    file_name : str
        The file's name, without its folder.

    Examples
    --------
    >>> from isgen.data import table_name
    >>> table_name("survey.2024.csv.gz")
    'survey.2024'
    """
    return re.sub(r"(?<=.)\.[a-z]{1,7}(\.(gz|bz2|xz|zst|zip))?$", "", file_name, flags=re.IGNORECASE)


def inspect(source: Path | bytes, name: str = "", options: ReadOptions | None = None) -> Reading:
    r"""Read a file and report how it was read. Bad input is not raised, but given as ``problem``.

    Parameters
    ----------
    source : Path or bytes
        A file, or an upload's content, which has lower limits on its size.
    name : str, optional
        What the reading is called. By default the file's name.
    options : ReadOptions, optional
        What to take as given. The reader works out the rest.

    Examples
    --------
    >>> from isgen.data import inspect
    >>> reading = inspect(b"kg;kind\n4;cat\n20;dog\n5\n")
    >>> reading.problem
    'The table has 2 columns, but line 4 has 1 value.'
    >>> reading.separator, reading.class_column
    (';', 'kind')
    """
    options = options or ReadOptions()
    found = ReadingSoFar(name or (source.name if isinstance(source, Path) else ""))
    try:
        table = parse(source, options, found)
    except InputError as error:
        return _unfinished(found.reading, options, error.text)
    dataset, problem = None, None
    try:
        dataset = dataset_of(table, options)
    except InputError as error:
        problem = error.text
    names = [name for name in table.frame.columns if name not in table.left_out]
    class_column = class_name(names, options.class_column or table.class_column)
    return replace(
        found.reading,
        accented=_accented(chain(_labels(table.frame), table.frame.columns))
        if found.reading.encoding
        else (),
        columns=tuple(_columns(table, class_column, dataset, options)),
        class_column=class_column,
        first_rows=tuple(tuple(map(_shown, row)) for row in table.frame.head(SHOWN_ROWS).to_numpy(object)),
        notes=complete(dataset).notes if dataset else table.notes,
        dataset=dataset,
        problem=problem,
    )


def _unfinished(reading: Reading, options: ReadOptions, problem: str) -> Reading:
    """Complete what was found before a problem with what the user has said of the columns."""
    names = [column.name for column in reading.columns if column.name not in options.dropped]
    class_column = class_name(names, options.class_column or reading.class_column)
    columns = tuple(_as_asked(column, options, class_column) for column in reading.columns)
    accented = _accented(chain(*reading.first_rows, names)) if reading.encoding else ()
    return replace(reading, accented=accented, columns=columns, class_column=class_column, problem=problem)


def _labels(frame: pd.DataFrame) -> Iterable[str]:
    kinds = (kind for kind in frame.dtypes if isinstance(kind, pd.CategoricalDtype))
    return map(str, chain.from_iterable(kind.categories.tolist() for kind in kinds))


def _accented(texts: Iterable[str]) -> tuple[str, ...]:
    """Pick the first few texts that each bring a new letter beyond ASCII."""
    shown: list[str] = []
    for text in texts:
        if text.isascii():
            continue
        seen = "".join(shown)
        new = next(
            (at for at, letter in enumerate(text) if not letter.isascii() and letter not in seen), None
        )
        if new is not None:
            start = 0 if new < _LONGEST_ACCENTED else new - _LONGEST_ACCENTED // 2
            shown.append(text[start : start + _LONGEST_ACCENTED])
        if len(shown) == _SHOWN_ACCENTED:
            break
    return tuple(shown)


def _as_asked(column: ColumnReading, options: ReadOptions, class_column: str | None) -> ColumnReading:
    if column.name in options.dropped:
        return column._replace(role="dropped", reason="as asked")
    if column.name == options.group_column:
        return column._replace(role="group")
    if column.name in options.numeric + options.categorical:
        column = column._replace(kind="numeric" if column.name in options.numeric else "categorical")
    return column._replace(role="class") if column.name == class_column else column


def _shown(value: Any) -> str:
    """The value as it was understood, so that a misread shows."""
    return "" if pd.isna(value) else f"{value:.10g}" if isinstance(value, float) else str(value)


def _columns(
    table: RawTable, class_column: str | None, dataset: Dataset | None, options: ReadOptions
) -> list[ColumnReading]:
    kept = {attribute.name for attribute in dataset.attributes} if dataset else set()
    missing = np.count_nonzero(table.frame.isna().to_numpy(), axis=0).tolist()
    roles: dict[str | None, Literal["class", "group"]] = {table.group_column: "group", class_column: "class"}
    readings = []
    for index, (name, dtype) in enumerate(zip(table.frame.columns, table.frame.dtypes, strict=True)):
        numeric, reason = dtype.kind in "fiu", table.left_out.get(name)
        if dataset and not reason and name not in (class_column, table.group_column) and name not in kept:
            column = table.frame.iloc[:, index]
            ids = not numeric and looks_like_ids(column.nunique(), int(column.count()))
            blank = "has no numbers" if name in options.numeric else "empty"
            reason = "names or ids" if ids else "constant" if column.count() else blank
        readings.append(
            ColumnReading(
                name,
                "numeric" if numeric else "categorical",
                roles.get(name, "dropped" if reason else "attribute"),
                missing[index],
                reason,
            )
        )
    return readings
