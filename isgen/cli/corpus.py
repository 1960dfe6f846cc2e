"""``isgen corpus``."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isgen._support.console import progress_bar, say
from isgen._support.files import check_writable
from isgen._support.text import counted
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.runs import TimeLimit
from isgen.errors import IsgenError

if TYPE_CHECKING:
    from isgen.data.corpus import ShippedMeasurement

FIELDS = ("name", "title", "source", "variant_of", "rule_made", "available")

app = typer.Typer(help="List the built-in datasets, and measure and evaluate them again.")


@app.command("list")
def list_corpus(as_json: JsonFlag = False) -> None:
    """List the built-in datasets. The JSON also gives each one's package, credit, address and flaw."""
    from isgen.data.corpus import availability, catalogue

    fields = (*FIELDS, "package", "credit", "url", "flaw") if as_json else FIELDS
    rows = [
        {field: getattr(entry, field) for field in fields} | {"flawed": bool(entry.flaw)}
        for entry in catalogue()
    ]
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
    from isgen.services.datasets.corpus import differences_from_shipped, rebuild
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


@app.command()
def evaluate(
    out: Annotated[Path, typer.Option(metavar="FILE.parquet", help="Or else gzipped JSON.", readable=False)],
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="All by default.")] = None,
    algorithm: Annotated[list[str] | None, typer.Option(metavar="NAME", help="All by default.")] = None,
    time_limit: TimeLimit = 60.0,
    processes: Annotated[int, typer.Option(metavar="N", min=1, max=256, help="Runs at a time.")] = 1,
    as_json: JsonFlag = False,
) -> None:
    """Make the runs that isgen ships, and write them to a results file.

    Runs that the file already holds are not made again.
    """
    from isgen.evaluation.corpus import CorpusEvaluation
    from isgen.evaluation.outcome import Success
    from isgen.evaluation.sandbox.runner import check_time_limit
    from isgen.learners import LEARNERS, learner_named

    check_writable(out)
    check_time_limit(time_limit)
    algorithms = [each.name for each in (map(learner_named, algorithm) if algorithm else LEARNERS)]
    evaluation = CorpusEvaluation(out, _chosen(names, must_be_whole=False), algorithms, time_limit)
    with progress_bar(evaluation.due) as advance:
        evaluation.run(processes, advance)
    runs = evaluation.results.runs.values()
    succeeded = sum(isinstance(run.outcome, Success) for run in runs)
    say(
        f"Made {counted(evaluation.due, 'run')}. {out} holds {len(runs):,}, of which {succeeded:,} succeeded."
    )
    if as_json:
        print_json({"made": evaluation.due, "runs": len(runs), "succeeded": succeeded})


@app.command()
def load() -> None:
    """Store the shipped sweeps now. The dashboard and `isgen sql` otherwise do so by themselves."""
    from isgen.services.experiments.shipped_loading import load_sweeps

    with sources.services() as services:
        load_sweeps(services.database)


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
    measured = []
    with progress_bar(len(names), "Measuring") as advance:
        for figures, following in zip(steps, [*names[1:], ""], strict=True):
            measured.append(figures)
            advance(following)
    return measured
