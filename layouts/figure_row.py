"""A row of headline numbers."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component


def figures(labelled: Sequence[tuple[str, Component]]) -> Component:
    return html.Div([html.Div([html.B(value), label]) for value, label in labelled], className="figures")
