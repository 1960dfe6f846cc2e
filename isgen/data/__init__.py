"""Tables: the ``Dataset`` type, and the ways in and out of it."""

from isgen.data.convert import from_arrays, from_frame
from isgen.data.dataset import Attribute, Dataset
from isgen.data.packing import content_hash, pack, unpack
from isgen.data.read import read_dataset
from isgen.data.tidy import MissingPolicy, complete
from isgen.data.write import to_csv

__all__ = [
    "Attribute",
    "Dataset",
    "MissingPolicy",
    "complete",
    "content_hash",
    "from_arrays",
    "from_frame",
    "pack",
    "read_dataset",
    "to_csv",
    "unpack",
]
