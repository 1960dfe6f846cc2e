"""Build a dataset that lands on a chosen spot. docs/generating.md describes the method."""

from isgen.generator.gaps import COVERAGE_RADIUS, GapPlan, coverage, plan_gaps
from isgen.generator.model.recipe import SIZE_NOTE, Recipe
from isgen.generator.quality import Quality
from isgen.generator.request import Request
from isgen.generator.result import DuelReport, Generated, Progress
from isgen.generator.running import Search, warm_up
from isgen.generator.search.reachable import Reach, reach
from isgen.generator.series import Series

__all__ = [
    "COVERAGE_RADIUS",
    "SIZE_NOTE",
    "DuelReport",
    "GapPlan",
    "Generated",
    "Progress",
    "Quality",
    "Reach",
    "Recipe",
    "Request",
    "Search",
    "Series",
    "coverage",
    "plan_gaps",
    "reach",
    "warm_up",
]
