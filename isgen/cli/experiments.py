"""``isgen experiments``."""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import asdict
from typing import Annotated

import typer

from isgen._support.console import share_bar
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json

ExperimentId = Annotated[int, typer.Argument(metavar="EID", help="An experiment's id.")]

app = typer.Typer(help="Open and verify single experiments, and compute new metrics.")


@app.command()
def show(experiment_id: ExperimentId, as_json: JsonFlag = False) -> None:
    """Print an experiment's full record."""
    with sources.services() as services:
        record = asdict(services.runs.get(experiment_id))
        result = record.pop("result")
        record = result | record | {"extra_scores": services.runs.extra_scores(experiment_id)}
    if as_json:
        print_json(record)
        return
    for name, value in (record | (record.pop("scores") or {})).items():
        if value not in (None, {}) and name != "scores":
            print(f"{name:<20} {value if isinstance(value, str) else json.dumps(value)}")


@app.command()
def rerun(experiment_id: ExperimentId, as_json: JsonFlag = False) -> None:
    """Run an experiment again, and compare. The exit status is 1 if the result differs."""
    with sources.services() as services:
        _, reproduced, verdict = services.runs.rerun(experiment_id)
    print(json.dumps({"reproduced": reproduced, "verdict": verdict}) if as_json else verdict)
    raise typer.Exit(0 if reproduced else 1)


@app.command()
def metric(
    name: Annotated[
        str, typer.Argument(metavar="NAME|module:function", help="log_loss, brier, mcc or worst_recall.")
    ],
    higher_is_better: Annotated[
        bool, typer.Option("--higher-is-better", help="For your own function.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Compute a new metric from the stored predictions, without running anything again.

    Your own function is given one run's predictions as a DataFrame, and returns a number.
    """
    from isgen.evaluation.metrics import extra_metric, own_metric

    with sources.services() as services, share_bar("Scoring") as show, redirect_stdout(sys.stderr):
        wanted = own_metric(name, higher_is_better) if ":" in name else extra_metric(name)
        verdict = services.runs.score_all(wanted, again=":" in name, on_share=show)
    print(json.dumps({"metric": wanted.name, "verdict": verdict}) if as_json else verdict)
