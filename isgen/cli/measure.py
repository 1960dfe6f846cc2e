"""``isgen measure``."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from isgen._support.console import share_bar
from isgen._support.text import counted
from isgen.cli import sources
from isgen.cli.output import JsonFlag, position, print_json
from isgen.cli.sources import with_option_group

if TYPE_CHECKING:
    from isgen.data import Dataset, MissingPolicy
    from isgen.space import Measurement, Space


@with_option_group
def measure(
    flags: sources.ReadFlags,
    *,
    dataset: Annotated[
        str, typer.Argument(metavar="DATASET", help="A file's path or a stored dataset's name.")
    ],
    missing: Annotated[
        Literal["impute", "drop"], typer.Option(help="Fill in missing values, or drop their rows.")
    ] = "impute",
    space: sources.SpaceName = "paper",
    as_json: JsonFlag = False,
) -> None:
    """Measure a dataset's ten features and its position on the map."""
    measurement = measured(sources.table(dataset, flags), sources.space(space), missing)
    if as_json:
        print_json(measurement.to_json())
    else:
        print_measurement(measurement, measurement.notes)
        print(f"The class is the column {measurement.class_column!r}.")


def measured(table: Dataset, space: Space, missing: MissingPolicy = "impute") -> Measurement:
    """A large table shows its progress."""
    from isgen.space import measure_dataset

    with share_bar("Measuring") as show:
        return measure_dataset(table, missing=missing, space=space, on_progress=show)


def print_measurement(measurement: Measurement, notes: Iterable[str]) -> None:
    from isgen.features.registry import FEATURES, OPTIONAL_FEATURES

    sizes = (
        counted(measurement.rows, "row"),
        counted(measurement.attributes, "attribute"),
        counted(measurement.classes, "class", "classes"),
    )
    print(f"{', '.join(sizes)}, at {position(measurement.z)}")
    for feature in FEATURES:
        print(f"  {feature.key:<6} {measurement.features[feature.key]:7.4f}  {feature.title}")
    for feature in OPTIONAL_FEATURES.features if measurement.landmarkers else ():
        print(f"  {feature.key:<13} {measurement.landmarkers[feature.key]:7.4f}  {feature.title}")
    for note in notes:
        print(f"Note: {note}")
