"""What commands print and write: JSON, rows, tables and figures."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isgen._support.console import say
from isgen._support.files import write_whole

if TYPE_CHECKING:
    from isgen.data import Dataset
    from isgen.generator import DuelReport

_BAR_WIDTH = 30
JsonFlag = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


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


def position(z: Sequence[float]) -> str:
    return f"({z[0]:.3f}, {z[1]:.3f})"


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return position(value)
    return "-" if value is None else str(value)


def duel_lines(duel: "DuelReport") -> list[str]:
    """The errors, the cause, and a bar for the gap without each ingredient."""
    errors = {duel.favour: duel.favoured_error, duel.over: duel.rival_error} | duel.others
    listed = ", ".join(f"{name} {error:.3f}" for name, error in errors.items())
    lines = [f"Errors on {duel.samples} fresh samples: {listed}."]
    if bars := duel.bars:
        width, longest = max(len(title) for title, _ in bars), max(gap for _, gap in bars)
        lines += [duel.explanation, "The gap without each ingredient:"]
        lines += [
            f"  {title:{width}} {gap:z5.2f} {'#' * round(_BAR_WIDTH * gap / longest)}" for title, gap in bars
        ]
    return lines


TableOut = Annotated[
    Path, typer.Option(metavar="FILE", help="CSV, unless it ends in .arff or .parquet.", readable=False)
]
FigureWidth = Annotated[float, typer.Option(metavar="MM", help="The figure's width. One column by default.")]


def write_table(path: Path, table: "Dataset") -> None:
    from isgen.data import FORMATS, format_of

    write_whole(path, format_of(path).write(table))
    if format_of(path) is FORMATS["csv"]:
        say_csv_caveat(table)


def say_csv_caveat(table: "Dataset") -> None:
    from isgen.data.write import csv_caveat

    if caveat := csv_caveat(table):
        say(f"Note: {caveat}")
