"""The figures measured on the corpus, kept as a JSON list with one table on each line."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from isgen.atomic import write_atomically
from isgen.data.figures import Figures


@dataclass(frozen=True, kw_only=True)
class ShippedMeasurement(Figures):
    name: str


def shipped_measurements() -> list[ShippedMeasurement]:
    """The figures that come with the package. They need no raw table."""
    return read_measurements(Path(__file__).with_name("measurements.json"))


def read_measurements(path: Path) -> list[ShippedMeasurement]:
    return [
        ShippedMeasurement(**row | {"class_counts": tuple(row["class_counts"]), "notes": tuple(row["notes"])})
        for row in json.loads(path.read_bytes())
    ]


def write_measurements(measurements: Iterable[ShippedMeasurement], path: Path) -> None:
    lines = ",\n".join(json.dumps({"name": each.name} | asdict(each)) for each in measurements)
    write_atomically(path, f"[\n{lines}\n]\n".encode())
