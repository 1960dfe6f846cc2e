"""The built-in corpus: a catalogue of public tables, and what isgen measured on them."""

from isgen.data.corpus.entries import Entry, catalogue
from isgen.data.corpus.measurements import (
    ShippedMeasurement,
    read_measurements,
    shipped_measurements,
    write_measurements,
)
from isgen.data.corpus.tables import load_table

__all__ = [
    "Entry",
    "ShippedMeasurement",
    "catalogue",
    "load_table",
    "read_measurements",
    "shipped_measurements",
    "write_measurements",
]
