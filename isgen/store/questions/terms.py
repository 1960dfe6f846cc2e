"""The terms of a question to the experiment database, and the values that can be chosen for them."""

import builtins
from collections import defaultdict
from collections.abc import Mapping
from enum import IntEnum
from typing import Literal, NamedTuple

import numpy as np
from sqlalchemy import Connection, exists, func, select

from isgen.features.registry import FEATURES, OPTIONAL_FEATURES
from isgen.space.ranks import rounding_of
from isgen.store.schema import (
    data_inst,
    dataset,
    evaluation,
    experiment,
    learner,
    learner_inst,
    learner_parameter,
    learner_parval,
    metric,
)

View = Literal["dataset", "pair", "rivals", "ranking", "parameter", "property", "parameter-tree", "pair-tree"]
Operator = Literal["=", "<>", "<", "<=", ">", ">="]
OPERATORS: dict[Operator, str] = {"=": "=", "<>": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}
NO_RIVALS = "none"
"""Stands for an empty choice of rivals, since no choice at all means the usual ones."""
Origin = Literal["corpus", "added", "generated", "real", "all"]
ORIGINS: dict[Origin, str] = {
    "corpus": "The corpus",
    "added": "Your own",
    "generated": "Generated",
    "real": "The corpus and your own",
    "all": "Any origin",
}


class RunState(IntEnum):
    """What a run gives to a question on one measure, from the least to the most."""

    UNFINISHED = 0
    UNCOMPUTED = 1
    """The measure is an extra one, and has not been computed for this run."""
    IMPORTED = 2
    """The run was made elsewhere, and came without this measure."""
    UNDEFINED = 3
    SCORED = 4


class Measure(NamedTuple):
    key: str
    title: str
    higher_is_better: bool
    is_extra: bool = False
    """Computed later from predictions, and so in ``metric_value`` instead of ``evaluation``."""


MEASURES = (
    Measure("pred_acc", "Accuracy", True),
    Measure("error", "Error", False),
    Measure("weighted_error", "Weighted error", False),
    Measure("balanced_error", "Balanced error", False),
    Measure("mn_abs_err", "Mean absolute error", False),
    Measure("kappa", "Kappa", True),
    Measure("f1", "F1", True),
    Measure("auc", "AUC", True),
    Measure("pooled_auc", "Pooled AUC (earlier runs)", True),
    Measure("log_loss", "Log loss", False),
    Measure("cputime", "Processor seconds", False),
)
SIZES = {"nr_examples": "Rows", "nr_attributes": "Attributes", "nr_classes": "Classes"}
PROPERTIES: Mapping[str, str] = {
    **SIZES,
    "nr_categorical": "Categorical attributes",
    "nr_missing_values": "Missing values",
    "majority_share": "Share of the largest class",
    **{feature.key: feature.title for feature in (*FEATURES, *OPTIONAL_FEATURES.features)},
}


class Constraint(NamedTuple):
    """On a parameter or on a dataset's property, whichever the view is about."""

    name: str
    operator: Operator
    value: str
    """Empty until the user has typed one."""


class SweptParameter(NamedTuple):
    values: tuple[str, ...]
    """Those that have been run, as text, with the numbers in order."""
    is_numeric: bool


class Question(NamedTuple):
    view: View
    measure: Measure
    dataset: str
    """Empty for all of them."""
    origin: Origin
    """Which datasets count, in a question that spans several."""
    flawed: bool
    """Whether the flawed ones are among those."""
    has_versions: bool
    """Whether any algorithm has run in several versions, of which only the latest run counts."""
    has_imports: bool
    """Whether any results were made elsewhere."""
    rounding: Mapping[str, float]
    """By imported algorithm, the difference that its rounded scores may hide. A smaller one is a tie."""
    algorithm: str
    rival: str
    rivals: tuple[str, ...]
    parameter: str
    parameters: Mapping[str, SweptParameter]
    """All of the algorithm's."""
    property: str
    best: bool
    """Each dataset's best settings, instead of the defaults."""
    constraints: tuple[Constraint, ...]
    cuts: tuple[float, ...]
    """Where a tree's classes part. Empty for the usual ones."""

    @builtins.property
    def spans_datasets(self) -> bool:
        return not self.dataset or self.view in ("pair", "pair-tree", "rivals", "property")

    @builtins.property
    def at_defaults(self) -> bool:
        if self.view == "ranking":
            return not self.best
        return self.view in ("pair", "pair-tree", "rivals", "property")


def measures(connection: Connection) -> list[Measure]:
    extra = connection.execute(select(metric).where(metric.c.name != "log_loss").order_by(metric.c.name))
    return [*MEASURES, *(Measure(name, name, higher, is_extra=True) for name, higher in extra)]


def algorithms(connection: Connection) -> list[str]:
    has_run = exists().where(experiment.c.learner_inst == learner_inst.c.liid)
    query = select(learner.c.name).where(exists().where(learner_inst.c.lid == learner.c.lid, has_run))
    return sorted(set(connection.scalars(query)), key=str.casefold)


def datasets(connection: Connection) -> list[str]:
    query = select(dataset.c.name).where(exists().where(data_inst.c.did == dataset.c.did))
    return sorted(connection.scalars(query), key=str.casefold)


def parameters(connection: Connection, algorithm: str) -> dict[str, SweptParameter]:
    query = select(learner_parameter.c.name, learner_parval.c.value, learner_parval.c.text_value).distinct()
    query = query.select_from(learner_parval.join(learner_parameter).join(learner)).where(
        learner.c.name == algorithm
    )
    found: dict[str, list[tuple[bool, float, str]]] = defaultdict(list)
    for name, value, text in connection.execute(query):
        found[name].append((value is None or text in ("true", "false"), value or 0.0, text))
    return {
        name: SweptParameter(
            tuple(text for *_, text in sorted(values)), not any(is_text for is_text, *_ in values)
        )
        for name, values in sorted(found.items())
    }


def rounding(connection: Connection, measure: Measure) -> dict[str, float]:
    if measure.is_extra:
        return {}
    score = evaluation.c[measure.key]
    runs = evaluation.join(experiment).join(learner_inst).join(learner)
    query = select(learner.c.name, score).select_from(runs)
    imported: dict[str, list[float]] = defaultdict(list)
    for name, value in connection.execute(query.where(learner.c.origin == "external", score.is_not(None))):
        imported[name].append(value)
    found = {name: rounding_of(np.c_[scores], np.array([True])).item() for name, scores in imported.items()}
    return {name: difference for name, difference in found.items() if difference}


def has_versions(connection: Connection) -> bool:
    return bool(connection.scalar(select(func.count() > func.count(learner.c.name.distinct()))))
