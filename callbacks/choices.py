"""The keys of the address that the map and the Algorithms page share."""

from isgen._support.text import chosen
from isgen.callbacks.address import Query
from isgen.evaluation.metrics import ALL_METRICS, Metric
from isgen.layouts.choices import Choices
from isgen.plots import DARK, LIGHT, Theme
from isgen.services import Services
from isgen.services.spaces.map_content import MapContent, MapQuestion
from isgen.services.spaces.spaces import Selection
from isgen.space.footprints import RULES, GoodRule

CHOICE_KEYS = ("space", "population", "generated", "flawed", "metric", "rule", "threshold")
"""assets/address.js carries these from page to page."""


def choices_in(services: Services, query: Query, *, for_comparing: bool = False) -> Choices:
    """``for_comparing`` prefers the rule that tells algorithms apart, unless a threshold is given."""
    spaces = services.spaces.list()
    space = query.choice("space", [each.name for each in spaces])
    ours = Selection(query.flag("generated", default=False), query.flag("flawed", default=False))
    offered = services.analysis.populations(space, ours)
    population = offered[query.choice("population", offered)]
    usual = services.analysis.usual_rule(space, population)
    if for_comparing and population == ours and not query.get("threshold"):
        usual = "noise"
    rules = [each for each in (usual, *RULES) if each != "noise" or population == ours]
    kind = query.choice("rule", list(dict.fromkeys(rules)))
    rule = query.read("threshold", lambda text: GoodRule(kind, float(text)), GoodRule(kind))
    metric: Metric = query.read(
        "metric", lambda text: chosen(text.replace("-", "_"), ALL_METRICS, "metric"), ALL_METRICS[0]
    )
    return Choices(MapQuestion(space, population, metric, rule), spaces, list(offered))


def map_content(services: Services, question: MapQuestion) -> MapContent:
    return MapContent(question, services.analysis, services.spaces, services.datasets, services.results)


def content_in(services: Services, query: Query) -> MapContent:
    return map_content(services, choices_in(services, query).question)


def theme_named(name: object) -> Theme:
    return DARK if name == DARK.name else LIGHT
