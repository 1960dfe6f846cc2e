"""Map classification datasets in an instance space, and generate new ones anywhere on it."""

from importlib import import_module
from typing import TYPE_CHECKING

from isgen._support.lazy import lazy_names
from isgen.errors import InputError, IsgenError

if TYPE_CHECKING:
    from isgen.api.core import evaluate, fill_gaps, generate, measure, recommend, series
    from isgen.api.database import (
        add_dataset,
        algorithms,
        datasets,
        footprints,
        load_dataset,
        report,
        results,
        sql,
    )
    from isgen.api.figures import plot, save_figure
    from isgen.api.weaknesses import Weakness, save_suite, weaknesses
    from isgen.data import Dataset, read_dataset
    from isgen.generator import Generated, Recipe
    from isgen.services.report import Report
    from isgen.space import Measurement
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
        "api.core": "evaluate fill_gaps generate measure recommend series",
        "data": "Dataset read_dataset",
        "api.weaknesses": "Weakness save_suite weaknesses",
        "generator": "Generated Recipe",
        "api.figures": "plot save_figure",
        "services.report": "Report",
        "space": "Measurement",
        "api.database": "add_dataset algorithms datasets footprints load_dataset report results sql",
        "suites": "load_suite",
    },
)


def __getattr__(name: str) -> object:
    return import_module("importlib.metadata").version("isgen") if name == "__version__" else _find(name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
