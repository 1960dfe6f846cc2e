"""Tables: the ``Dataset`` type, and the ways in and out of it."""

from isgen.data.convert import from_arrays, from_frame
from isgen.data.dataset import Attribute, Dataset
from isgen.data.tidy import MissingPolicy, complete

__all__ = ["Attribute", "Dataset", "MissingPolicy", "complete", "from_arrays", "from_frame"]
