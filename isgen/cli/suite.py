"""``isgen suite``."""

from typing import Annotated

import typer

from isgen._support.console import say
from isgen._support.files import check_writable, write_whole
from isgen._support.text import chosen, counted
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json
from isgen.cli.suite_writing import Author, SuiteFormat, SuiteOut, write_suite

app = typer.Typer(help="Write a suite of stored datasets, or the built-in one.")


@app.command()
def create(
    datasets: Annotated[
        list[str], typer.Argument(metavar="DATASET...", help="The names of stored datasets.")
    ],
    out: SuiteOut,
    baselines: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Any algorithms. The paper's ten by default.")
    ] = None,
    author: Author = None,
    format_name: SuiteFormat = "csv",
    as_json: JsonFlag = False,
) -> None:
    """Write any stored datasets as a suite, and run the baselines that they lack."""
    from isgen.learners import ALGORITHMS
    from isgen.suites.writing import Provenance, check_author

    check_writable(out)
    origin = Provenance(None, author=check_author(author), about="")
    with sources.services() as services:
        names = services.suites.names([services.datasets.named(name).id for name in datasets])
        algorithms = services.algorithms.listed(baselines) if baselines else ALGORITHMS
        manifest = write_suite(services, names, origin, out, format_name, algorithms)
    if as_json:
        print_json({"out": str(out), "datasets": manifest})
    say(f"Wrote {counted(len(manifest), 'dataset')} to {out}.")


@app.command()
def export(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The built-in suite: contrasts.")],
    out: SuiteOut,
    format_name: SuiteFormat = "csv",
    as_json: JsonFlag = False,
) -> None:
    """Write a built-in suite as a ZIP, with its folds, recipes and baselines."""
    from isgen.data import format_named
    from isgen.suites.contrasts.packing import CONTRASTS, pack_contrasts

    chosen(name, [CONTRASTS], "suite")
    check_writable(out)
    manifest, archive = pack_contrasts(format_named(format_name))
    write_whole(out, archive)
    if as_json:
        print_json({"out": str(out), "datasets": manifest})
    say(f"Wrote {counted(len(manifest), 'dataset')} to {out}.")
