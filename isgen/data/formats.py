"""The file formats in which a dataset can be written."""

from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from isgen.data.dataset import Dataset
from isgen.data.write import to_arff, to_csv, to_parquet
from isgen.errors import InputError


class Format(NamedTuple):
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
    if name.lower() not in FORMATS:
        raise InputError(f"There is no format {name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def format_of(path: Path) -> Format:
    """CSV, unless the suffix names another format."""
    return next((each for each in FORMATS.values() if each.suffix == path.suffix.lower()), FORMATS["csv"])
