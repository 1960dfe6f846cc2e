"""The file formats in which a dataset can be written."""

from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from isgen.data.dataset import Dataset
from isgen.data.write import to_arff, to_csv, to_parquet
from isgen.errors import InputError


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
