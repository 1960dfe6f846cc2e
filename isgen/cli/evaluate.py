"""``isgen evaluate``."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isgen._support.console import progress_bar, say
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.runs import Processes, Retry, TimeLimit, parameters
from isgen.cli.sources import with_option_group

if TYPE_CHECKING:
    from isgen.services import Services
    from isgen.store.experiments.records import AlgorithmResult, DatasetResults
    from isgen.store.records import DatasetRecord

SCORES = (
    "weighted_error",
    "error",
    "balanced_error",
    "accuracy",
    "mean_absolute_error",
    "kappa",
    "f1",
    "auc",
)
PRINTED = ("error", "error_sd", "balanced_error", "weighted_error", "kappa", "auc", "log_loss", "seconds")


@with_option_group
def evaluate(
    flags: sources.ReadFlags,
    *,
    dataset: Annotated[
        str, typer.Argument(metavar="DATASET", help="A file's path or a stored dataset's name.")
    ],
    algorithm: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|module:Class",
            help="May be repeated. By default the map's built-in ones, or with --param the paper's ten.",
        ),
    ] = None,
    param: Annotated[
        list[str] | None, typer.Option(metavar="K=V", help="Set a parameter of each algorithm that has it.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Seeds the folds and randomised algorithms.")] = 0,
    time_limit: TimeLimit = 300.0,
    retry: Retry = False,
    processes: Processes = None,
    as_json: JsonFlag = False,
) -> None:
    """Cross-validate classifiers on a dataset, and store the results.

    A file is put on the map. An experiment that is already stored is not run again.
    """
    from isgen.evaluation.sandbox.processes import load_ahead

    load_ahead()  # On another core, while this process imports and stores the table.
    from isgen.evaluation.folds import check_seed
    from isgen.evaluation.sandbox.runner import check_time_limit
    from isgen.evaluation.setups import setups_of

    check_time_limit(time_limit)
    check_seed(seed)
    with sources.services() as services:
        with redirect_stdout(sys.stderr):  # The user's module may print when it is imported.
            names = algorithm or _usual_algorithms(services, with_parameters=bool(param))
            runnables = list(map(services.algorithms.runnable_or_class, names))
            setups = setups_of(runnables, parameters(param), seed)
        record = _stored(services, dataset, flags)
        class_column = services.datasets.class_column(record)
        say(f"The class is the column {class_column!r}.")
        with progress_bar(len(setups)) as advance:
            results = services.evaluator.evaluate(
                record.id,
                setups,
                seed=seed,
                time_limit=time_limit,
                retry=retry,
                processes=processes,
                on_run=advance,
            )
        bayes_error = services.recipes.bayes_error(record.id) if record.generation else None
    if as_json:
        print_json(
            {each.algorithm: _fields(each) | {"class_column": class_column} for each in results.results}
        )
    else:
        _print_ranking(results, bayes_error)
    if bayes_error is not None:
        say(f"The model's Bayes error is {bayes_error:.4f}: the least plain error to be had on new rows.")
    for note in results.notes:
        say(f"Note: {note}")


def _usual_algorithms(services: "Services", *, with_parameters: bool) -> list[str]:
    from isgen.learners import ALGORITHMS

    if with_parameters:  # A name such as gamma means something else to a booster.
        return list(ALGORITHMS)
    learners = services.algorithms.shown_built_in()
    for trouble in filter(None, (each.trouble for each in learners)):
        say(f"Note: {trouble}")
    return [each.name for each in learners if not each.trouble] or list(ALGORITHMS)


def _stored(services: "Services", dataset: str, flags: sources.ReadFlags) -> "DatasetRecord":
    if sources.is_file(dataset):
        (record,) = services.datasets.add([(Path(dataset).stem, sources.table(dataset, flags))])
        say(f"{dataset} is stored as {record.name}.")
    else:
        record = sources.stored(services, dataset, flags)
    for note in record.notes:
        say(f"Note: {note}")
    return record


def _fields(result: "AlgorithmResult") -> dict[str, object]:
    from isgen.evaluation.metrics import ALL_METRICS

    scores = {name: result.scores and getattr(result.scores, name) for name in SCORES}
    return scores | {
        **{f"{metric}_sd": result.spread(metric) for metric in ALL_METRICS},
        "log_loss": result.log_loss,
        "seconds": result.seconds,
        "status": result.status,
        "reason": result.reason,
        "experiment": result.experiment_id,
    }


def _print_ranking(results: "DatasetResults", bayes_error: float | None) -> None:
    lines = [(each.algorithm, _fields(each)) for each in results.ranked()]
    lines.append(("(majority)", {str(metric): error for metric, error in results.baselines.items()}))
    if bayes_error is not None:
        lines.insert(0, ("(Bayes)", {"error": bayes_error}))
    rows = [
        {"algorithm": name}
        | {key: None if fields.get(key) is None else f"{fields[key]:.4f}" for key in PRINTED}
        | {"status": fields.get("status")}
        for name, fields in lines
    ]
    print_rows(rows, as_json=False, empty="")
    for each in results.results:
        if each.reason:
            say(f"{each.algorithm}: {each.reason}")
