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


@contextmanager
def share_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done. The first call starts it. A log gets lines."""
    from rich.console import Console
    from rich.progress import Progress

    progress = Progress(console=Console(stderr=True), transient=True)
    task, tenths_logged = progress.add_task(description, total=1), 0

    def show(share: float) -> None:
        nonlocal tenths_logged
        if progress.console.is_terminal:
            progress.update(task, completed=share)
            progress.start()
        elif int(10 * share) > tenths_logged:
            tenths_logged = int(10 * share)
            say(f"{description}: {share:.0%}")

    try:
        yield show
    finally:
        if progress.live.is_started:
            progress.stop()


def position(z: Sequence[float]) -> str:
    return f"({z[0]:.3f}, {z[1]:.3f})"


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return position(value)
    return "-" if value is None else str(value)
