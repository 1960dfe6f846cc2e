"""``isgen datasets add``."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from isgen._support.console import say
from isgen._support.text import counted, listed
from isgen.cli import sources
from isgen.cli.measure import measured
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.sources import with_option_group
from isgen.errors import InputError, IsgenError

if TYPE_CHECKING:
    from isgen.data import Dataset, Reading, ReadOptions
    from isgen.services import Services
    from isgen.services.datasets.openml import OpenML
    from isgen.space import Measurement
    from isgen.store.records import DatasetRecord, Description

    NamedTable = tuple[str | Description, Dataset]

FIELDS = ("name", "origin", "rows", "attributes", "classes", "z")
TABLE_SUFFIXES = {
    ".csv",
    ".tsv",
    ".tab",
    ".data",
    ".dat",
    ".arff",
    ".xlsx",
    ".xls",
    ".parquet",
    ".jsonl",
    ".libsvm",
}
"""What is taken from a folder, compressed or not. A file that is named itself may end in anything."""
MOST_OUTAGES_IN_A_ROW = 2
"""One member's file may be broken on OpenML. After two, its server is taken to be down."""


class Addition(NamedTuple):
    record: DatasetRecord
    class_column: str


@with_option_group
def add(
    flags: sources.ReadFlags,
    *,
    paths: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Files, folders, openml:ID or openml-suite:ID.")
    ],
    preview: Annotated[
        bool, typer.Option("--preview", help="Show how each is read, and add nothing.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Measure datasets and put them on the map.

    If one cannot be used, none is added. Only a suite keeps those of its members that can.
    """
    from isgen.services.datasets.openml import SUITE_PREFIX, OpenML
    from isgen.settings import Settings

    options, openml = flags.options(), OpenML(Settings.from_environment(), say)
    if preview:
        _preview((reading for path in paths for reading in _readings(path, options, openml)), as_json)
        return
    suites = [path for path in paths if path.startswith(SUITE_PREFIX)]
    members = list(dict.fromkeys(member for suite in suites for member in openml.dataset_ids(suite)))
    with sources.services(waking_workers=True) as services:
        tables = (table for path in paths if path not in suites for table in _tables(path, options, openml))
        added = _added(services, tables)
        fetched, failure = _added_members(services, members, partial(_fetched, openml, options))
        added += fetched
        rows = [_row(services, each) for each in added]
        idle = not services.jobs.workers().alive
    for record, _ in added:
        for note in record.notes:
            say(f"{record.name}: {note}")
    shown = rows if as_json else list(map(_printed, rows))
    print_rows(shown, as_json=as_json, empty="Nothing was added.")
    if idle and added:
        say("The algorithms' errors follow once `isgen serve` runs, or now with `isgen evaluate NAME`.")
    if failure:
        raise failure
    openml.discard_downloads()


def _added(services: Services, tables: Iterable[NamedTable]) -> list[Addition]:
    """All or none. The tables pass through one at a time, since each may be large."""
    from isgen.space import PAPER_SPACE

    class_columns = []

    def measure(table: Dataset) -> Measurement:
        class_columns.append(table.class_name)
        return measured(table, PAPER_SPACE)

    records = services.datasets.add(tables, measure)
    if records:
        services.jobs.wake()
    return list(map(Addition, records, class_columns))


def _added_members(
    services: Services, members: list[str], fetch: Callable[[str], NamedTable]
) -> tuple[list[Addition], IsgenError | None]:
    """Each is stored as it arrives. Also gives the error to end with, if any is left out."""
    from isgen.services.datasets.openml import OpenMLDownError

    added: list[Addition] = []
    outages = 0
    error_type: type[IsgenError] = InputError
    for member in members:
        try:
            name, table = fetch(member)
        except IsgenError as error:
            say(f"Left out {error}")
            if not isinstance(error, InputError):
                error_type = IsgenError
            outages = outages + 1 if isinstance(error, OpenMLDownError) else 0
            if outages == MOST_OUTAGES_IN_A_ROW:
                break
            continue
        outages, known = 0, services.datasets.added_as(table)
        added += [Addition(known, table.class_name)] if known else _added(services, [(name, table)])
    if len(added) == len(members):
        return added, None
    return added, error_type(
        f"Added {len(added):,} of the suite's {counted(len(members), 'dataset')}. "
        "The same command tries the others again."
    )


def _row(services: Services, added: Addition) -> dict[str, Any]:
    record = added.record
    recommended = services.analysis.recommended(record.values)
    return {field: getattr(record, field) for field in FIELDS} | {
        "class_column": added.class_column,
        "nearest": [neighbour.name for neighbour in services.datasets.neighbours(record.id)],
        "recommended": recommended,
        "recommended_can_run": recommended and recommended not in services.results.unavailable(),
    }


def _printed(row: dict[str, Any]) -> dict[str, Any]:
    from isgen.space.availability import marked

    shown = row | {"nearest": ", ".join(row["nearest"][:3])}
    if shown.pop("recommended_can_run") is False:
        shown["recommended"] = marked(row["recommended"], [row["recommended"]])
    return shown


def _tables(source: str, options: ReadOptions, openml: OpenML) -> Iterator[NamedTable]:
    from isgen.data import read_file, table_name
    from isgen.services.datasets.openml import DATASET_PREFIX

    if source.startswith(DATASET_PREFIX):
        yield from (_fetched(openml, options, dataset_id) for dataset_id in openml.dataset_ids(source))
        return
    for file in _files(Path(source)):
        with _naming(str(file)):
            yield table_name(file.name), read_file(file, options)


def _fetched(openml: OpenML, options: ReadOptions, dataset_id: str) -> NamedTable:
    with _naming(f"openml:{dataset_id}"):
        description, reading = openml.read(dataset_id, options)
        if reading.dataset is None:
            raise InputError(reading.problem or "")
    return description, reading.dataset


def _readings(source: str, options: ReadOptions, openml: OpenML) -> Iterator[Reading]:
    from isgen.data import Reading, inspect
    from isgen.services.datasets.openml import DATASET_PREFIX, SUITE_PREFIX

    if not source.startswith((DATASET_PREFIX, SUITE_PREFIX)):
        yield from (inspect(file, options=options) for file in _files(Path(source)))
        return
    for dataset_id in openml.dataset_ids(source):
        try:
            yield openml.read(dataset_id, options)[1]
        except InputError as error:
            yield Reading(name=f"{DATASET_PREFIX}{dataset_id}", problem=str(error))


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
    from isgen.services.datasets.openml import OpenMLDownError

    try:
        yield
    except IsgenError as error:
        kind = next(each for each in (InputError, OpenMLDownError, IsgenError) if isinstance(error, each))
        raise kind(str(error) if source in str(error) else f"{source}: {error}") from None


def _preview(readings: Iterable[Reading], as_json: bool) -> None:
    if as_json:
        print_json([reading.to_json() for reading in readings])
        return
    for reading in readings:
        _print_reading(reading)


def _print_reading(reading: Reading) -> None:
    layout = ("format", "encoding", "separator", "decimal", "header", "sheet")
    found = (f"{name} {value!r}" for name in layout if (value := getattr(reading, name)) is not None)
    print(f"{reading.name}: {', '.join(found)}")
    if reading.accented:
        print(f"Accented labels: {listed(reading.accented, len(reading.accented))}")
    if reading.columns:
        print_rows([column._asdict() for column in reading.columns], as_json=False, empty="")
    for note in reading.notes:
        print(f"Note: {note}")
    if reading.problem:
        print(f"Problem: {reading.problem}")
