"""``isgen datasets add``."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from isgen.cli import sources
from isgen.cli.groups import with_option_group
from isgen.cli.measure import measured
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.console import say
from isgen.errors import InputError
from isgen.text import listed

if TYPE_CHECKING:
    from isgen.data import Dataset, Reading, ReadOptions
    from isgen.services import DatasetRecord, Services
    from isgen.store.records import Description

FIELDS = ("name", "origin", "rows", "attributes", "classes", "z")
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".data", ".dat", ".arff", ".xlsx", ".xls", ".parquet"}
"""What is taken from a folder, compressed or not. A file that is named itself may end in anything."""


@with_option_group
def add(
    flags: sources.ReadFlags,
    *,
    paths: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Files, folders, openml:ID or openml-suite:ID.")
    ],
    preview: Annotated[
        bool, typer.Option("--preview", help="Show how files are read, and add nothing.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Measure datasets and put them on the map. If one cannot be used, none is added."""
    from isgen.space import PAPER_SPACE

    options = flags.options()
    if preview:
        _preview([file for path in paths for file in _files(Path(path))], options, as_json)
        return
    with sources.services(waking_workers=True) as services:
        tables = (table for path in paths for table in _tables(path, options))
        records = services.datasets.add(tables, partial(measured, space=PAPER_SPACE))
        services.jobs.wake()
        rows = [_row(services, record) for record in records]
        idle = not services.jobs.workers().alive
    for record in records:
        for note in record.notes:
            say(f"{record.name}: {note}")
    shown = rows if as_json else [row | {"nearest": ", ".join(row["nearest"][:3])} for row in rows]
    print_rows(shown, as_json=as_json, empty="Nothing was added.")
    if idle:
        say("The algorithms' errors follow once `isgen serve` runs, or now with `isgen evaluate NAME`.")


def _row(services: Services, record: DatasetRecord) -> dict[str, Any]:
    return {field: getattr(record, field) for field in FIELDS} | {
        "nearest": [neighbour.name for neighbour in services.datasets.neighbours(record.id)],
        "recommended": services.analysis.recommended(record.features),
    }


def _tables(source: str, options: ReadOptions) -> Iterator[tuple[str | Description, Dataset]]:
    from isgen.data import read_file, table_name
    from isgen.services.datasets import openml

    if source.startswith(openml.PREFIXES):
        for dataset_id in openml.dataset_ids(source):
            say(f"Downloading openml:{dataset_id}.")
            with _naming(f"openml:{dataset_id}"):
                yield openml.fetch(dataset_id, options)
        return
    for file in _files(Path(source)):
        with _naming(str(file)):
            yield table_name(file.name), read_file(file, options)


def _files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    inside = (file for file in sorted(path.rglob("*")) if file.is_file())
    visible = [file for file in inside if not any(part[0] in ".~" for part in file.relative_to(path).parts)]
    tables = [file for file in visible if TABLE_SUFFIXES & {suffix.lower() for suffix in file.suffixes[-2:]}]
    if not tables:
        raise InputError(f"{path} holds no file that ends in {', '.join(sorted(TABLE_SUFFIXES))}.")
    if others := [file.name for file in visible if file not in tables]:
        say(f"Passed over {listed(others)} in {path}, which do not end as tables do.")
    return tables


@contextmanager
def _naming(source: str) -> Iterator[None]:
    """Among several sources, a complaint must say which one it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error) if source in str(error) else f"{source}: {error}") from None


def _preview(files: list[Path], options: ReadOptions, as_json: bool) -> None:
    from isgen.data import inspect

    readings = (inspect(file, options=options) for file in files)
    if as_json:
        print_json([reading.to_json() for reading in readings])
        return
    for reading in readings:
        _print_reading(reading)


def _print_reading(reading: Reading) -> None:
    layout = ("format", "encoding", "separator", "decimal", "header", "sheet")
    found = (f"{name} {value!r}" for name in layout if (value := getattr(reading, name)) is not None)
    print(f"{reading.name}: {', '.join(found)}")
    if reading.columns:
        print_rows([column._asdict() for column in reading.columns], as_json=False, empty="")
    for note in reading.notes:
        print(f"Note: {note}")
    if reading.problem:
        print(f"Problem: {reading.problem}")
