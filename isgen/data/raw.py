"""What every reader gives: a table as its file describes it, before a class is chosen and anything tidied."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from isgen.arrays import Floats
from isgen.errors import InputError
from isgen.text import counted

MISSING_MARKS = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<null>"})


Column: TypeAlias = "Floats | pd.Categorical[str]"


class Layout(NamedTuple):
    """How a file was written."""

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()


class RawTable(NamedTuple):
    frame: pd.DataFrame
    """A column that the file declares as nominal is a pandas Categorical with the declared categories."""
    class_column: str | None = None
    """The class that the file declares, if it does."""
    notes: tuple[str, ...] = ()
    layout: Layout = Layout()
    left_out: Mapping[str, str] = MappingProxyType({})
    """The frame's columns that are not data, each with the reason."""
    first_rows: tuple[tuple[str, ...], ...] = ()
    problem: str | None = None
    """Why the table can be shown but not used."""


class Record(NamedTuple):
    line: int
    cells: list[str]


def columns_of(records: Sequence[Record], width: int) -> list[tuple[str, ...]]:
    """The records' cells by column. A record of another width is refused."""
    if not records:
        raise InputError("The table has no rows.")
    for line, cells in records:
        if len(cells) != width:
            found = counted(len(cells), "value")
            raise InputError(f"The table has {counted(width, 'column')}, but line {line} has {found}.")
    return list(zip(*(record.cells for record in records), strict=True))


def as_numbers(cells: Sequence[str]) -> Floats | None:
    """The cells as correctly rounded numbers, NaN where missing. None if any of them is text."""
    if "_" in "".join(cells):  # Python would read the label 1_2 as twelve.
        return None
    try:
        return np.array([np.nan if cell in MISSING_MARKS else float(cell) for cell in cells])
    except ValueError:
        return None


def is_text(cell: str) -> bool:
    return as_numbers([cell]) is None


def frame_of(names: Sequence[str], columns: Sequence[Column]) -> pd.DataFrame:
    """Unlike a dict of columns, this keeps repeated names, so that they can be refused."""
    return pd.DataFrame(dict(enumerate(columns))).set_axis(list(names), axis="columns")
