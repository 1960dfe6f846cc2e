"""``isgen suite``."""

from typing import Annotated

import typer

from isgen.cli.output import JsonFlag, print_json
from isgen.cli.suite_writing import SuiteFormat, SuiteOut
from isgen.console import say
from isgen.output_files import check_writable, write_whole
from isgen.text import chosen, counted

app = typer.Typer(help="Export a built-in suite of datasets.")


@app.command()
def export(
    name: Annotated[str, typer.Argument(metavar="NAME", help="contrasts, in which each family has its day.")],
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
