"""Small pieces that several parts of a page use."""

from collections.abc import Mapping, Sequence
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
        html.Span(text, className="term", tabIndex=0),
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


def page_link(label: str, path: str, style: str = "", **named: object) -> Component:
    """A link that assets/navigation.js follows without a reload."""
    extra = attributes(data_page_link="", **named)
    return html.A(label, href=path, className=style, disable_n_clicks=True, **extra)


def file_link(label: str, href: str, style: str = "") -> Component:
    return html.A(
        [icon("download"), label], href=href, download="", className=f"button {style}", disable_n_clicks=True
    )


def native_select(label: str, choices: Mapping[str, str], chosen: str, **named: object) -> Component:
    """The browser's own, for parts that assets/paint.js shows."""
    options = [html.Option(text, value=value, selected=value == chosen) for value, text in choices.items()]
    return html.Label([html.Span(label), html.Select(options, **attributes(**named))], className="native")


def native_input(label: str, value: str, **named: object) -> Component:
    """dash.html has no input, but assets/paint.js shows any tag."""
    field: Any = {"type": "Input", "props": {"value": value, "autocomplete": "off", **attributes(**named)}}
    return html.Label([html.Span(label), field], className="native")


def badge(text: str, tone: Tone) -> Component:
    return html.Span(text, className=f"badge {tone}")


def notice(text: str | Sequence[str | Component], tone: Tone) -> Component:
    return html.P(text, className=f"notice {tone}")


def with_code(message: str) -> list[str | Component]:
    """A message whose commands stand between backticks."""
    return [html.Code(piece) if index % 2 else piece for index, piece in enumerate(message.split("`"))]


def small_print(text: str | Sequence[str | Component]) -> Component:
    return html.P(text, className="small-print")


def empty_state(symbol: str, title: str, advice: str | Component) -> Component:
    return html.Div([icon(symbol), html.B(title), html.P(advice, className="muted")], className="empty")


def section(title: str, *children: Component | None) -> Component:
    return html.Section([html.H3(title), *children], className="section")


def table(
    head: Sequence[str | Component], rows: Sequence[Sequence[str | Component]], style: str
) -> Component:
    return html.Table(
        [
            html.Thead(html.Tr([html.Th(cell, scope="col") for cell in head])),
            html.Tbody([html.Tr([html.Td(cell) for cell in row]) for row in rows]),
        ],
        className=f"table {style}",
    )


def bar(share: float) -> Component:
    filled = html.Span(style={"width": f"{min(max(share, 0), 1):.1%}"})
    return html.Span(filled, className="share-bar", **attributes(aria_hidden="true"))


def tiles(figures: Sequence[tuple[str | Component, str]]) -> Component:
    """Headline figures, each over its label."""
    return html.Div([html.Div([html.B(value), label]) for label, value in figures], className="tiles")


def number(value: float, decimals: int = 3) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def position(z: Point) -> str:
    return f"({number(z[0], 2)}, {number(z[1], 2)})"
