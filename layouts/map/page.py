"""The map page's frame, which its callbacks fill."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.controls import close_button, in_address
from isgen.layouts.map.form import generate_form
from isgen.layouts.parts import attributes, icon, plain_div, section

TABS = ("generate", "dataset", "layers")
MARKS = ("reach", "searches", "selection", "lasso")
"""The stores of what is drawn around the datasets. See marks.py."""
_MAP_CONFIG: Any = {
    "displaylogo": False,
    "displayModeBar": True,
    "showSendToCloud": False,
    "showTips": False,
    "scrollZoom": True,
    "plotGlPixelRatio": 1,  # At the usual 2, a large map takes three times as long without a GPU.
    "showAxisRangeEntryBoxes": False,
    # Plotly takes any two quick clicks for a double-click, however far apart. assets/pointer.js does better.
    "doubleClick": False,
    "modeBarButtons": [["pan2d", "zoom2d", "lasso2d"], ["zoomIn2d", "zoomOut2d", "autoScale2d"], ["toImage"]],
    "toImageButtonOptions": {"filename": "instance-space", "scale": 2},
}


def map_page() -> Component:
    names = (
        "map-base",
        "map-drawn",
        "arrivals",
        "card-versions",
        "clicks",
        "clicks-queued",
        "submitting",
        "pointer",
        "reveal",
    )
    stores = [dcc.Store(id=name) for name in (*names, *(f"{marks}-marks" for marks in MARKS))]
    stores += [dcc.Store(id="map-held", data=False), dcc.Store(id="explanations")]
    return html.Main([_stage(), _panel(), *stores], className="map-page", disable_n_clicks=True)


def _stage() -> Component:
    hidden, clear = {"visible": False}, "rgba(0,0,0,0)"
    blank = {"layout": {"xaxis": hidden, "yaxis": hidden, "paper_bgcolor": clear, "plot_bgcolor": clear}}
    graph = dcc.Graph(id="instance-map", figure=blank, config=_MAP_CONFIG, responsive=True)
    words: list[str | Component] = [
        html.B("Click an empty spot"),
        " to generate a dataset there, or click a point to open it.",
    ]
    hint = html.Div(
        [icon("target"), html.Span(words), close_button("Hide this hint", "hide-hint")],
        id="hint",
        className="hint",
        hidden=True,
    )
    readout = html.Div(
        [html.Span(id="pointer-advice"), html.Span(id="pointer-position")],
        className="readout",
        **attributes(aria_hidden="true"),
    )
    find = dmc.Select(
        id="find",
        value=None,
        placeholder="Find a dataset",
        searchable=True,
        limit=50,
        selectFirstOptionOnChange=True,
        nothingFoundMessage="No dataset has this name",
        leftSection=icon("search"),
        comboboxProps={"keepMounted": False, "width": "max-content", "position": "bottom-end"},
        className="find",
        **attributes(aria_label="Find a dataset by name"),
    )
    toolbar = plain_div([plain_div(None, id="toolbar"), find], "toolbar")
    layers = [
        graph,
        plain_div(None, id="map-live"),
        hint,
        readout,
        dcc.Store(id="hint-seen", storage_type="local"),
    ]
    return plain_div([toolbar, plain_div(layers, "map")], "stage")


def _panel() -> Component:
    jobs = section(
        "Jobs",
        plain_div(None, id="workers-notice"),
        plain_div([], "cards", id="jobs"),
        html.P("None yet. Click an empty spot on the map, or type a target above.", className="muted"),
    )
    generate = [generate_form(), html.P(id="refusal", role="alert", className="notice bad"), jobs]
    tabs = dmc.Tabs(
        [
            dmc.TabsList([dmc.TabsTab(name.capitalize(), value=name) for name in TABS]),
            dmc.TabsPanel(plain_div(generate, "generate-tab"), value="generate"),
            dmc.TabsPanel(plain_div(None, id="dataset"), value="dataset"),
            dmc.TabsPanel(plain_div(None, id="layers"), value="layers"),
        ],
        keepMountedMode="display-none",
        className="tabs",
        **in_address("tab", TABS[0]),
    )
    return html.Aside(tabs, id="panel", className="panel", disable_n_clicks=True)
