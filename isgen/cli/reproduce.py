"""``isgen reproduce``."""

from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from isgen._support.console import progress_bar, say
from isgen._support.text import counted
from isgen.cli.output import JsonFlag, print_json, print_rows

if TYPE_CHECKING:
    from isgen.reproduce import Summary


def reproduce(
    out: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="By default reproduction-RUN-METHOD.", readable=False),
    ] = None,
    quick: Annotated[
        bool, typer.Option("--quick", help="Cut repeats and budgets, to take minutes instead of hours.")
    ] = False,
    only: Annotated[
        Literal["trials", "hypercube", "questions"] | None,
        typer.Option(help="One of the first paper's two experiments, or the second paper's questions."),
    ] = None,
    method: Annotated[
        Literal["paper", "auto"], typer.Option(help="How datasets are searched for.")
    ] = "paper",
    repeats: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=1_000, help="Another number of repeats.")
    ] = None,
    max_evals: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**7, help="Another budget for each search.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", min=0, help="Decides the targets and the searches.")] = 0,
    processes: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="Searches at a time.")] = 1,
    as_json: JsonFlag = False,
) -> None:
    """Repeat the work of the two papers behind isgen, and report it beside their findings.

    They are Muñoz and Smith-Miles (2017), whose searches take long, and Vanschoren and Blockeel, whose
    questions are put to the shipped runs. An interrupted run carries on where it stopped.
    """
    from isgen.reproduce import Reproduction, ReproductionPlan

    plan = ReproductionPlan.of(method, seed, quick=quick, repeats=repeats, max_evals=max_evals)
    folder = out or Path(f"reproduction-{plan.scale}-{plan.method}")
    reproduction = Reproduction(folder, plan, only)
    due = counted(len(reproduction.due), "search", "searches")
    say(f"{plan.title}: {due} to make, {reproduction.resumed:,} already in {folder}.")
    with progress_bar(len(reproduction.due)) as advance:
        reproduction.run(processes, advance)
    summary = reproduction.summary()
    written = [str(path) for path in reproduction.write(summary)]
    if as_json:
        print_json(summary.to_json() | {"made": len(reproduction.due), "files": written})
    else:
        _print_tables(summary)
    say(f"Wrote {', '.join(written)}.")


def _print_tables(summary: "Summary") -> None:
    from isgen.reproduce.summary import shown_hypercube, shown_trial

    trials = [
        {"trial": f"{comparison.dataset}: {comparison.trial.lower()}"} | row
        for comparison in summary.table
        for row in shown_trial(comparison)
    ]
    print(summary.description)
    for title, rows in (
        ("Table 1, with weighted errors in per cent", trials),
        ("Latin hypercube", shown_hypercube(summary)),
    ):
        if rows:
            print(f"\n{title}")
            print_rows(rows, as_json=False, empty="")
    for reply in summary.questions:
        print(f"\n{reply.question}\n  The paper: {reply.paper}\n  isgen: {reply.isgen}")
        print(f"  Differences: {reply.differences}", *indent(reply.tree, "    ").splitlines(), sep="\n")
