"""The choices that every page shares, as a checked question for the analysis."""

from collections.abc import Mapping
from typing import Any

from dash import ALL, Dash, Input, Output, State

from isgen.callbacks.browser import CATALOGUE, in_browser
from isgen.layouts.choices import DEFAULT_CHOICES, space_offer
from isgen.services import METRICS, Services
from isgen.services.spaces.analysis import Population
from isgen.services.spaces.map_content import MapQuestion
from isgen.space.footprints.goodness import RULES, GoodRule
from isgen.text import one_of

CHOICES = Input("choices", "data")


def question_of(services: Services, data: object) -> MapQuestion:
    """Anything that is not on offer, such as a space that has been removed, gives way to the default."""
    chosen = {**DEFAULT_CHOICES, **(data if isinstance(data, Mapping) else {})}
    space = one_of([record.name for record in services.spaces.list()], chosen["space"])
    populations = services.analysis.populations(space)
    offered: list[Population] = [population for population in populations if population != "real"]
    population = one_of(offered, chosen["population"])
    if population == "all" and not chosen["generated"]:
        population = "real"
    kind = one_of(RULES, chosen["rule"])
    rule = GoodRule(kind, _fraction(chosen, "share" if kind == "relative" else "threshold"))
    return MapQuestion(space, population, one_of(METRICS, chosen["metric"]), rule)


def _fraction(chosen: Mapping[str, Any], name: str) -> float:
    value = chosen[name]
    return float(value if isinstance(value, int | float) and 0 <= value <= 1 else DEFAULT_CHOICES[name])


def register(app: Dash, services: Services) -> None:
    @app.callback(Output("offered-spaces", "data"), CATALOGUE, prevent_initial_call=True)
    def offer_spaces(_seen: object) -> list[dict[str, object]]:
        def populations(space: str) -> list[str]:
            existing = services.analysis.populations(space)
            return ["ours" if name == "all" else name for name in existing if name != "real"]

        return [space_offer(each.name, each.title, populations(each.name)) for each in services.spaces.list()]

    def every(role: str) -> dict[str, Any]:
        return {role: ALL, "page": ALL}

    values = [(every("choice"), "value"), (every("switch"), "checked"), (every("offer"), "value")]
    in_browser(
        app,
        "shareChoices",
        *(Output(*value) for value in values),
        Output(every("offer"), "data"),
        Output(every("readout"), "children"),
        Output("choices", "data"),
        *(Input(*value) for value in values),
        CHOICES,
        Input("offered-spaces", "data"),
        State("default-choices", "data"),
    )
