"""The options of the commands that run classifiers."""

import ast
from collections.abc import Iterable
from typing import Annotated, Literal

import typer

from isgen.errors import InputError

TimeLimit = Annotated[
    float, typer.Option(metavar="SECONDS", help="The processor time allowed for all the folds of one run.")
]
ErrorName = Annotated[
    Literal["error", "weighted_error", "balanced_error"], typer.Option(help="The kind of error.")
]
MetricName = Annotated[
    Literal["error", "weighted_error", "balanced_error", "auc", "log_loss"],
    typer.Option(help="What to compare the database's runs by. AUC counts as 1 - AUC."),
]
Retry = Annotated[bool, typer.Option("--retry", help="Run failed experiments again.")]
Processes = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=256, help="Runs at a time. One for each core by default."),
]
DatasetNames = Annotated[
    list[str] | None,
    typer.Option("--dataset", metavar="NAME", help="May be repeated. Every dataset by default."),
]


def parameters(assignments: Iterable[str] | None) -> dict[str, object]:
    return dict(map(_parameter, assignments or ()))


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
