"""Where commands find things: the database, and a DATASET given as a path or a stored name."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from isgen.errors import InputError
from isgen.settings import Settings

if TYPE_CHECKING:
    from isgen.data import Dataset, ReadOptions
    from isgen.services import DatasetRecord, Services
    from isgen.space import Space

SpaceName = Annotated[str, typer.Option(metavar="NAME", help="The space that positions are in.")]
ClassColumn = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The class column. By default the one that the file declares, else one named class, target or "
        "label, else the last.",
    ),
]


def _reading(*names: str, metavar: str | None = None, about: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=about, rich_help_panel="Reading a file")


Separator = Annotated[
    str | None, _reading(metavar="MARK", about="One character, or comma, semicolon, tab, bar or space.")
]
Decimal = Annotated[str | None, _reading(metavar="MARK", about="The decimal mark: point or comma.")]
Encoding = Annotated[str | None, _reading(metavar="NAME", about="Such as utf-8, utf-16 or cp1252.")]
Header = Annotated[
    bool | None, _reading("--header/--no-header", about="Whether the first row names the columns.")
]
Sheet = Annotated[str | None, _reading(metavar="NAME", about="The sheet of a workbook.")]
CategoricalColumns = Annotated[
    list[str] | None,
    _reading("--categorical-column", metavar="NAME", about="Read a column as labels. Repeatable."),
]
NumericColumns = Annotated[
    list[str] | None,
    _reading(
        "--numeric-column", metavar="NAME", about="Read a column as numbers, and text as missing. Repeatable."
    ),
]
DroppedColumns = Annotated[
    list[str] | None, _reading("--drop-column", metavar="NAME", about="Leave a column out. Repeatable.")
]


def read_options(**flags: object) -> ReadOptions:
    """The flags above and the class column, under the names of the fields of ``ReadOptions``."""
    from isgen.data import ReadOptions

    return ReadOptions.from_json(flags)


def services(*, waking_workers: bool = False) -> Services:
    from isgen.services import open_services

    settings = Settings.from_environment()
    if not waking_workers:
        return open_services(settings)
    from isgen.workers.app import waker

    return open_services(settings, wake=waker(settings))


def space(name: str) -> Space:
    """The paper's needs no database."""
    from isgen.space import PAPER_SPACE

    if name == PAPER_SPACE.name:
        return PAPER_SPACE
    with services() as opened:
        return opened.spaces.measurable(name)


def is_file(dataset: str) -> bool:
    """A file goes before a stored dataset of the same name, and a folder does not."""
    return os.path.exists(dataset) and not os.path.isdir(dataset)  # noqa: PTH110, PTH112 (these never raise)


def stored(opened: Services, name: str, class_column: str | None) -> DatasetRecord:
    from isgen.services import NotFoundError

    try:
        record = opened.datasets.named(name)
    except NotFoundError:
        raise InputError(
            f"{name!r} is neither a file nor a stored dataset. See `isgen datasets list`."
        ) from None
    if class_column is not None:
        raise InputError(
            f"--class-column applies to files, and {name!r} is a stored dataset with its class set."
        )
    return record


def table(dataset: str, class_column: str | None, **flags: object) -> Dataset:
    from isgen.data import read_file

    if is_file(dataset):
        return read_file(Path(dataset), read_options(class_column=class_column, **flags))
    with services() as opened:
        record = stored(opened, dataset, class_column)
        if read_options(**flags) != read_options():
            raise InputError(f"The options for reading apply to files, and {dataset!r} is a stored dataset.")
        return opened.datasets.table(record.id)
