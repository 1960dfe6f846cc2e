from .convert import from_arrays, from_frame
from .dataset import Attribute, Dataset
from .packing import content_hash, pack, unpack
from .reader.inspection import inspect, table_name
from .reader.options import SEPARATORS, ReadOptions
from .reader.read import read_dataset, read_file
from .reader.reading import ColumnReading, Reading
from .tidy import MissingPolicy, complete
from .write import FORMATS, Format, format_named, format_of, to_arff, to_csv, to_parquet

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
