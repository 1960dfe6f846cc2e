"""The page's frame, which the answers are painted into."""

from typing import Any

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.experiments.sweeps import sweep_sheet
from isgen.layouts.parts import action, section

PAGE = "experiments"
VIEWS = {
    "dataset": "All algorithms on a dataset",
    "pair": "One against another",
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
    "modeBarButtons": [["select2d", "lasso2d", "zoom2d", "autoScale2d", "toImage"]],
}


def experiments_page() -> Component:
    def menu(views: dict[str, str]) -> Component:
        buttons = [action(title, "showView", "view", data_view=key) for key, title in views.items()]
        return html.Div(buttons, className="views")

    aside = html.Aside([section("Ask", menu(VIEWS)), section("Or", menu(TOOLS)), html.Div(id="schema")])
    answer = [
        html.Div(id="question", className="stack"),
        html.Div(id="finding", className="stack"),
        html.Div(
            dcc.Graph(id="answer-chart", config=_CHART_CONFIG, responsive=True),
            id="chart-holder",
            hidden=True,
        ),
        html.Div(id="picked", role="status"),
        html.Div(id="evidence", className="stack"),
        html.Div(id="answer-grid"),
    ]
    sheet = html.Div([html.Div(answer, id="answer", className="stack"), sweep_sheet()], className="sheet")
    record = dmc.Modal(
        html.Div(id="record", className="stack"), id="record-dialog", title="Experiment", size="xl"
    )
    stores = [
        dcc.Store(id=name)
        for name in ("question-wanted", "experiment-jobs", "sweeps-wanted", "sweep-offer-wanted")
    ]
    return html.Main([aside, sheet, record, *stores], id="experiments", className="workbench")
