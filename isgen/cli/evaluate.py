"""``isgen evaluate``."""

import ast
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json, print_rows, progress_bar, say
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.services import AlgorithmResult, DatasetRecord, DatasetResults, Services

MAX_TIME_LIMIT = 10_000_000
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
PRINTED = ("weighted_error", "error", "balanced_error", "kappa", "auc", "seconds")

TimeLimit = Annotated[
    float, typer.Option(metavar="SECONDS", help="The processor time allowed for one run's ten folds.")
]


def evaluate(
    dataset: Annotated[
        str, typer.Argument(metavar="DATASET", help="A file's path or a stored dataset's name.")
    ],
    algorithm: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|module:Class", help="May be repeated. The map's ten by default."),
    ] = None,
    param: Annotated[
        list[str] | None, typer.Option(metavar="K=V", help="Set a parameter of each algorithm that has it.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="S", help="Seeds the folds and randomised algorithms.")] = 0,
    class_column: sources.ClassColumn = None,
    time_limit: TimeLimit = 300.0,
    retry: Annotated[bool, typer.Option("--retry", help="Run failed experiments again.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Cross-validate classifiers on a dataset, and store the results.

    A file is put on the map. An experiment that is already stored is not run again.
    """
    from isgen.experiments.folds import check_seed
    from isgen.experiments.naming import setups_named
    from isgen.learners import ALGORITHMS

    check_seed(seed)
    check_time_limit(time_limit)
    with redirect_stdout(sys.stderr):  # The user's module may print when it is imported.
        setups = setups_named(algorithm or ALGORITHMS, dict(map(_parameter, param or ())), seed)
    with sources.services() as services:
        record = _stored(services, dataset, class_column)
        with progress_bar(len(setups)) as advance:
            results = services.evaluator.evaluate(
                record.id, setups, seed=seed, time_limit=time_limit, retry=retry, on_run=advance
            )
        bayes_error = services.recipes.bayes_error(record.id) if record.generation else None
    if as_json:
        print_json({each.algorithm: _fields(each) for each in results.results})
    else:
        _print_ranking(results, bayes_error)
    if bayes_error is not None:
        say(f"The model's Bayes error is {bayes_error:.4f}: the least plain error to be had on new rows.")
    for note in results.notes:
        say(f"Note: {note}")


def check_time_limit(seconds: float) -> None:
    if not 0 < seconds <= MAX_TIME_LIMIT:
        raise InputError(f"--time-limit must be above 0 and at most {MAX_TIME_LIMIT:,} seconds.")


def _parameter(assignment: str) -> tuple[str, object]:
    """The value is a Python literal if it reads as one, and otherwise text."""
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not (key and equals):
        raise InputError(f"--param takes K=V, such as C=10, not {assignment!r}.")
    words = {"true": True, "false": False, "none": None, "null": None}
    try:
        return key, ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return key, words.get(text.lower(), text)


def _stored(services: "Services", dataset: str, class_column: str | None) -> "DatasetRecord":
    if not sources.is_file(dataset):
        return sources.stored(services, dataset, class_column)
    (record,) = services.datasets.add([(Path(dataset).stem, sources.table(dataset, class_column))])
    for note in record.notes:
        say(f"Note: {note}")
    say(f"{dataset} is stored as {record.name}.")
    return record


def _fields(result: "AlgorithmResult") -> dict[str, object]:
    scores = {name: result.scores and getattr(result.scores, name) for name in SCORES}
    return scores | {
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
