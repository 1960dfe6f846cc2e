"""The map, and the panel beside it."""

from collections.abc import Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.choices import control
from isgen.layouts.dataset_model import sample_dialog
from isgen.layouts.dataset_panel import delete_dialog, nothing_selected
from isgen.layouts.generate_form import generate_form
from isgen.layouts.job_list import job_list
from isgen.layouts.map_colours import colouring_options
from isgen.layouts.map_layers import algorithm_select, layers_tab
from isgen.layouts.parts import action, attributes, close_button, icon
from isgen.plots import COLOURINGS, DEFAULT_COLOURING, MapPoint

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
    stores = [
        *(dcc.Store(id=f"{part}-wanted") for part in ("map", "lists", "dataset", "advice")),
        dcc.Store(id="map-base"),
        dcc.Store(id="searches"),
        dcc.Store(id="card-versions"),
        dcc.Store(id="evaluating"),
        dcc.Store(id="fresh"),
        dcc.Store(id="lasso", storage_type="session"),
        dcc.Store(id="selection", storage_type="session"),
    ]
    return html.Main([_stage(), _panel(), delete_dialog(), sample_dialog(), *stores], className="map-page")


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
    readout = html.Div(
        [html.Span(id="pointer-advice"), html.Span(id="pointer-position")],
        className="readout",
        **attributes(aria_hidden="true"),
    )
    layers = [graph, html.Div(id="lasso-sketch"), hint, readout]
    return html.Div([_toolbar(), html.Div(layers, className="map")], className="stage")


def _toolbar() -> Component:
    colouring = dmc.Select(
        id="colouring",
        label="Colour by",
        data=colouring_options(COLOURINGS),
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
    operands = [
        html.Div(algorithm_select("first", "Algorithm to colour by"), className="operand first"),
        html.Div(["−", algorithm_select("second", "Algorithm to subtract")], className="operand second"),
    ]
    space = html.Div(control("space", "map"), id="space-picker", hidden=True)
    meaning = html.Span(id="colouring-meaning")
    return html.Div(
        [
            colouring,
            *operands,
            meaning,
            action("Clear the highlight", "clearHighlight", "small highlight"),
            space,
            find,
        ],
        id="toolbar",
        className="toolbar",
    )


def _panel() -> Component:
    tabs = dmc.Tabs(
        [
            dmc.TabsList(
                [dmc.TabsTab(name, value=name.lower()) for name in ("Generate", "Dataset", "Layers")]
            ),
            dmc.TabsPanel([generate_form(), job_list()], value="generate"),
            dmc.TabsPanel(html.Div(nothing_selected(), id="dataset"), value="dataset"),
            dmc.TabsPanel(layers_tab(), value="layers"),
        ],
        id="panel",
        value="generate",
        keepMountedMode="display-none",
        persistence=True,
        persistence_type="session",
    )
    return html.Aside(tabs, className="panel")


def find_options(points: Sequence[MapPoint]) -> list[dict[str, str]]:
    labels = {str(point.id): point.name + " (published)" * (point.origin == "published") for point in points}
    return [
        {"value": key, "label": labels[key]} for key in sorted(labels, key=lambda k: labels[k].casefold())
    ]
