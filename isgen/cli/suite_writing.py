"""What the commands that write a suite share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from isgen._support.console import say
from isgen._support.files import write_whole
from isgen.learners import ALGORITHMS

if TYPE_CHECKING:
    from isgen.generator import Generated
    from isgen.services import Services
    from isgen.services.generation.suites import Names
    from isgen.store.records import Json
    from isgen.suites.writing import Provenance

SuiteOut = Annotated[Path, typer.Option(metavar="FILE.zip", help="Where to write the suite.", readable=False)]
SuiteFormat = Annotated[
    Literal["csv", "arff", "parquet"], typer.Option("--format", help="Of the datasets in the ZIP.")
]
Author = Annotated[str | None, typer.Option(metavar="TEXT", help="Who is cited for the suite.")]
BaselinesFlag = Annotated[
    bool, typer.Option("--baselines/--no-baselines", help="Whether to run the map's algorithms on each.")
]


def write_suite(
    services: Services,
    names: Names,
    provenance: Provenance,
    out: Path,
    format_name: str,
    baselines: Sequence[str] | None,
) -> list[Json]:
    """Returns the manifest, under the names that the datasets are stored by."""
    from isgen.data import format_named

    if baselines is not None:
        services.suites.run_baselines(list(names), baselines)
    manifest, archive = services.suites.pack(names, provenance, format_named(format_name), baselines)
    write_whole(out, archive)
    members = zip(manifest, names, strict=True)
    return [entry | {"name": services.datasets.get(dataset_id).name} for entry, dataset_id in members]


def usual_baselines(are_wanted: bool) -> Sequence[str] | None:
    if are_wanted:
        say(f"Running {len(ALGORITHMS)} algorithms on each, as baselines. --no-baselines skips this.")
    return ALGORITHMS if are_wanted else None


def with_quality(manifest: Sequence[Json], generated: Sequence[Generated]) -> list[Json]:
    return [
        entry | {"quality": asdict(made.quality)} for entry, made in zip(manifest, generated, strict=True)
    ]


def sizes_and_soundness(entry: Json) -> dict[str, object]:
    sizes = {size: entry[size] for size in ("rows", "continuous", "categorical", "classes")}
    return sizes | {"sound": "yes" if entry["sound"] else "no"}


def warn_of_unsound(manifest: Sequence[Json]) -> None:
    for entry in manifest:
        if not entry["sound"]:
            say(f"Warning: {entry['name']} is not sound. {entry['warnings']}")
