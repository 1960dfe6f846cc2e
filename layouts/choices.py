"""The choices that every page shares, and their controls. assets/choices.js keeps them in step."""

from collections.abc import Mapping, Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.parts import attributes
from isgen.space import PAPER_SPACE
from isgen.space.footprints.goodness import GoodRule

DEFAULT_CHOICES: Mapping[str, Any] = {
    "space": PAPER_SPACE.name,
    "population": "ours",
    "generated": True,
    "metric": "weighted_error",
    "rule": GoodRule().kind,
    "threshold": GoodRule().threshold,
    "share": 0.1,
}
METRIC_NAMES = {
    "weighted_error": "Weighted error",
    "error": "Plain error",
    "balanced_error": "Balanced error",
}
POPULATION_NAMES = {"ours": "Our datasets", "published": "Published table", "table": "Imported table"}

_SELECTS: dict[str, tuple[str, dict[str, str]]] = {
    "space": ("Space", {}),
    "population": ("Datasets", {}),
    "metric": ("Metric", METRIC_NAMES),
    "rule": (
        "Good means",
        {
            "baseline": "Low error, beats the majority",
            "threshold": "Low error",
            "relative": "Close to the best algorithm",
        },
    ),
}
_SLIDERS = {"threshold": ("Highest good error", 0.6), "share": ("Most above the best, as a share", 1.0)}


def choice_stores() -> list[Component]:
    return [
        dcc.Store(id="choices", storage_type="session"),
        dcc.Store(id="default-choices", data=dict(DEFAULT_CHOICES)),
        dcc.Store(id="offered-spaces"),
    ]


def control(name: str, page: str) -> Component:
    """The control for one of ``DEFAULT_CHOICES``. Each page may have one of each."""
    if name in _SLIDERS:
        return _slider(name, page)
    if name in _SELECTS:
        return _select(name, page)
    switch: Component = dmc.Switch(
        id={"switch": name, "page": page}, label="Include generated datasets", checked=True, size="xs"
    )
    return switch


def _select(name: str, page: str) -> Component:
    label, options = _SELECTS[name]
    select: Component = dmc.Select(
        id={"choice" if options else "offer": name, "page": page},
        label=label,
        data=_options(options),
        allowDeselect=False,
        className=f"choice-{name}",
    )
    return select


def _slider(name: str, page: str) -> Component:
    label, most = _SLIDERS[name]
    slider = dmc.Slider(
        id={"choice": name, "page": page},
        value=DEFAULT_CHOICES[name],
        min=0,
        max=most,
        step=0.01,
        precision=2,
        marks=[{"value": fifth / 5, "label": f"{fifth / 5:g}"} for fifth in range(round(5 * most) + 1)],
        size="sm",
        thumbSize=16,
        thumbLabel=label,
        showLabelOnHover=False,
    )
    readout = html.Output(id={"readout": name, "page": page}, **attributes(aria_hidden="true"))
    return html.Div([html.Div([label, readout]), slider], className=f"slider {name}")


def space_offer(name: str, title: str, populations: Sequence[str]) -> dict[str, object]:
    """An entry of the store ``offered-spaces``."""
    named = {population: POPULATION_NAMES[population] for population in populations}
    return {"value": name, "label": title, "populations": _options(named)}


def _options(labels: Mapping[str, str]) -> list[Any]:
    return [{"value": value, "label": label} for value, label in labels.items()]
