"""Map classification datasets in an instance space, and generate new ones anywhere on it."""

from importlib import import_module
from typing import TYPE_CHECKING

from isgen.errors import InputError, IsgenError
from isgen.lazy import lazy_names

if TYPE_CHECKING:
    from isgen.api import evaluate, fill_gaps, generate, measure, recommend, series
    from isgen.data import Dataset, read_dataset
    from isgen.findings import Weakness, save_suite, weaknesses
    from isgen.generator import Generated, Recipe
    from isgen.plotting import plot, save_figure
    from isgen.services.report import Report
    from isgen.space import Measurement
    from isgen.stored import add_dataset, algorithms, datasets, footprints, load_dataset, report, results, sql
    from isgen.suites import load_suite

__all__ = [
    "Dataset",
    "Generated",
    "InputError",
    "IsgenError",
    "Measurement",
    "Recipe",
    "Report",
    "Weakness",
    "add_dataset",
    "algorithms",
    "datasets",
    "evaluate",
    "fill_gaps",
    "footprints",
    "generate",
    "load_dataset",
    "load_suite",
    "measure",
    "plot",
    "read_dataset",
    "recommend",
    "report",
    "results",
    "save_figure",
    "save_suite",
    "series",
    "sql",
    "weaknesses",
]

_find = lazy_names(
    __name__,
    {
        "api": "evaluate fill_gaps generate measure recommend series",
        "data": "Dataset read_dataset",
        "findings": "Weakness save_suite weaknesses",
        "generator": "Generated Recipe",
        "plotting": "plot save_figure",
        "services.report": "Report",
        "space": "Measurement",
        "stored": "add_dataset algorithms datasets footprints load_dataset report results sql",
        "suites": "load_suite",
    },
)


def __getattr__(name: str) -> object:
    return import_module("importlib.metadata").version("isgen") if name == "__version__" else _find(name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
