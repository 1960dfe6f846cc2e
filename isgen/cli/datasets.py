"""``isgen datasets``."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isgen.cli import sources
from isgen.cli.files import check_writable, write_table
from isgen.cli.output import JsonFlag, print_json, print_rows, say
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.data import Dataset

FIELDS = ("name", "origin", "rows", "attributes", "classes", "z")

app = typer.Typer(help="List, add, export and remove the datasets on the map.")


@app.command("list")
def list_datasets(as_json: JsonFlag = False) -> None:
    """List the stored datasets."""
    with sources.services() as services:
        points = services.datasets.points()
    sizes = (points.rows.tolist(), points.attributes.tolist(), points.classes.tolist())
    rows = zip(points.names, points.origins, *sizes, map(tuple, points.z.tolist()), strict=True)
    print_rows([dict(zip(FIELDS, row, strict=True)) for row in rows], as_json=as_json, empty="No datasets.")


@app.command()
def add(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Each is named after its file.")],
    class_column: sources.ClassColumn = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure files and put them on the map. If one cannot be used, none is added."""
    with sources.services() as services:
        records = services.datasets.add((path.stem, _read(path, class_column)) for path in files)
    for record in records:
        for note in record.notes:
            say(f"{record.name}: {note}")
    rows = [{field: getattr(record, field) for field in FIELDS} for record in records]
    print_rows(rows, as_json=as_json, empty="Nothing was added.")


@app.command()
def export(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A stored dataset.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="CSV on standard output by default.", readable=False)
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a stored dataset with the class last: as CSV, unless FILE ends in .arff or .parquet."""
    from isgen.data import to_csv

    if out is not None:
        check_writable(out)
    elif as_json:
        raise InputError("--json needs --out, since the CSV would share standard output with it.")
    with sources.services() as services:
        table = services.datasets.table(services.datasets.named(name).id)
    if out is None:
        sys.stdout.buffer.write(to_csv(table))
        return
    write_table(out, table)
    if as_json:
        print_json({"name": name, "out": str(out)})
    say(f"Wrote {out}.")


@app.command()
def remove(
    names: Annotated[list[str], typer.Argument(metavar="NAME...", help="Generated or added datasets.")],
    as_json: JsonFlag = False,
) -> None:
    """Remove datasets from the database. If one cannot be removed, none is."""
    with sources.services() as services:
        services.datasets.remove(*(services.datasets.named(name).id for name in names))
    if as_json:
        print_json({"removed": names})
    say(f"Removed {', '.join(names)}.")


def _read(path: Path, class_column: str | None) -> "Dataset":
    """Among several files, a complaint must say which one it is about."""
    from isgen.data import read_dataset

    try:
        return read_dataset(path, class_column=class_column)
    except InputError as error:
        raise InputError(str(error) if path.name in str(error) else f"{path}: {error}") from None
