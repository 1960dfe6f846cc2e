"""``isgen algorithms``."""

import json
import sys
from contextlib import redirect_stdout
from typing import Annotated

import typer

from isgen._support.console import say
from isgen._support.text import counted
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.runs import DatasetNames, Processes, Retry, TimeLimit, parameters
from isgen.errors import InputError

SHOWN_FAILURES = 5
AnyAlgorithm = Annotated[str, typer.Argument(metavar="NAME", help="One that `algorithms list` names.")]

app = typer.Typer(help="List the classifiers, put them on the map or take them off, and add your own.")


@app.command("list")
def list_algorithms(as_json: JsonFlag = False) -> None:
    """List the catalogue and the algorithms that were added. --json also gives their parameters."""
    with sources.services() as services:
        rows, troubles = (
            services.algorithms.listing(),
            services.results.unavailable(services.algorithms.names()),
        )
    for row in [] if as_json else rows:
        del row["parameters"]
    print_rows(rows, as_json=as_json, empty="")
    for trouble in troubles.values():
        say(f"Note: {trouble}")


@app.command()
def show(name: AnyAlgorithm, as_json: JsonFlag = False) -> None:
    """Put an algorithm on the map, and queue the runs that it lacks."""
    with sources.services(waking_workers=True) as services:
        name, sweep_id = services.map_choices.show(name)
        troubles = services.results.unavailable([name])
    if as_json:
        print_json({"shown": name, "sweep": sweep_id} | ({"unavailable": troubles} if troubles else {}))
    say(" ".join([f"{name} is on the map.", *troubles.values()]))
    if sweep_id is not None:
        say(f"Workers will make its missing runs. To wait for them, run `isgen sweep --resume {sweep_id}`.")


@app.command()
def hide(name: AnyAlgorithm, as_json: JsonFlag = False) -> None:
    """Take an algorithm off the map, and stop the runs that showing it began. Those that were made stay."""
    with sources.services() as services:
        name = services.map_choices.hide(name)
    if as_json:
        print_json({"hidden": name})
    say(f"{name} is off the map.")


@app.command()
def add(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What the map calls it.")],
    source: Annotated[str, typer.Argument(metavar="module:Class", help="Looked for in this folder first.")],
    param: Annotated[list[str] | None, typer.Option(metavar="K=V", help="Set one of its parameters.")] = None,
    dataset: DatasetNames = None,
    frame: Annotated[
        bool, typer.Option("--frame", help="Give it the table as it is, not as a filled, one-hot matrix.")
    ] = False,
    processes: Processes = None,
    time_limit: TimeLimit = 60.0,
    retry: Retry = False,
    as_json: JsonFlag = False,
) -> None:
    """Put a scikit-learn-compatible classifier on the map, and run it on every dataset.

    The same command carries on after an interruption.
    """
    from isgen.data.corpus import availability, catalogue
    from isgen.evaluation.foreign import class_setup

    if ":" not in source:
        raise InputError(f"Name the classifier as module:Class, such as sklearn.svm:NuSVC, not {source!r}.")
    with redirect_stdout(sys.stderr):  # The user's module may print when it is imported.
        setup, code = class_setup(name, source, parameters(param), takes_frame=frame)
    with sources.services() as services:
        results = services.evaluator.add_and_run(
            setup, code, dataset, processes=processes, time_limit=time_limit, retry=retry
        )
    failures = results.reason[results.status != "ok"]
    if as_json:
        print_json(json.loads(results.to_json(orient="index", double_precision=15)))
    for dataset_name, reason in failures.head(SHOWN_FAILURES).items():
        say(f"{dataset_name}: {reason}")
    if not dataset and not all(entry.available for entry in catalogue()):
        say(f"Note: {availability()}")
    failed = f", and failed on {len(failures):,} of them" if len(failures) else ""
    say(f"{name} has run on {counted(len(results), 'dataset')}{failed}. See `isgen report {name}`.")


@app.command()
def remove(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An added or external algorithm.")],
    as_json: JsonFlag = False,
) -> None:
    """Remove an algorithm, with all its experiments."""
    with sources.services() as services:
        name = services.algorithms.remove(name)
    if as_json:
        print_json({"removed": name})
    say(f"Removed {name}.")
