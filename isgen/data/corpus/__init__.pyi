from .entries import (
    Entry,
    ShippedMeasurement,
    availability,
    catalogue,
    entry_named,
    read_measurements,
    shipped_measurements,
    write_measurements,
)
from .tables import load_table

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
