"""All that the reader made of a file, for a preview in which the user can correct it."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from isgen.data.dataset import Dataset
from isgen.data.reader.options import ReadOptions
from isgen.data.reader.raw import SHOWN_ROWS, RawTable
from isgen.data.reader.read import class_name, dataset_of, parse
from isgen.data.tidy import complete, looks_like_ids
from isgen.errors import InputError


class ColumnReading(NamedTuple):
    name: str
    kind: Literal["numeric", "categorical"]
    role: Literal["attribute", "class", "dropped"]
    missing: int
    reason: str | None = None
    """Why it is dropped, in a few words."""


@dataclass(frozen=True, kw_only=True)
class Reading:
    """Has a ``dataset`` or a ``problem``. What does not apply, or was not reached, is None or empty."""

    name: str
    format: str | None = None
    """Such as CSV, ARFF, KEEL, Excel or Parquet."""
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header: bool | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    columns: tuple[ColumnReading, ...] = ()
    class_column: str | None = None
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


def table_name(file_name: str) -> str:
    return re.sub(r"(?<=.)\.[a-z]{1,7}(\.(gz|bz2|xz|zip))?$", "", file_name, flags=re.IGNORECASE)


def inspect(source: Path | bytes, name: str = "", options: ReadOptions | None = None) -> Reading:
    """Read a file, or an upload's bytes under the limits for uploads. Bad input becomes ``problem``."""
    options = options or ReadOptions()
    name = name or (source.name if isinstance(source, Path) else "")
    try:
        table = parse(source, options)
    except InputError as error:
        return Reading(name=name, problem=str(error))
    dataset, problem = None, None
    try:
        dataset = dataset_of(table, options)
    except InputError as error:
        problem = str(error)
    names = [name for name in table.frame.columns if name not in table.left_out]
    class_column = class_name(names, options.class_column or table.class_column)
    return Reading(
        name=name,
        **table.layout._asdict(),
        columns=tuple(_columns(table, class_column, dataset)),
        class_column=class_column,
        first_rows=tuple(tuple(map(_shown, row)) for row in table.frame.head(SHOWN_ROWS).to_numpy(object)),
        notes=complete(dataset).notes if dataset else table.notes,
        dataset=dataset,
        problem=problem,
    )


def _shown(value: Any) -> str:
    """The value as it was understood, so that a misread shows."""
    return "" if pd.isna(value) else f"{value:.10g}" if isinstance(value, float) else str(value)


def _columns(table: RawTable, class_column: str | None, dataset: Dataset | None) -> list[ColumnReading]:
    kept = {attribute.name for attribute in dataset.attributes} if dataset else set()
    missing = np.count_nonzero(table.frame.isna().to_numpy(), axis=0).tolist()
    readings = []
    for index, (name, dtype) in enumerate(zip(table.frame.columns, table.frame.dtypes, strict=True)):
        numeric, reason = dtype.kind in "fiu", table.left_out.get(name)
        if dataset and not reason and name != class_column and name not in kept:
            column = table.frame.iloc[:, index]
            ids = not numeric and looks_like_ids(column.nunique(), int(column.count()))
            reason = "names or ids" if ids else "constant" if column.count() else "empty"
        readings.append(
            ColumnReading(
                name,
                "numeric" if numeric else "categorical",
                "class" if name == class_column else "dropped" if reason else "attribute",
                missing[index],
                reason,
            )
        )
    return readings
