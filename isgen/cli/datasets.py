"""``isgen datasets``."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from isgen._support.console import say
from isgen._support.files import check_writable
from isgen.cli import sources
from isgen.cli.adding import FIELDS, add
from isgen.cli.output import JsonFlag, print_json, print_rows, say_csv_caveat, write_table
from isgen.errors import InputError

app = typer.Typer(help="List, add, export and remove the datasets on the map.")


@app.command("list")
def list_datasets(as_json: JsonFlag = False) -> None:
    """List the stored datasets."""
    with sources.services() as services:
        points = services.datasets.points()
    sizes = (points.rows.tolist(), points.attributes.tolist(), points.classes.tolist())
    rows = zip(points.names, points.origins, *sizes, map(tuple, points.z.tolist()), strict=True)
    print_rows([dict(zip(FIELDS, row, strict=True)) for row in rows], as_json=as_json, empty="No datasets.")


app.command()(add)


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
        say_csv_caveat(table)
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
