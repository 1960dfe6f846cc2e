"""Turn a frame or an array into one float matrix, the same way at fitting and at predicting."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, cast

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from pandas.api.extensions import ExtensionArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from isgen._support.arrays import Floats, Ints
from isgen.errors import InputError

Cells: TypeAlias = NDArray[Any] | ExtensionArray


class Columns(NamedTuple):
    """What an estimator learnt about its attributes."""

    labels: dict[int, "pd.Index[Any]"]
    """Each categorical attribute's labels by its position, in the order of their codes."""
    label_counts: Ints
    """How many labels each attribute has, with 0 for a numeric one."""


@dataclass(frozen=True, eq=False)
class CodedTable:
    """A table that has been checked and coded already."""

    columns: Columns
    values: Floats


Table: TypeAlias = pd.DataFrame | ArrayLike | CodedTable


def learn_columns(estimator: BaseEstimator, X: Table) -> tuple[Columns, Floats]:
    """The training table's columns and values. Sets ``n_features_in_`` and ``feature_names_in_``."""
    if isinstance(X, CodedTable):
        estimator.n_features_in_ = X.values.shape[1]
        return X.columns, X.values
    table = _validated(estimator, X, reset=True)
    labels = {}
    if isinstance(table, pd.DataFrame):
        labels = {j: found for j, cells in enumerate(_cells(table)) if (found := _labels(cells)) is not None}
    counts = np.zeros(table.shape[1], dtype=np.int64)
    counts[list(labels)] = [max(len(found), 1) for found in labels.values()]
    columns = Columns(labels, counts)
    return columns, _values(columns, table)


def read_values(estimator: BaseEstimator, X: Table) -> Floats:
    """The table in the codes of ``estimator.columns_``. A missing value or an unknown label is NaN."""
    if not hasattr(estimator, "columns_"):
        check_is_fitted(estimator, "columns_")
    if isinstance(X, CodedTable):
        return X.values
    return _values(estimator.columns_, _validated(estimator, X, reset=False))


def _validated(estimator: BaseEstimator, X: Table, *, reset: bool) -> pd.DataFrame | Floats:
    if isinstance(X, pd.DataFrame) and X.size:
        _check_names(estimator, X, reset=reset)
        return X
    if isinstance(X, np.ndarray) and _holds_text(X):
        validate_data(estimator, X, reset=reset, skip_check_array=True)
        return pd.DataFrame(X)
    values: Floats = validate_data(estimator, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")
    return values


def _check_names(estimator: BaseEstimator, frame: pd.DataFrame, *, reset: bool) -> None:
    """Check the columns' names. scikit-learn's slow check gets only the unusual cases."""
    names = frame.columns.tolist()
    if reset and len(set(names)) == len(names) and all(isinstance(name, str) for name in names):
        estimator.feature_names_in_, estimator.n_features_in_ = np.array(names, dtype=object), len(names)
    elif reset or names != list(getattr(estimator, "feature_names_in_", ())):
        validate_data(estimator, frame, reset=reset, skip_check_array=True)


def _holds_text(array: NDArray[Any]) -> bool:
    return array.ndim == 2 and array.dtype.kind in "OU" and any(isinstance(cell, str) for cell in array.flat)


def _cells(frame: pd.DataFrame) -> Iterator[Cells]:
    """Each column's array. The public ways wrap it in a Series first, which takes ten times as long."""
    if quickly := getattr(frame, "_iter_column_arrays", None):
        arrays: Iterator[Cells] = quickly()
        return arrays
    return (column.array for _, column in frame.items())


def _labels(cells: Cells) -> "pd.Index[Any] | None":
    """The declared categories, else the values present. None for numbers, even if held as objects."""
    if isinstance(cells, pd.Categorical):
        return cells.categories
    if cells.dtype.kind in "iuf":
        return None
    present = pd.Series(cells).dropna()
    if pd.api.types.infer_dtype(present) in {"integer", "floating", "mixed-integer-float", "decimal"}:
        return None
    return cast("pd.Index[Any]", pd.Index(sorted(present.unique(), key=str), dtype=object))


def _values(columns: Columns, table: pd.DataFrame | Floats) -> Floats:
    if not isinstance(table, pd.DataFrame):
        return _values(columns, pd.DataFrame(table)) if columns.labels else table
    values = np.empty(table.shape, order="F")
    for j, cells in enumerate(_cells(table)):
        try:
            values[:, j] = _codes(cells, columns.labels[j]) if j in columns.labels else _numbers(cells)
        except (TypeError, ValueError) as error:
            raise InputError(f"Cannot read the attribute {table.columns[j]!r}: {error}.") from None
    if np.isinf(values).any():
        name = table.columns[int(np.isinf(values).any(axis=0).argmax())]
        raise InputError(f"The attribute {name!r} holds infinity. Use NaN for a missing value.")
    values[(values < 0) & (columns.label_counts > 0)] = np.nan
    return values


def _codes(cells: Cells, labels: "pd.Index[Any]") -> NDArray[Any]:
    """Code a column's labels, with −1 for a missing value or an unknown label."""
    if isinstance(cells, pd.Categorical) and cells.categories is labels:
        return cells.codes
    return labels.get_indexer(pd.Index(np.asarray(cells, dtype=object), dtype=object))


def _numbers(cells: Cells) -> NDArray[Any]:
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "iuf":
        return cells
    return pd.Series(cells).astype(object).to_numpy(dtype=np.float64, na_value=np.nan)
