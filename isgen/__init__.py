"""Map classification datasets in an instance space, and generate new ones anywhere on it."""

from importlib import import_module
from typing import TYPE_CHECKING

from isgen.errors import InputError, IsgenError

if TYPE_CHECKING:
    from isgen.api import evaluate, fill_gaps, generate, measure, recommend, series
    from isgen.data import Dataset, read_dataset
    from isgen.generator import Generated, Recipe
    from isgen.plotting import plot, save_figure
    from isgen.services.report import Report
    from isgen.space import Measurement
    from isgen.stored import add_dataset, datasets, footprints, report, results, sql
    from isgen.suites import load_suite

__all__ = [
    "Dataset",
    "Generated",
    "InputError",
    "IsgenError",
    "Measurement",
    "Recipe",
    "Report",
    "add_dataset",
    "datasets",
    "evaluate",
    "fill_gaps",
    "footprints",
    "generate",
    "load_suite",
    "measure",
    "plot",
    "read_dataset",
    "recommend",
    "report",
    "results",
    "save_figure",
    "series",
    "sql",
]

# Each name loads on first use, so that a command pays only for the parts that it needs.
_HOMES = {
    "Dataset": "isgen.data",
    "read_dataset": "isgen.data",
    "Generated": "isgen.generator",
    "Recipe": "isgen.generator",
    "evaluate": "isgen.api",
    "plot": "isgen.plotting",
    "fill_gaps": "isgen.api",
    "generate": "isgen.api",
    "Measurement": "isgen.space",
    "measure": "isgen.api",
    "recommend": "isgen.api",
    "series": "isgen.api",
    "load_suite": "isgen.suites",
    "Report": "isgen.services.report",
    "save_figure": "isgen.plotting",
    "add_dataset": "isgen.stored",
    "datasets": "isgen.stored",
    "footprints": "isgen.stored",
    "report": "isgen.stored",
    "results": "isgen.stored",
    "sql": "isgen.stored",
}


def __getattr__(name: str) -> object:
    if name == "__version__":
        return import_module("importlib.metadata").version("isgen")
    if name not in _HOMES:
        raise AttributeError(f"module 'isgen' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(_HOMES[name]), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
