"""Turn arrays and pandas frames into a tidy ``Dataset``."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from isgen.arrays import Floats, Ints
from isgen.data.dataset import Attribute, Dataset
from isgen.data.tidy import looks_like_ids, tidy
from isgen.errors import InputError
from isgen.text import listed

USUAL_CLASS_NAMES = ("class", "target", "label")


def from_frame(frame: pd.DataFrame, class_column: str | None = None, *, notes: Sequence[str] = ()) -> Dataset:
    """Make a dataset from a pandas frame that holds its class.

    Columns of numbers are numeric attributes. Text, booleans and pandas categories are categorical. Constant
    columns, columns of ids and rows without a class are left out, each with a note.

    Parameters
    ----------
    frame : DataFrame
        The attributes and the class.
    class_column : str, optional
        The class. By default a column named class, target or label, or else the last.
    notes : sequence of str
        Sentences with which the dataset's notes begin.

    Examples
    --------
    >>> import pandas as pd
    >>> from isgen.data import from_frame
    >>> frame = pd.DataFrame({"kind": ["cat", "dog", "cat"], "kg": [4, 20, 5], "legs": 4})
    >>> dataset = from_frame(frame, "kind")
    >>> dataset.classes, dataset.notes
    (('cat', 'dog'), ("Left out 1 constant column: 'legs'.",))
    """
    names = _column_names(frame)
    position = class_position(names, class_column)
    others = [index for index in range(len(names)) if index != position]
    values, attributes = _encode_frame(frame.iloc[:, others])
    return _assemble(values, attributes, frame.iloc[:, position], names[position], notes)


def from_arrays(X: ArrayLike | pd.DataFrame, y: ArrayLike) -> Dataset:
    """Make a dataset from attributes and classes, as scikit-learn takes them.

    It is tidied as in ``from_frame``.

    Parameters
    ----------
    X : array-like or DataFrame of shape (rows, attributes)
        Columns of numbers are numeric. Text, booleans and pandas categories are categorical.
    y : array-like of shape (rows,)
        Each row's class.

    Examples
    --------
    >>> from isgen.data import from_arrays
    >>> dataset = from_arrays([[1.5, "red"], [2.5, "blue"]], [0, 1])
    >>> [attribute.labels for attribute in dataset.attributes]
    [None, ('blue', 'red')]
    """
    values, attributes = _encode_frame(X) if isinstance(X, pd.DataFrame) else _encode_matrix(X)
    target = y if isinstance(y, np.ndarray | pd.Series) else np.asarray(y, dtype=object)
    if target.ndim == 2 and target.shape[1] == 1:
        target = np.ravel(target)
    if target.shape != (len(values),):
        raise InputError(
            f"y must hold one class for each of X's {len(values)} rows, not {_shape(target.shape)}."
        )
    class_name = "class"
    while any(attribute.name == class_name for attribute in attributes):
        class_name += "_"
    return _assemble(values, attributes, target, class_name, ())


def _shape(sizes: tuple[int, ...]) -> str:
    return f"an array of shape {' × '.join(map(str, sizes))}" if sizes else "a single value"


def _assemble(
    values: Floats, attributes: tuple[Attribute, ...], target: Any, class_name: str, notes: Sequence[str]
) -> Dataset:
    if len(values) == 0:
        raise InputError("The table has no rows.")
    infinite = np.isinf(values)
    if np.count_nonzero(infinite):
        row, column = np.argwhere(infinite)[0]
        raise InputError(f"Column {attributes[column].name!r} holds an infinite value in row {row + 1}.")
    y, distinct = _factorize(target)
    _refuse_unless_classes(distinct, len(y), class_name)
    y, classes = _as_labels(y, distinct)
    return tidy(Dataset(values, attributes, y, classes, class_name, tuple(notes)))


def _column_names(frame: pd.DataFrame) -> list[str]:
    names = [str(name) for name in frame.columns]
    repeated = [name for name, count in Counter(names).items() if count > 1]
    if repeated:
        raise InputError(f"Each column needs its own name, but {listed(repeated)} is used more than once.")
    return names


def class_position(names: list[str], class_column: str | None) -> int:
    if not names:
        raise InputError("The table has no columns.")
    if class_column in names:
        return names.index(class_column)
    folded = [name.casefold() for name in names]
    for wanted in USUAL_CLASS_NAMES if class_column is None else (class_column.casefold(),):
        if wanted in folded:
            return folded.index(wanted)
    if class_column is not None:
        raise InputError(f"There is no column named {class_column!r}. The columns are {listed(names, 12)}.")
    return len(names) - 1


def _refuse_unless_classes(distinct: list[Any], n_rows: int, name: str) -> None:
    advice = "Choose another column as the class. Name it with --class-column."
    fractional = any(isinstance(value, float) and not value.is_integer() for value in distinct)
    many = len(distinct) > 10 and len(distinct) > n_rows / 2
    numbers = all(isinstance(value, int | float) for value in distinct)
    if numbers and (many or (fractional and len(distinct) > min(20, n_rows / 2))):
        raise InputError(
            f"Column {name!r} looks like a measurement, not a class: it has {len(distinct):,} different "
            f"numbers in {n_rows:,} rows. {advice}"
        )
    if looks_like_ids(len(distinct), n_rows):
        raise InputError(f"Column {name!r} looks like names or ids, not a class: nearly all differ. {advice}")


def _encode_matrix(X: ArrayLike) -> tuple[Floats, tuple[Attribute, ...]]:
    if hasattr(X, "toarray"):
        X = X.toarray()
    # A list of mixed rows must not become text throughout, as numpy would make it.
    matrix = X if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
    if matrix.ndim != 2:
        raise InputError(f"X must be a table of rows by attributes, not {_shape(matrix.shape)}.")
    numbered = _numbered_attributes(matrix.shape[1])
    if matrix.dtype.kind in "fiu":
        return np.asarray(matrix, dtype=np.float64), numbered
    return _encode_frame(pd.DataFrame(matrix, columns=[attribute.name for attribute in numbered]))


@lru_cache(8)
def _numbered_attributes(count: int) -> tuple[Attribute, ...]:
    return tuple(Attribute(f"x{index + 1}") for index in range(count))


def _encode_frame(frame: pd.DataFrame) -> tuple[Floats, tuple[Attribute, ...]]:
    values = np.empty(frame.shape)
    attributes = []
    for index, (name, (_, column)) in enumerate(zip(_column_names(frame), frame.items(), strict=True)):
        if _is_numeric(column):
            values[:, index] = column.to_numpy(dtype=np.float64, na_value=np.nan)
            attributes.append(Attribute(name))
        else:
            codes, labels = _as_labels(*_factorize(column))
            values[:, index] = np.where(codes < 0, np.nan, codes)
            attributes.append(Attribute(name, labels))
    return values, tuple(attributes)


def _is_numeric(column: pd.Series) -> bool:
    if column.dtype == object:
        return pd.api.types.infer_dtype(column.dropna()) in ("integer", "floating", "mixed-integer-float")
    return column.dtype.kind in "fiu"


def _factorize(column: Any) -> tuple[Ints, list[Any]]:
    """A code for each value, in order of first appearance, and -1 for a missing one."""
    if isinstance(column, np.ndarray) and column.dtype.kind in "iu" and len(column) < 1000:
        # On so few values, pandas' set-up would take a sixth of the whole measurement.
        distinct = list(dict.fromkeys(column.tolist()))
        return (column[:, None] == np.array(distinct, column.dtype)).argmax(axis=1), distinct
    codes, values = pd.factorize(column)
    return codes.astype(np.int64, copy=False), values.tolist()


def _as_labels(codes: Ints, distinct: list[Any]) -> tuple[Ints, tuple[str, ...]]:
    """Name each value. Values that read the same, such as 1 and "1", become one label."""
    names = [str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in distinct]
    labels = {name: code for code, name in enumerate(dict.fromkeys(names))}
    if len(labels) < len(names):
        codes = np.where(codes < 0, -1, np.array([labels[name] for name in names])[codes])
    return codes, tuple(labels)
