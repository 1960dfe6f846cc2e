"""Results go to standard output, and everything else to standard error."""

import json
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Annotated

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, allow_nan=False))


def print_rows(rows: Sequence[Mapping[str, object]], *, as_json: bool, empty: str) -> None:
    """A list as JSON, or as plain aligned columns that are never cut or wrapped."""
    if as_json:
        print_json(rows)
    elif not rows:
        say(empty)
    else:
        lines = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        for line in lines:
            print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


@contextmanager
def progress_bar(total: int, description: str = "") -> Iterator[Callable[[str], None]]:
    """Gives a function to call after each step, with the text to show from then on."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    text = TextColumn("{task.description}", markup=False)
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), text)
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(description, total=total)
        yield lambda description: progress.update(task, advance=1, description=description)


def position(z: Sequence[float]) -> str:
    return f"({z[0]:.3f}, {z[1]:.3f})"


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return position(value)
    return "-" if value is None else str(value)
