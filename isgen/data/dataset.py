"""The one table type: a numeric matrix of attributes and a class for every row."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from isgen._support.arrays import Bools, Floats, Ints
from isgen.data.style import TableStyle


class Attribute(NamedTuple):
    """A dataset's column other than the class: its name, and its labels if it is categorical."""

    name: str
    labels: tuple[str, ...] | None = None
    """A categorical attribute's labels, in the order of their codes. None for a numeric attribute."""


class Groups(NamedTuple):
    """A column that says which rows belong together, such as a patient's. It is no attribute."""

    name: str
    labels: tuple[str, ...]
    codes: Ints
    """Each row's index into ``labels``, or -1 for a row that belongs to no group."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A classification table: a matrix of attribute values, and a class for every row.

    Build one with ``from_frame``, ``from_arrays`` or ``read_dataset``, which also tidy it.

    Examples
    --------
    >>> from isgen.data import from_arrays
    >>> dataset = from_arrays([[1.5, "red"], [2.5, "blue"], [4.0, "red"]], ["a", "b", "a"])
    >>> dataset.n_rows, dataset.n_attributes, dataset.class_counts.tolist()
    (3, 2, [2, 1])
    >>> dataset.to_frame()
        x1    x2 class
    0  1.5   red     a
    1  2.5  blue     b
    2  4.0   red     a
    """

    values: Floats
    """Rows by attributes. A categorical attribute holds its labels' codes, and NaN is a missing value."""
    attributes: tuple[Attribute, ...]
    y: Ints
    """Each row's index into ``classes``."""
    classes: tuple[str, ...]
    class_name: str = "class"
    notes: tuple[str, ...] = ()
    """What was dropped or filled on the way, in sentences for the user."""
    class_order: tuple[str, ...] | None = None
    """The order in which a frame or a file declares the classes, where that must match another table's."""
    groups: Groups | None = None
    """Cross-validation keeps the rows of one group in one fold."""
    source_style: TableStyle | None = None
    """How its file or frame wrote the columns. A look-alike takes this as its ``style``."""
    style: TableStyle | None = None
    """How to write the columns, where that is not as plain numbers and labels with the class last."""

    def __repr__(self) -> str:
        sizes = f"{self.n_rows:,} rows, {self.n_attributes:,} attributes and {self.n_classes} classes"
        return f"<Dataset of {sizes}>"

    @property
    def n_rows(self) -> int:
        return len(self.y)

    @property
    def n_attributes(self) -> int:
        return len(self.attributes)

    @property
    def n_classes(self) -> int:
        return len(self.classes)

    @property
    def label_counts(self) -> Ints:
        """How many labels each attribute has, with 0 for a numeric one."""
        return np.array([len(attribute.labels or ()) for attribute in self.attributes], dtype=np.int64)

    @property
    def class_counts(self) -> Ints:
        return np.bincount(self.y, minlength=self.n_classes)

    def take(self, rows: Ints | Bools) -> Dataset:
        """The table with only these rows."""
        groups = self.groups and self.groups._replace(codes=self.groups.codes[rows])
        return replace(self, values=self.values[rows], y=self.y[rows], groups=groups)

    def attribute_frame(self) -> pd.DataFrame:
        """The attributes as learners take them: plain numbers, and labels as pandas categories."""
        return pd.DataFrame(self._columns())

    def to_frame(self) -> pd.DataFrame:
        """The table with its labels as pandas categories, and the class last.

        A look-alike has the dtypes and the order of its original's columns instead.
        """
        columns, classes = self._columns(), _categories(self.y, self.classes)
        columns[self.class_name] = classes.set_categories(self.class_order) if self.class_order else classes
        if (style := self.style) is None:
            return pd.DataFrame(columns)
        return pd.DataFrame(
            {
                name: style.column(name).of_numbers(column)
                if isinstance(column := columns[name], np.ndarray)
                else style.column(name).of_categories(column)
                for name in style.ordered(list(columns))
            }
        )

    def _columns(self) -> dict[str, Floats | pd.Categorical[str]]:
        return {
            name: column if labels is None else _categories(np.nan_to_num(column, nan=-1), labels)
            for (name, labels), column in zip(self.attributes, self.values.T, strict=True)
        }


def _categories(codes: Floats | Ints, labels: tuple[str, ...]) -> pd.Categorical[str]:
    return pd.Categorical.from_codes(codes.astype(np.int64), pd.Index(labels))
