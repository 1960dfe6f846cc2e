"""Turn a frame or an array into one float matrix, the same way at fitting and at predicting."""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from isgen.arrays import Floats, Ints
from isgen.errors import InputError

Table: TypeAlias = pd.DataFrame | ArrayLike


class Columns(NamedTuple):
    """What an estimator learnt about its attributes."""

    labels: dict[int, "pd.Index[Any]"]
    """Each categorical attribute's labels by its position, in the order of their codes."""
    label_counts: Ints
    """How many labels each attribute has, with 0 for a numeric one."""


def learn_columns(estimator: BaseEstimator, X: Table) -> tuple[Columns, Floats]:
    """The training table's columns and values. Sets ``n_features_in_`` and ``feature_names_in_``."""
    table = _validated(estimator, X, reset=True)
    labels = {}
    if isinstance(table, pd.DataFrame):
        positions = (j for j, dtype in enumerate(table.dtypes) if dtype.kind not in "iuf")
        labels = {j: found for j in positions if (found := _labels_of(table.iloc[:, j])) is not None}
    counts = np.zeros(table.shape[1], dtype=np.int64)
    counts[list(labels)] = [max(len(found), 1) for found in labels.values()]
    columns = Columns(labels, counts)
    return columns, _values(columns, table)


def read_values(estimator: BaseEstimator, X: Table) -> Floats:
    """The table in the codes of ``estimator.columns_``. A missing value or an unknown label is NaN."""
    check_is_fitted(estimator)
    return _values(estimator.columns_, _validated(estimator, X, reset=False))


def _validated(estimator: BaseEstimator, X: Table, *, reset: bool) -> pd.DataFrame | Floats:
    table: pd.DataFrame | Floats
    if isinstance(X, pd.DataFrame) and X.size:
        table = X
    elif isinstance(X, np.ndarray) and _holds_text(X):
        table = pd.DataFrame(X)
    else:
        table = validate_data(estimator, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")
        return table
    validate_data(estimator, X, reset=reset, skip_check_array=True)
    return table


def _holds_text(array: "np.ndarray[Any, Any]") -> bool:
    return array.ndim == 2 and array.dtype.kind in "OU" and any(isinstance(cell, str) for cell in array.flat)


def _labels_of(column: "pd.Series[Any]") -> "pd.Index[Any] | None":
    """The declared categories, else the values present. None for numbers that are held as objects."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.dtype.categories
    if pd.api.types.infer_dtype(column) in {"integer", "floating", "mixed-integer-float", "decimal"}:
        return None
    return pd.Index(sorted(column.dropna().unique(), key=str))


def _values(columns: Columns, table: pd.DataFrame | Floats) -> Floats:
    if not columns.labels:
        return _numbers(table) if isinstance(table, pd.DataFrame) else table
    frame = pd.DataFrame(table)
    values = np.empty(frame.shape)
    numeric = np.flatnonzero(columns.label_counts == 0)
    values[:, numeric] = _numbers(frame.iloc[:, numeric])
    for j, labels in columns.labels.items():
        codes = _codes(frame.iloc[:, j], labels)
        values[:, j] = np.where(codes < 0, np.nan, codes)
    return values


def _codes(column: "pd.Series[Any]", labels: "pd.Index[Any]") -> Ints:
    cells = column.array
    if isinstance(cells, pd.Categorical) and cells.categories.equals(labels):
        return np.asarray(cells.codes, dtype=np.int64)
    return np.asarray(labels.get_indexer(pd.Index(column.astype(object))), dtype=np.int64)


def _numbers(frame: pd.DataFrame) -> Floats:
    try:
        values: Floats = frame.to_numpy(dtype=np.float64, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise InputError(f"A numeric attribute holds something that is not a number: {error}.") from None
    if np.isinf(values).any():
        name = frame.columns[int(np.isinf(values).any(axis=0).argmax())]
        raise InputError(f"The attribute {name!r} holds infinity. Use NaN for a missing value.")
    return values
