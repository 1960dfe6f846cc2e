"""Write datasets as CSV, ARFF or Parquet, and other tables as CSV that is safe in a spreadsheet.

The csv module cannot quote one chosen cell, which is how a dataset's label "1" differs from the number.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from isgen._support.arrays import Floats
from isgen._support.text import listed
from isgen.data.dataset import Attribute, Dataset
from isgen.data.reader.cells import MISSING_MARKS, is_text, number
from isgen.data.style import PLAIN, ColumnStyle, TableStyle
from isgen.errors import InputError

Cell = str | float | None
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(rows: Iterable[Iterable[Cell]]) -> bytes:
    """Write rows, the header first, as UTF-8. Numbers read back exactly, and None is an empty cell."""
    return join_cells(map(_cell, row) for row in rows)


def join_cells(rows: Iterable[Iterable[str]], separator: str = ",") -> bytes:
    """Join cells that are already numbers' texts, or have been through ``text_cell``."""
    return "\n".join([*map(separator.join, rows), ""]).encode()


def text_cell(text: str, *, quote: bool = False, separator: str = ",") -> str:
    """Quote where CSV needs it. A space before a formula keeps it text in a spreadsheet; readers strip it."""
    if len(text) > 1 and text.startswith(FORMULA_STARTS) and is_text(text):
        text = f" {text}"
    if quote or any(special in text for special in f'{separator}"\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text


def _cell(value: Cell) -> str:
    if value is None:
        return ""
    return text_cell(value) if isinstance(value, str) else str(value).replace("nan", "NaN")


R_CAVEAT = "R's read.csv takes labels that are digits as numbers. ARFF and Parquet keep them categorical."
ARFF_ESCAPES = str.maketrans({"\\": r"\\", "'": r"\'", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


def to_csv(dataset: Dataset) -> bytes:
    """Write a dataset as CSV in UTF-8, with a header and the class last.

    Each number is the shortest text that reads back exactly. A look-alike is written as its original is.

    Parameters
    ----------
    dataset : Dataset
        The table to write.

    Examples
    --------
    >>> from isgen.data import from_arrays, to_csv
    >>> dataset = from_arrays([[0.5], [2]], ["no", "yes"])
    >>> print(to_csv(dataset).decode(), end="")
    x1,class
    0.5,no
    2,yes
    """
    dataset = _with_group_column(dataset)
    style = dataset.style or TableStyle(names=())
    cell = partial(text_cell, separator=style.separator)
    columns = {
        name: _number_cells(column, style.column(name), cell)
        if labels is None
        else _decoded(column, _label_cells(labels, cell), cell(style.column(name).gap))
        for (name, labels), column in zip(dataset.attributes, dataset.values.T, strict=True)
    }
    classes = [cell(label, quote=label in MISSING_MARKS) for label in dataset.classes]
    if (own := style.column(dataset.class_name)).number and not any(map(is_text, dataset.classes)):
        classes = _number_cells(np.array(list(map(number, dataset.classes)), dtype=np.float64), own, cell)
    columns[dataset.class_name] = [classes[code] for code in dataset.y.tolist()]
    names = style.ordered(list(columns))
    rows = zip(*map(columns.__getitem__, names), strict=True)
    return join_cells(chain([map(cell, names)] * style.header, rows), style.separator)


def csv_caveat(dataset: Dataset) -> str | None:
    """What R will make of the dataset's CSV, if that is wrong."""
    coded = [name for name, labels in dataset.attributes if labels and not any(map(is_text, labels))]
    return f"{R_CAVEAT} Here that affects {listed(coded)}." if coded else None


def to_arff(dataset: Dataset) -> bytes:
    """Write a dataset in Weka's ARFF format, in UTF-8 and with the class last.

    Parameters
    ----------
    dataset : Dataset
        The table to write.

    Examples
    --------
    >>> from isgen.data import from_arrays, to_arff
    >>> dataset = from_arrays([[0.5], [2]], ["no", "yes"])
    >>> to_arff(dataset).decode().splitlines()[2:4]
    ['@attribute x1 numeric', '@attribute class {no,yes}']
    """
    dataset = _with_group_column(dataset)
    header, columns = ["@relation dataset", ""], []
    attributes = (*dataset.attributes, (dataset.class_name, dataset.classes))
    for (name, labels), column in zip(
        attributes, np.column_stack([dataset.values, dataset.y]).T, strict=True
    ):
        if labels is None:
            kind, cells = "numeric", ColumnStyle(gap="?").texts(column)
        else:
            declared = dataset.class_order if name == dataset.class_name else None
            kind = "{" + ",".join(map(_arff_word, declared or labels)) + "}"
            cells = _decoded(column, [_arff_word(label) for label in labels], gap="?")
        header.append(f"@attribute {_arff_word(name)} {kind}")
        columns.append(cells)
    return "\n".join([*header, "", "@data", *map(",".join, zip(*columns, strict=True)), ""]).encode()


def to_parquet(dataset: Dataset) -> bytes:
    """Write a dataset as Parquet, with the class last. Labels read back into pandas as categories.

    Parameters
    ----------
    dataset : Dataset
        The table to write.

    Examples
    --------
    >>> import io
    >>> import pandas as pd
    >>> from isgen.data import from_arrays, to_parquet
    >>> dataset = from_arrays([[0.5], [2]], ["no", "yes"])
    >>> pd.read_parquet(io.BytesIO(to_parquet(dataset)))["class"].tolist()
    ['no', 'yes']
    """
    return _with_group_column(dataset).to_frame().to_parquet(index=False)


def _with_group_column(dataset: Dataset) -> Dataset:
    """A file has the groups as its first column."""
    if (groups := dataset.groups) is None:
        return dataset
    return replace(
        dataset,
        values=np.column_stack([np.where(groups.codes < 0, np.nan, groups.codes), dataset.values]),
        attributes=(Attribute(groups.name, groups.labels), *dataset.attributes),
    )


def _number_cells(column: Floats, style: ColumnStyle, cell: Callable[..., str]) -> list[str]:
    texts = style.texts(column)
    return texts if style == PLAIN else list(map(cell, texts))


def _label_cells(labels: Sequence[str], cell: Callable[..., str]) -> list[str]:
    """Quotes keep a label such as 1 or NA from reading back as a number or a gap."""
    numeric = not all(map(is_text, labels))
    return [cell(label, quote=numeric) for label in labels]


def _decoded(codes: Floats, labels: Sequence[str], gap: str = "") -> list[str]:
    cells = [*labels, gap]  # A gap's code, -1, picks the last.
    return [cells[code] for code in np.nan_to_num(codes, nan=-1).astype(np.int64).tolist()]


def _arff_word(text: str) -> str:
    return text if re.fullmatch(r"[\w.+-]+", text, re.ASCII) else f"'{text.translate(ARFF_ESCAPES)}'"


class Format(NamedTuple):
    """A file format for datasets: its names, and the function that writes it."""

    title: str
    suffix: str
    media_type: str
    write: Callable[[Dataset], bytes]


FORMATS: Mapping[str, Format] = MappingProxyType(
    {
        "csv": Format("CSV", ".csv", "text/csv", to_csv),
        "arff": Format("ARFF", ".arff", "text/plain", to_arff),
        "parquet": Format("Parquet", ".parquet", "application/vnd.apache.parquet", to_parquet),
    }
)


def format_named(name: str) -> Format:
    """Look up a file format by its name.

    Parameters
    ----------
    name : str
        One of csv, arff and parquet, in any letter case.

    Examples
    --------
    >>> from isgen.data import format_named
    >>> format_named("ARFF").suffix
    '.arff'
    """
    if name.lower() not in FORMATS:
        raise InputError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def format_of(path: Path) -> Format:
    """Choose the file format that a path's suffix names, or else CSV.

    Parameters
    ----------
    path : Path
        The file to be written. It need not exist.

    Examples
    --------
    >>> from pathlib import Path
    >>> from isgen.data import format_of
    >>> format_of(Path("table.parquet")).title, format_of(Path("table.txt")).title
    ('Parquet', 'CSV')
    """
    return next((each for each in FORMATS.values() if each.suffix == path.suffix.lower()), FORMATS["csv"])
