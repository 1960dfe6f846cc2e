"""The options and notes of commands that write tables and figures."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isgen.console import say
from isgen.output_files import write_whole

if TYPE_CHECKING:
    from isgen.data import Dataset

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
