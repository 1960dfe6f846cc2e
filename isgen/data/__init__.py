"""Tables: the ``Dataset`` type, and the ways in and out of it."""

from typing import TYPE_CHECKING

from isgen._support.lazy import lazy_names
from isgen.data.convert import from_arrays, from_frame
from isgen.data.dataset import Attribute, Dataset
from isgen.data.packing import content_hash, pack, unpack
from isgen.data.tidy import MissingPolicy, complete
from isgen.data.write import FORMATS, Format, format_named, format_of, to_arff, to_csv, to_parquet

if TYPE_CHECKING:
    from isgen.data.reader.inspection import inspect, table_name
    from isgen.data.reader.options import SEPARATORS, ReadOptions
    from isgen.data.reader.read import read_dataset, read_file
    from isgen.data.reader.reading import ColumnReading, Reading
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "reader.inspection": "inspect table_name",
            "reader.options": "SEPARATORS ReadOptions",
            "reader.read": "read_dataset read_file",
            "reader.reading": "ColumnReading Reading",
        },
    )

__all__ = [
    "FORMATS",
    "SEPARATORS",
    "Attribute",
    "ColumnReading",
    "Dataset",
    "Format",
    "MissingPolicy",
    "ReadOptions",
    "Reading",
    "complete",
    "content_hash",
    "format_named",
    "format_of",
    "from_arrays",
    "from_frame",
    "inspect",
    "pack",
    "read_dataset",
    "read_file",
    "table_name",
    "to_arff",
    "to_csv",
    "to_parquet",
    "unpack",
]
