"""What every reader gives: a table as its file describes it, before a class is chosen and anything tidied."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from isgen._support.arrays import Floats, Ints
from isgen.data.style import TableStyle

Column: TypeAlias = "Floats | pd.Categorical[str]"
_MANY_COLUMNS = 1000
"""Beyond this, pandas is quick only if it may copy the columns into one block."""


class RawTable(NamedTuple):
    frame: pd.DataFrame
    """A column that the file declares as nominal is a pandas Categorical with the declared categories."""
    class_column: str | None = None
    """The class that the file declares, if it does."""
    notes: tuple[str, ...] = ()
    left_out: Mapping[str, str] = MappingProxyType({})
    """The frame's columns that are not data, each with the reason."""
    problem: str | None = None
    """Why the table can be shown but not used."""
    lines: Ints | None = None
    """Each row's in the file, if that has lines."""
    group_column: str | None = None
    style: TableStyle | None = None


def frame_of(names: Sequence[str], columns: Sequence[Column]) -> pd.DataFrame:
    """Build a frame, in which names may repeat."""
    return pd.DataFrame(dict(enumerate(columns)), copy=len(columns) > _MANY_COLUMNS).set_axis(
        list(names), axis="columns"
    )


def categories(labels: list[str | None], codes: Ints) -> pd.Categorical[str]:
    """Build a categorical column. ``codes`` index the labels, which may repeat, or be None for a gap."""
    code_of = {label: code for code, label in enumerate(dict.fromkeys(filter(_is_present, labels)))}
    merged = np.array([code_of.get(label, -1) for label in labels])
    return pd.Categorical.from_codes(merged[codes], pd.Index(list(code_of), dtype=str))


def _is_present(label: str | None) -> bool:
    return label is not None
