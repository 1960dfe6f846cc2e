"""Build a dataset that lands on a chosen spot. docs/generating.md describes the method."""

from isgen.generator.gaps import COVERAGE_RADIUS, GapPlan, coverage, plan_gaps
from isgen.generator.model.duel_report import DuelReport
from isgen.generator.model.recipe import SIZE_NOTE, Recipe
from isgen.generator.quality import Quality
from isgen.generator.reachable import Reach, reach
from isgen.generator.request import Request
from isgen.generator.result import Generated, Progress
from isgen.generator.running import search_for, warm_up
from isgen.generator.search import Search
from isgen.generator.series import Series
from isgen.generator.settings import GeneratorSettings

__all__ = [
    "COVERAGE_RADIUS",
    "SIZE_NOTE",
    "DuelReport",
    "GapPlan",
    "Generated",
    "GeneratorSettings",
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
    "search_for",
    "warm_up",
]
