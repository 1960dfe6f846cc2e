"""All that the reader made of a file, for a preview in which the user can correct it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from isgen.data.dataset import Dataset

SHOWN_ROWS = 8


class ColumnReading(NamedTuple):
    """How one column of a file was read: its kind, its role and its gaps."""

    name: str
    kind: Literal["numeric", "categorical"]
    role: Literal["attribute", "class", "group", "dropped"]
    missing: int
    """How many of its values are missing. Zero if a problem kept them from being read."""
    reason: str | None = None
    """Why it is dropped, in a few words."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How a file was read, with either its ``dataset`` or the ``problem`` that stopped the reader.

    All that was found before a problem stays. What does not apply, or was not reached, is None or empty.
    """

    name: str
    format: str | None = None
    """Such as CSV, ARFF, KEEL, Excel or Parquet."""
    encoding: str | None = None
    accented: tuple[str, ...] = ()
    """A few labels and names with letters beyond ASCII, which show whether the encoding is right."""
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    columns: tuple[ColumnReading, ...] = ()
    class_column: str | None = None
    na_words: tuple[str, ...] = ()
    """The words in the class column, such as NA, that could name a class or mark a missing one."""
    na_class: bool | None = None
    """Whether those were taken as classes. None if there are none, or if the user has to say."""
    first_rows: tuple[tuple[str, ...], ...] = ()
    """A cell for each of ``columns``."""
    notes: tuple[str, ...] = ()
    dataset: Dataset | None = None
    problem: str | None = None

    def to_json(self) -> dict[str, Any]:
        sizes = {
            "rows": self.dataset and self.dataset.n_rows,
            "columns": [each._asdict() for each in self.columns],
        }
        return {name: value for name, value in vars(self).items() if name != "dataset"} | sizes


class ReadingSoFar:
    """The ``Reading`` so far. Each step of the reader adds to it, so a later problem loses nothing."""

    def __init__(self, name: str = "") -> None:
        self.reading = Reading(name=name)

    def add(self, **fields: Any) -> None:
        self.reading = replace(self.reading, **fields)

    def note(self, *notes: str) -> None:
        self.add(notes=self.reading.notes + notes)

    def add_columns(self, columns: Iterable[tuple[str, bool]]) -> None:
        """Take each column's name and whether it is numeric, before its cells have been read."""
        readings = (
            ColumnReading(name, "numeric" if is_numeric else "categorical", "attribute", 0)
            for name, is_numeric in columns
        )
        self.add(columns=tuple(readings))
