"""Small pieces that several parts of a page use."""

from collections.abc import Sequence
from typing import Any, Literal

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.arrays import Point

Tone = Literal["info", "busy", "good", "warn", "bad", "quiet"]


def attributes(**named: object) -> dict[str, Any]:
    """``aria_label="x"`` as ``{"aria-label": "x"}``, for attributes that are not Python names."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def icon(name: str) -> Component:
    """One of the masks in assets/icons.css."""
    return html.Span(className=f"icon icon-{name}", **attributes(aria_hidden="true"))


def explained(text: str, meaning: str) -> Component:
    """A term with a tooltip."""
    term: Component = dmc.Tooltip(
        html.Span(text, className="term"),
        label=meaning,
        multiline=True,
        maw=260,
        openDelay=250,
        events={"hover": True, "focus": True, "touch": True},
        boxWrapperProps={"display": "inline-block"},
    )
    return term


def action(label: str | Component, name: str, style: str = "", **named: object) -> Component:
    """A button for the handler ``name`` in assets/actions.js. Unlike ``n_clicks``, it survives redrawing."""
    extra = attributes(data_action=name, **named)
    return html.Button(label, type="button", className=f"button {style}", disable_n_clicks=True, **extra)


def close_button(label: str, name: str, **named: object) -> Component:
    return action(icon("close"), name, "close", aria_label=label, title=label, **named)


def download_link(dataset_id: int) -> Component:
    return html.A(
        [icon("download"), "Download CSV"],
        href=f"/datasets/{dataset_id}.csv",
        download="",
        className="button primary",
        disable_n_clicks=True,
    )


def badge(text: str, tone: Tone) -> Component:
    return html.Span(text, className=f"badge {tone}")


def notice(text: str | Sequence[str | Component], tone: Tone) -> Component:
    return html.P(text, className=f"notice {tone}")


def section(title: str, *children: Component | None) -> Component:
    return html.Section([html.H3(title), *children], className="section")


def table(head: Sequence[str], rows: Sequence[Sequence[str | Component]], style: str) -> Component:
    return html.Table(
        [
            html.Thead(html.Tr([html.Th(cell, scope="col") for cell in head])),
            html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows]),
        ],
        className=f"table {style}",
    )


def number(value: float, decimals: int = 3) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def position(z: Point) -> str:
    return f"({number(z[0], 2)}, {number(z[1], 2)})"
