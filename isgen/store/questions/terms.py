"""The words in which a question is put."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from isgen.features.catalogue import FEATURES, LANDMARKERS

View = Literal["dataset", "pair", "rivals", "ranking", "parameter", "property", "parameter-tree", "pair-tree"]
Operator = Literal["=", "<>", "<", "<=", ">", ">="]
OPERATORS: dict[Operator, str] = {"=": "=", "<>": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}


class Measure(NamedTuple):
    key: str
    title: str
    higher_is_better: bool
    is_extra: bool = False
    """Computed later from predictions, and so in ``metric_value`` instead of ``evaluation``."""


MEASURES = (
    Measure("pred_acc", "Accuracy", True),
    Measure("weighted_error", "Weighted error", False),
    Measure("error", "Error", False),
    Measure("balanced_error", "Balanced error", False),
    Measure("mn_abs_err", "Mean absolute error", False),
    Measure("kappa", "Kappa", True),
    Measure("f1", "F1", True),
    Measure("auc", "AUC", True),
    Measure("log_loss", "Log loss", False),
    Measure("cputime", "Processor seconds", False),
)
SIZES = {"nr_examples": "Rows", "nr_attributes": "Attributes", "nr_classes": "Classes"}
PROPERTIES: Mapping[str, str] = {
    **SIZES,
    "nr_categorical": "Categorical attributes",
    "nr_missing_values": "Missing values",
    "majority_share": "Share of the largest class",
    **{feature.key: feature.title for feature in (*FEATURES, *LANDMARKERS)},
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
