"""``isgen results``."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from isgen._support.console import progress_bar, say
from isgen._support.files import write_whole
from isgen._support.text import counted
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json
from isgen.cli.runs import DatasetNames, ErrorName
from isgen.errors import InputError

app = typer.Typer(help="Compare classifiers that run elsewhere: in R, in Weka or on a cluster.")


@app.command()
def folds(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Created if need be.")],
    dataset: DatasetNames = None,
    form: Annotated[Literal["csv", "arff", "parquet"], typer.Option("--format")] = "csv",
    as_json: JsonFlag = False,
) -> None:
    """Write the datasets with the folds that isgen uses, and datasets.csv, which lists them."""
    from isgen.data import format_named

    with sources.services() as services:
        records = services.datasets.with_rows(dataset)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot create {folder}: {error.strerror}.") from None
        with progress_bar(2 * len(records) + 1) as advance:
            for name, content in services.external.files(records, format_named(form)):
                write_whole(folder / name, content)
                advance(name)
    if as_json:
        print_json({"datasets": len(records), "out": str(folder)})
    say(f"Wrote {counted(len(records), 'dataset')} with their folds to {folder}.")


@app.command("import")
def import_results(
    file: Annotated[
        Path, typer.Argument(metavar="FILE.csv", help="The columns dataset, algorithm and error.")
    ],
    metric: ErrorName = "error",
    as_json: JsonFlag = False,
) -> None:
    """Put errors that were measured elsewhere on the map, marked as external."""
    from isgen.data.reader.content import file_content

    content = file_content(file)
    with sources.services() as services:
        imported = services.external.import_results(content, metric)
    if as_json:
        print_json(imported._asdict())
    for name, count in imported.results.items():
        say(f"Imported {counted(count, 'result')} of {name}.")
    for note in imported.notes:
        say(f"Note: {note}")
