"""``isgen generate``."""

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isgen.cli import sources
from isgen.cli.files import check_writable, write_whole
from isgen.cli.measure import print_measurement
from isgen.cli.output import JsonFlag, position, print_json, say
from isgen.cli.request import RequestOptions, with_request_options
from isgen.errors import InputError
from isgen.text import counted

if TYPE_CHECKING:
    from isgen.generator import Generated, Search

TERMINAL_SECONDS = 0.1
LOG_SECONDS = 2.0


@with_request_options
def generate(
    options: RequestOptions,
    *,
    out: Annotated[
        Path, typer.Option(metavar="FILE.csv", help="Where to write the dataset.", readable=False)
    ],
    as_json: JsonFlag = False,
) -> None:
    """Generate a dataset that lands on a target.

    It is written as CSV and kept on the map.
    """
    check_writable(out)
    request = options.to_request()
    from isgen.data import to_csv

    with sources.services() as services:
        generated = _run(services.generator.search(request))
        name = services.datasets.get(services.generator.keep(generated)).name
    try:
        write_whole(out, to_csv(generated.dataset))
    except InputError as error:
        raise InputError(f"{error} The dataset is safe: `isgen datasets export {name}` writes it.") from None
    if as_json:
        print_json(generated.to_json() | {"dataset": name})
        say(_verdict(generated))
    else:
        print(_verdict(generated))
        print_measurement(generated.measurement, generated.notes)
    say(f"Wrote {out}, and kept it as {name}.")


def _run(search: "Search") -> "Generated":
    """Show a live line on a terminal, and a line now and then in a log."""
    from rich.console import Console

    say(f"Searching for {position(search.target)} with seed {search.request.seed}.")
    with Console(stderr=True).status("Loading the kernels, which the first run compiles") as status:
        show, interval = (status.update, TERMINAL_SECONDS) if sys.stderr.isatty() else (say, LOG_SECONDS)
        due = time.monotonic() + interval
        for step in search.steps():
            if time.monotonic() > due:
                show(
                    f"{counted(step.evaluations, 'evaluation')}, best {position(step.z)}, MSE {step.mse:.3g}"
                )
                due = time.monotonic() + interval
    return search.result()


def _verdict(generated: "Generated") -> str:
    return (
        f"{'Reached' if generated.reached else 'Missed'} the target {position(generated.target)}: "
        f"MSE {generated.mse:.3g} after {counted(generated.evaluations, 'evaluation')} "
        f"in {generated.seconds:.1f} s."
    )
