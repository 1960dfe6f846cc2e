"""The map, and the panel beside it."""

from itertools import groupby
from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.dataset_panel import delete_dialog, nothing_selected
from isgen.layouts.generate_form import generate_form
from isgen.layouts.job_list import job_list
from isgen.layouts.parts import attributes, close_button, icon
from isgen.plots import COLOURINGS, DEFAULT_COLOURING
from isgen.services import MapPoints

_MAP_CONFIG: Any = {
    "displaylogo": False,
    "displayModeBar": True,
    "showSendToCloud": False,
    "showTips": False,
    "scrollZoom": True,
    "showAxisRangeEntryBoxes": False,
    # Plotly takes any two quick clicks for a double-click, however far apart. assets/pointer.js does better.
    "doubleClick": False,
    "modeBarButtons": [["pan2d", "zoom2d"], ["zoomIn2d", "zoomOut2d", "autoScale2d"], ["toImage"]],
    "toImageButtonOptions": {"filename": "instance-space", "scale": 2},
}


def map_page() -> Component:
    stores = [
        dcc.Store(id="map-base"),
        dcc.Store(id="searches"),
        dcc.Store(id="card-versions"),
        dcc.Store(id="selection", storage_type="session"),
    ]
    return html.Main([_stage(), _panel(), delete_dialog(), *stores], className="map-page")


def _stage() -> Component:
    hidden, clear = {"visible": False}, "rgba(0,0,0,0)"
    blank = {"layout": {"xaxis": hidden, "yaxis": hidden, "paper_bgcolor": clear, "plot_bgcolor": clear}}
    graph = dcc.Graph(id="instance-map", figure=blank, config=_MAP_CONFIG, responsive=True)
    hint = html.Div(
        [
            icon("target"),
            html.Span(
                [html.B("Click an empty spot"), " to generate a dataset there, or click a point to open it."]
            ),
            close_button("Hide this hint", "hideHint"),
        ],
        className="hint",
    )
    readout = html.Div(id="pointer-position", **attributes(aria_hidden="true"))
    return html.Div([_toolbar(), html.Div([graph, hint, readout], className="map")], className="stage")


def _toolbar() -> Component:
    groups = [
        {
            "group": group,
            "items": [{"value": colouring.key, "label": colouring.label} for colouring in members],
        }
        for group, members in groupby(COLOURINGS.values(), lambda colouring: colouring.group)
    ]
    colouring = dmc.Select(
        id="colouring",
        label="Colour by",
        data=groups,
        value=DEFAULT_COLOURING.key,
        allowDeselect=False,
        maxDropdownHeight=560,
        persistence=True,
        className="inline-field",
    )
    find = dmc.Select(
        id="find",
        placeholder="Find a dataset",
        searchable=True,
        limit=50,
        selectFirstOptionOnChange=True,
        nothingFoundMessage="No dataset has this name",
        leftSection=icon("search"),
        className="find",
        **attributes(aria_label="Find a dataset by name"),
    )
    return html.Div([colouring, html.Span(id="colouring-meaning"), find], className="toolbar")


def _panel() -> Component:
    tabs = dmc.Tabs(
        [
            dmc.TabsList(
                [dmc.TabsTab("Generate", value="generate"), dmc.TabsTab("Dataset", value="dataset")]
            ),
            dmc.TabsPanel([generate_form(), job_list()], value="generate"),
            dmc.TabsPanel(html.Div(nothing_selected(), id="dataset"), value="dataset"),
        ],
        id="panel",
        value="generate",
        keepMountedMode="display-none",
        persistence=True,
        persistence_type="session",
    )
    return html.Aside(tabs, className="panel")


def find_options(stored: MapPoints) -> list[dict[str, str]]:
    by_name = sorted(zip(stored.ids, stored.names, strict=True), key=lambda dataset: dataset[1].casefold())
    return [{"value": str(dataset_id), "label": name} for dataset_id, name in by_name]
