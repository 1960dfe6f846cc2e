"""Tables: the ``Dataset`` type, and the ways in and out of it."""

from isgen.data.convert import from_arrays, from_frame
from isgen.data.dataset import Attribute, Dataset
from isgen.data.formats import FORMATS, Format, format_named, format_of
from isgen.data.packing import content_hash, pack, unpack
from isgen.data.read import read_dataset
from isgen.data.tidy import MissingPolicy, complete
from isgen.data.write import to_arff, to_csv, to_parquet

__all__ = [
    "FORMATS",
    "Attribute",
    "Dataset",
    "Format",
    "MissingPolicy",
    "complete",
    "content_hash",
    "format_named",
    "format_of",
    "from_arrays",
    "from_frame",
    "pack",
    "read_dataset",
    "to_arff",
    "to_csv",
    "to_parquet",
    "unpack",
]
