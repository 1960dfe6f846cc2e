"""The built-in corpus: a catalogue of public tables, and what isgen measured on them."""

from isgen.data.corpus.entries import (
    Entry,
    ShippedMeasurement,
    availability,
    catalogue,
    entry_named,
    read_measurements,
    shipped_measurements,
    write_measurements,
)
from isgen.data.corpus.tables import load_table

__all__ = [
    "Entry",
    "ShippedMeasurement",
    "availability",
    "catalogue",
    "entry_named",
    "load_table",
    "read_measurements",
    "shipped_measurements",
    "write_measurements",
]
