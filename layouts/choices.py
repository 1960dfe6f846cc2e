"""The controls that the map and the Algorithms page share."""

from collections.abc import Sequence
from typing import NamedTuple

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import in_address, select, switch
from isgen.layouts.parts import small_print
from isgen.plots.by_performance import METRIC_WORDS
from isgen.services.spaces.map_content import MapQuestion
from isgen.services.spaces.space_records import SpaceRecord
from isgen.services.spaces.spaces import Selection

_POPULATIONS = {"ours": "Our datasets", "published": "Published table", "table": "Imported table"}
_RULES = {
    "noise": "Within chance of the best",
    "baseline": "Low error, beats the majority",
    "threshold": "Low error",
    "relative": "Close to the best algorithm",
}


class Choices(NamedTuple):
    question: MapQuestion
    spaces: Sequence[SpaceRecord]
    populations: Sequence[str]
    """Those that the chosen space has."""


def space_select(choices: Choices) -> Component:
    titles = {space.name: space.title for space in choices.spaces}
    return select("Space", titles, **in_address("space", choices.question.space))


def evidence_controls(choices: Choices) -> list[Component]:
    """Which datasets count, and by which error. A table from elsewhere has one kind of error only."""
    question = choices.question
    chosen = question.population
    offered = {name: _POPULATIONS[name] for name in choices.populations}
    datasets = select("Datasets", offered, **in_address("population", "ours" if question.is_ours else chosen))
    if not isinstance(chosen, Selection):
        return [
            datasets,
            small_print("This table comes with one kind of error, so there is no metric to choose."),
        ]
    metrics: dict[str, str] = {metric: words[0].upper() + words[1:] for metric, words in METRIC_WORDS.items()}
    return [
        datasets,
        select("Metric", metrics, **in_address("metric", question.metric)),
        switch("Count generated datasets", "generated", chosen.generated),
        switch("Count flawed datasets", "flawed", chosen.flawed),
    ]


def rule_controls(choices: Choices) -> list[Component]:
    rule = choices.question.rule
    offered = {kind: words for kind, words in _RULES.items() if kind != "noise" or choices.question.is_ours}
    meaning = select("Good means", offered, **in_address("rule", rule.kind))
    if rule.kind == "noise":
        return [meaning]
    relative = rule.kind == "relative"
    label, usual = ("Most above the best, as a share", 1.0) if relative else ("Highest good error", 0.6)
    slider = dmc.Slider(
        min=0,
        max=max(usual, rule.threshold),
        step=0.01,
        precision=2,
        marks=[{"value": fifth / 5, "label": f"{fifth / 5:g}"} for fifth in range(round(5 * usual) + 1)],
        updatemode="drag",  # Otherwise the thumb stands still until it is let go.
        size="sm",
        thumbSize=16,
        thumbLabel=label,
        showLabelOnHover=False,
        **in_address("threshold", rule.threshold),
    )
    return [
        meaning,
        html.Div([html.Div([label, html.Output(f"{rule.threshold:g}")]), slider], className="slider"),
    ]
