"""Where commands find things, and the options that several of them share."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_type_hints

import typer

from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.data import Dataset, ReadOptions
    from isgen.generator import Recipe
    from isgen.services import Services
    from isgen.space import Space
    from isgen.store.records import DatasetRecord


def with_option_group(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of the command's first parameter as options, in place of that parameter."""
    first, *own = inspect.signature(command, eval_str=True).parameters.values()
    kinds = get_type_hints(first.annotation, include_extras=True)
    shared = {
        name: parameter.replace(annotation=kinds[name])
        for name, parameter in inspect.signature(first.annotation).parameters.items()
    }

    @wraps(command)
    def run(**values: Any) -> None:
        options = first.annotation(**{name: values.pop(name) for name in shared})
        command(options, **values)

    return with_parameters(run, [*own, *shared.values()])


def with_parameters(command: Callable[..., None], parameters: list[inspect.Parameter]) -> Callable[..., None]:
    """Give a command that takes any keywords the signature from which typer makes its options."""
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command


SpaceName = Annotated[str, typer.Option(metavar="NAME", help="The space that positions are in.")]
ClassColumn = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The class column. By default the one that the file declares, else one named class, target or "
        "label, else the last.",
    ),
]


_COLUMN_FLAGS = {
    "categorical_columns": "categorical-column",
    "numeric": "numeric-column",
    "dropped": "drop-column",
}


def _flag(name: str, metavar: str | None, about: str) -> Any:
    return typer.Option(name, metavar=metavar, help=about)


@dataclass(frozen=True, kw_only=True)
class ReadFlags:
    """How to read a file, where isgen would otherwise work it out."""

    class_column: ClassColumn = None
    group_column: Annotated[
        str | None, _flag("--group-column", "NAME", "Its rows of one value stay in one fold.")
    ] = None
    na_class: Annotated[
        bool | None, _flag("--na-class/--no-na-class", None, "Whether NA in the class column is a class.")
    ] = None
    separator: Annotated[
        str | None, _flag("--separator", "MARK", "One character, or a name such as tab.")
    ] = None
    decimal: Annotated[str | None, _flag("--decimal", "MARK", "The decimal mark: point or comma.")] = None
    encoding: Annotated[str | None, _flag("--encoding", "NAME", "Such as utf-8, utf-16 or cp1252.")] = None
    header: Annotated[
        bool | None, _flag("--header/--no-header", None, "Whether a row names the columns.")
    ] = None
    sheet: Annotated[str | None, _flag("--sheet", "NAME", "The sheet of a workbook.")] = None
    categorical_columns: Annotated[
        list[str] | None, _flag("--categorical-column", "NAME", "Read it as labels.")
    ] = None
    numeric: Annotated[
        list[str] | None, _flag("--numeric-column", "NAME", "Read it as numbers, and its text as missing.")
    ] = None
    dropped: Annotated[list[str] | None, _flag("--drop-column", "NAME", "Leave it out.")] = None

    def options(self) -> ReadOptions:
        from isgen.data import ReadOptions

        fields = dict(vars(self))
        return ReadOptions.from_json({"categorical": fields.pop("categorical_columns"), **fields})

    def words(self) -> list[str]:
        """The flags that are given, as they are typed."""
        words = []
        for name, value in vars(self).items():
            flag = _COLUMN_FLAGS.get(name, name.replace("_", "-"))
            if isinstance(value, bool):
                words.append(f"--{flag}" if value else f"--no-{flag}")
            elif value is not None:
                words += [
                    word
                    for each in (value if isinstance(value, list) else [value])
                    for word in (f"--{flag}", each)
                ]
        return words


def services(*, waking_workers: bool = False) -> Services:
    from isgen.services import open_services
    from isgen.settings import Settings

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


def stored(opened: Services, name: str, flags: ReadFlags) -> DatasetRecord:
    from isgen.errors import NotFoundError

    try:
        record = opened.datasets.named(name)
    except NotFoundError:
        raise InputError(
            f"{name!r} is neither a file nor a stored dataset. See `isgen datasets list`."
        ) from None
    if flags != ReadFlags():
        raise InputError(f"Options such as --class-column apply to files, and {name!r} is a stored dataset.")
    return record


def recipe(source: str) -> Recipe:
    """From its file, or by the name of its dataset."""
    from isgen.data.reader.content import file_content
    from isgen.generator import Recipe

    if is_file(source):
        try:
            return Recipe.from_text(file_content(source))
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
    with services() as opened:
        return opened.recipes.get(stored(opened, source, ReadFlags()).id)


def table(dataset: str, flags: ReadFlags) -> Dataset:
    from isgen.data import read_file

    if is_file(dataset):
        return read_file(Path(dataset), flags.options())
    with services() as opened:
        return opened.datasets.table(stored(opened, dataset, flags).id)
