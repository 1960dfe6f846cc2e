"""Columns that name the rows, or groups of them, instead of describing them."""

from __future__ import annotations

import re
from collections.abc import Container

import numpy as np
import pandas as pd

from isgen.data.tidy import looks_like_ids

FEWEST_GROUPS = 10
"""An id with fewer values could not fill the folds, and is more likely a category."""
_INDEX_NAME = re.compile(r"column 1|unnamed: ?0|#|no\.?|nr\.?|index|idx|row ?(names?|number)?", re.IGNORECASE)
_ID_NAME = re.compile(r"(.*[\W_])?(?i:id)|(?i:id)[\W_].*|.*[a-z]I[dD]")
_PERSON = re.compile(
    r"patient|participant|(patient|participant|subject|person|customer|user)[\W_]?(id|no\.?|nr\.?|number|#)",
    re.IGNORECASE,
)


def id_reason(frame: pd.DataFrame, index: int, *, if_named: bool = False) -> str | None:
    """Why that column is not an attribute. Text that names the rows is left to ``tidy``."""
    name, is_first = frame.columns[index], index == 0
    named = _ID_NAME.fullmatch(name) or (is_first and _INDEX_NAME.fullmatch(name))
    if not (named or (is_first and not if_named)) or (column := frame.iloc[:, index]).dtype.kind not in "fiu":
        return None
    values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    if not np.array_equal(values, np.round(values)) or not len(values):
        return None
    counts_up = values[0] in (0, 1) and bool(np.all(np.diff(values) == 1))
    if counts_up and is_first and (named or len(values) > 10):
        return "a row index"
    distinct = len(np.unique(values))
    return "an id" if named and (distinct == len(values) or looks_like_ids(distinct, len(values))) else None


def repeating_id(frame: pd.DataFrame, passed_over: Container[str | None] = ()) -> str | None:
    """The first column that is named like an id and whose values repeat, if an attribute remains."""
    for name in frame.columns:
        if name in passed_over or not (_ID_NAME.fullmatch(name) or _PERSON.fullmatch(name)):
            continue
        column = frame[name].dropna()
        is_measurement = column.dtype.kind == "f" and bool((column % 1).any())
        if not is_measurement and FEWEST_GROUPS <= column.astype(str).nunique() < len(column):
            return str(name) if any(other not in passed_over and other != name for other in frame) else None
    return None
