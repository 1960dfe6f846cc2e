"""Turn arrays and frames into a tidy ``Dataset``."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from isgen._support.arrays import Floats, Ints
from isgen._support.text import counted, listed
from isgen.data.class_checks import give_away_notes, lone_class_notes, lost_rows_notes, refuse_unless_classes
from isgen.data.dataset import Attribute, Dataset, Groups
from isgen.data.frames import GAPS, aligned, as_frame, cleaned_attributes, factorized, is_frame, unmasked
from isgen.data.names import as_text, class_position, distinct_names
from isgen.data.reader.ids import repeating_id
from isgen.data.style import ColumnStyle, TableStyle
from isgen.data.tidy import tidy
from isgen.errors import InputError

Encoded = tuple[Floats, tuple[Attribute, ...]]


def from_frame(
    frame: pd.DataFrame,
    class_column: str | None = None,
    *,
    group_column: str | None = None,
    notes: Sequence[str] = (),
) -> Dataset:
    """Make a dataset from a frame that holds its class.

    Columns of numbers and dates are numeric attributes. Text, booleans and categories are categorical, and
    ``?`` is a missing value. Constant columns, columns of ids and rows without a class are left out, each
    with a note.

    Parameters
    ----------
    frame : DataFrame
        The attributes and the class. A polars or Arrow table, or a structured array, will do too.
    class_column : str, optional
        The class. By default a column named class, target or label, or else the last.
    group_column : str, optional
        A column whose rows of one value stay in one fold. By default an id column whose values repeat.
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
    frame, renaming = _with_distinct_names(as_frame(frame))
    attributes, classes = _parted(frame, class_column)
    attributes, groups = _without_groups(attributes, group_column or repeating_id(attributes))
    attributes, cleaning = cleaned_attributes(attributes)
    name, notes = str(classes.name), [*notes, *renaming, *cleaning]
    labelled = _labelled(_without_gap_marks(classes), name)
    dataset = _assemble(_encode_frame(attributes), labelled, name, notes, groups)
    return with_source_style(dataset, TableStyle.of_frame(frame, attributes))


def with_source_style(dataset: Dataset, style: TableStyle | None) -> Dataset:
    names = {dataset.class_name, *(name for name, _ in dataset.attributes)}
    return replace(dataset, source_style=style and style.only(names))


def from_typed_frame(
    frame: pd.DataFrame,
    class_column: str | None,
    notes: Sequence[str],
    lines: Ints | None = None,
    kept: Collection[str] = (),
    group_column: str | None = None,
) -> Dataset:
    """As ``from_frame``, once a reader has settled each column's kind.

    ``lines`` are the rows' in a file. The columns in ``kept`` stay even if they look like ids.
    """
    frame, renaming = _with_distinct_names(frame)
    attributes, classes = _parted(frame, class_column)
    name = str(classes.name)
    attributes, groups = _without_groups(attributes, group_column)
    encoded = _encode_frame(attributes)
    return _assemble(encoded, _labelled(classes, name), name, [*notes, *renaming], groups, lines, kept)


def from_arrays(X: ArrayLike | pd.DataFrame, y: ArrayLike) -> Dataset:
    """Make a dataset from attributes and classes, as scikit-learn takes them.

    It is tidied as in ``from_frame``.

    Parameters
    ----------
    X : array-like or DataFrame of shape (rows, attributes)
        Columns of numbers are numeric. Text, booleans and pandas categories are categorical.
    y : array-like of shape (rows,)
        Each row's class. If both have a pandas index, rows are matched by it.

    Examples
    --------
    >>> from isgen.data import from_arrays
    >>> dataset = from_arrays([[1.5, "red"], [2.5, "blue"]], [0, 1])
    >>> [attribute.labels for attribute in dataset.attributes]
    [None, ('blue', 'red')]
    """
    if is_frame(X):
        y, notes = aligned(y, X.index) if isinstance(X, pd.DataFrame) else (y, [])
        frame, renaming = _with_distinct_names(as_frame(X))
        frame, groups = _without_groups(frame, repeating_id(frame))
        cleaned, cleaning = cleaned_attributes(frame)
        encoded, notes = _encode_frame(cleaned), [*notes, *renaming, *cleaning]
        style = TableStyle.of_frame(frame, cleaned)
    else:
        (encoded, notes), groups, style = _encode_matrix(X), None, TableStyle(names=())
    values, attributes = encoded
    class_name = "class"
    while any(attribute.name == class_name for attribute in attributes):
        class_name += "_"
    classes = _class_vector(y, len(values))
    dataset = _assemble(
        encoded, _labelled(_without_gap_marks(classes), class_name), class_name, notes, groups
    )
    own = ColumnStyle.of_series(pd.Series(classes).infer_objects())
    style = TableStyle(
        names=(*(name for name, _ in attributes), class_name), columns={**style.columns, class_name: own}
    )
    return with_source_style(dataset, style)


def _with_distinct_names(frame: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    names, notes = distinct_names(frame.columns)
    return frame.set_axis(names, axis="columns"), notes


def _parted(frame: pd.DataFrame, class_column: str | None) -> tuple[pd.DataFrame, pd.Series]:
    name = frame.columns[class_position(list(frame.columns), class_column)]
    return frame.drop(columns=name), frame[name]


def _without_groups(attributes: pd.DataFrame, name: str | None) -> tuple[pd.DataFrame, Groups | None]:
    if name is None:
        return attributes, None
    if name not in attributes:
        raise InputError(
            f"The group column must be one of {listed(list(attributes.columns), 12)}, not {name!r}."
        )
    codes, labels = _as_labels(*factorized(name, _without_gap_marks(attributes[name])))
    if len(labels) < 2:
        raise InputError(
            f"Column {name!r} names {counted(len(labels), 'group')}, and folds need at least two."
        )
    return attributes.drop(columns=name), Groups(name, labels, codes)


def _class_vector(y: Any, rows: int) -> Any:
    if is_frame(y):
        y = as_frame(y)
    vector = unmasked(y) if isinstance(y, np.ndarray | pd.Series) else np.asarray(y, dtype=object)
    if vector.ndim == 2 and vector.shape[1] == 1:
        vector = np.ravel(vector)
    if vector.shape != (rows,):
        raise InputError(f"y must hold one class for each of X's {rows} rows, not {_shape(vector.shape)}.")
    return vector


def _without_gap_marks(classes: Any) -> Any:
    if classes.dtype.kind not in "OSU" or isinstance(classes.dtype, pd.CategoricalDtype):
        return classes
    codes, distinct = factorized("class", classes)
    kept = [None if as_text(value).strip() in GAPS else value for value in distinct]
    return np.array([*kept, None], dtype=object)[codes]


def _shape(sizes: tuple[int, ...]) -> str:
    return f"an array of shape {' × '.join(map(str, sizes))}" if sizes else "a single value"


def _labelled(classes: Any, name: str) -> tuple[Ints, tuple[str, ...]]:
    if len(classes) == 0:
        raise InputError("The table has no rows.")
    y, distinct = factorized(name, classes)
    refuse_unless_classes(distinct, len(y), name)
    return _as_labels(y, distinct)


def _assemble(
    encoded: Encoded,
    labelled: tuple[Ints, tuple[str, ...]],
    class_name: str,
    notes: Sequence[str],
    groups: Groups | None,
    lines: Ints | None = None,
    kept: Collection[str] = (),
) -> Dataset:
    (values, attributes), (y, classes) = encoded, labelled
    infinite = np.isinf(values)
    if count := np.count_nonzero(infinite):
        names = [attributes[index].name for index in np.flatnonzero(infinite.any(axis=0))]
        notes = [*notes, f"Took {counted(int(count), 'infinite value')} in {listed(names)} as missing."]
        values = np.where(infinite, np.nan, values)
    if groups:
        named = f"{groups.name!r} names {len(groups.labels):,} groups of rows"
        notes = [*notes, f"{named}. It is no attribute, and the rows of a group are tested in the same fold."]
    notes = (*notes, *lone_class_notes(y, classes, lines))
    dataset = tidy(Dataset(values, attributes, y, classes, class_name, notes, groups=groups), kept)
    warnings = [*lost_rows_notes(y, class_name), *give_away_notes(dataset)]
    return replace(dataset, notes=(*dataset.notes, *warnings)) if warnings else dataset


def _encode_matrix(X: ArrayLike) -> tuple[Encoded, list[str]]:
    if hasattr(X, "toarray"):
        X = X.toarray()
    # A list of mixed rows must not become text throughout, as numpy would make it.
    matrix = unmasked(X) if isinstance(X, np.ndarray) else np.asarray(X, dtype=object)
    if matrix.ndim != 2:
        raise InputError(f"X must be a table of rows by attributes, not {_shape(matrix.shape)}.")
    numbered = _numbered_attributes(matrix.shape[1])
    if matrix.dtype.kind in "fiu":
        return (np.asarray(matrix, dtype=np.float64), numbered), []
    frame = pd.DataFrame(matrix, columns=[attribute.name for attribute in numbered])
    frame, notes = cleaned_attributes(frame, all_text=matrix.dtype.kind in "SU")
    return _encode_frame(frame), notes


@lru_cache(8)
def _numbered_attributes(count: int) -> tuple[Attribute, ...]:
    return tuple(Attribute(f"x{index + 1}") for index in range(count))


def _encode_frame(frame: pd.DataFrame) -> Encoded:
    values, attributes = np.empty(frame.shape), [Attribute(name) for name in frame.columns]
    is_numeric = np.array([kind.kind in "fiu" for kind in frame.dtypes], dtype=bool)
    values[:, is_numeric] = frame.loc[:, is_numeric].to_numpy(dtype=np.float64, na_value=np.nan)
    for index in np.flatnonzero(~is_numeric).tolist():
        name, column = attributes[index].name, frame.iloc[:, index]
        codes, labels = _as_labels(*factorized(name, column))
        values[:, index], attributes[index] = np.where(codes < 0, np.nan, codes), Attribute(name, labels)
    return values, tuple(attributes)


def _as_labels(codes: Ints, distinct: list[Any]) -> tuple[Ints, tuple[str, ...]]:
    """Name each value. Values that read the same, such as 1 and "1", become one label."""
    names = list(map(as_text, distinct))
    labels = {name: code for code, name in enumerate(dict.fromkeys(names))}
    if len(labels) < len(names):
        codes = np.where(codes < 0, -1, np.array([labels[name] for name in names])[codes])
    return codes, tuple(labels)
