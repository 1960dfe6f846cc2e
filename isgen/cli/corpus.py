"""``isgen corpus``."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isgen.cli import sources
from isgen.cli.files import check_writable
from isgen.cli.output import JsonFlag, print_json, print_rows, say
from isgen.errors import IsgenError
from isgen.text import counted

if TYPE_CHECKING:
    from isgen.data.corpus import ShippedMeasurement

FIELDS = ("name", "title", "source", "variant_of", "rule_made", "available")

app = typer.Typer(help="List the built-in datasets, and measure them again.")


@app.command("list")
def list_corpus(as_json: JsonFlag = False) -> None:
    """List the built-in datasets. The JSON also gives each one's package, credit and address."""
    from isgen.data.corpus import availability, catalogue

    fields = (*FIELDS, "package", "credit", "url") if as_json else FIELDS
    rows = [{field: getattr(entry, field) for field in fields} for entry in catalogue()]
    print_rows(rows, as_json=as_json, empty="The corpus is empty.")
    say(availability())


@app.command()
def build(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="All by default.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Also write the figures here.", readable=False)
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Measure the raw tables, store the figures and compare them with the shipped ones.

    An interrupted build carries on where it stopped.
    """
    from isgen.data.corpus import write_measurements
    from isgen.services.corpus import differences_from_shipped, rebuild
    from isgen.settings import Settings

    if out is not None:
        check_writable(out)
    chosen = _chosen(names, must_be_whole=out is not None)
    checkpoint = Settings.from_environment().folder() / "corpus-build.json"
    with sources.services() as services:
        measured = _with_progress(rebuild(services.datasets, chosen, checkpoint), chosen)
    differences = differences_from_shipped(measured)
    if out is not None:
        write_measurements(measured, out)
    for difference in differences:
        say(f"{difference.name}: {difference.reason}.")
    agreeing = len(measured) - len(differences)
    say(f"Measured {counted(len(measured), 'table')}; {agreeing} agreed with the shipped figures.")
    if as_json:
        print_json({"measured": len(measured), "differences": [asdict(each) for each in differences]})


def _chosen(names: list[str] | None, *, must_be_whole: bool) -> list[str]:
    from isgen.data.corpus import availability, catalogue, entry_named

    if names:
        return [entry_named(name).name for name in dict.fromkeys(names)]
    present = [entry.name for entry in catalogue() if entry.available]
    if must_be_whole and len(present) < len(catalogue()):
        raise IsgenError(f"--out needs the whole corpus. {availability()}")
    say(availability())
    return present


def _with_progress(steps: Iterator["ShippedMeasurement"], names: Sequence[str]) -> list["ShippedMeasurement"]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    measured = []
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), "{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(names[0], total=len(names))
        for figures, following in zip(steps, [*names[1:], ""], strict=True):
            measured.append(figures)
            progress.update(task, advance=1, description=following)
    return measured
