"""The Experiments page's frame and menu."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.controls import view_link
from isgen.layouts.parts import plain_div, section

VIEWS = {
    "dataset": "All algorithms on a dataset",
    "pair": "One against another",
    "rivals": "Against chosen rivals",
    "ranking": "Rankings",
    "parameter": "Effect of a parameter",
    "property": "Effect of a dataset property",
    "parameter-tree": "Tree: which parameters decide",
    "pair-tree": "Tree: where A beats B",
}
TOOLS = {"console": "SQL console", "sweeps": "Run more experiments"}
_CHART_CONFIG: Any = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["select2d", "lasso2d", "zoom2d", "autoScale2d"]],
}


def experiments_page() -> Component:
    chart = dcc.Graph(id="answer-chart", config=_CHART_CONFIG, responsive=True)
    answer = [
        plain_div(None, "stack", id="question"),
        plain_div(None, "stack", id="finding"),
        plain_div(chart, id="chart-holder", hidden=True),
        plain_div(None, id="picked", role="status"),
        plain_div(None, "stack", id="evidence"),
    ]
    sheet = plain_div([plain_div(answer, "stack", id="answer"), plain_div(None, id="sweeps-holder")], "sheet")
    run = dmc.Modal(plain_div(None, "stack", id="run"), id="run-dialog", size="xl")
    aside = html.Aside(id="views", disable_n_clicks=True)
    return html.Main(
        [aside, sheet, run, dcc.Store(id="answer-picture")],
        className="workbench experiments",
        disable_n_clicks=True,
    )


def menu(shown: str) -> list[Component]:
    def links(views: dict[str, str]) -> Component:
        each = [
            view_link(
                title,
                "/experiments",
                "button view",
                about={"aria-current": str(key == shown).lower()},
                view=key,
                cuts=None,
            )
            for key, title in views.items()
        ]
        return plain_div(each, "views")

    return [section("Ask", links(VIEWS)), section("Or", links(TOOLS))]
