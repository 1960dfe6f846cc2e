from .api.core import evaluate, fill_gaps, generate, measure, recommend, series
from .api.database import add_dataset, algorithms, datasets, footprints, load_dataset, report, results, sql
from .api.figures import plot, save_figure
from .api.weaknesses import Weakness, save_suite, weaknesses
from .data import Dataset, read_dataset
from .errors import InputError, IsgenError
from .generator import Generated, Recipe
from .reporting import Report
from .space import Measurement
from .suites import load_suite

__version__: str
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
