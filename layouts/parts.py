"""Small pieces that several pages use."""

from collections.abc import Sequence
from typing import Any, Literal

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen._support.arrays import Point
from isgen.errors import without_hint

Tone = Literal["info", "busy", "good", "warn", "bad", "quiet"]


def attributes(**named: object) -> dict[str, Any]:
    """``aria_label="x"`` as ``{"aria-label": "x"}``, for attributes that are not Python names."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def plain_div(children: object, style: str = "", **props: Any) -> Component:
    """A container whose clicks Dash does not count. Each count would cost a redraw."""
    return html.Div(children, className=style, disable_n_clicks=True, **props)  # type: ignore[arg-type]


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


def badge(text: str, tone: Tone) -> Component:
    return html.Span(text, className=f"badge {tone}")


def notice(text: str | Sequence[str | Component], tone: Tone) -> Component:
    return html.P(without_hint(text) if isinstance(text, str) else text, className=f"notice {tone}")


def with_code(text: str) -> list[str | Component]:
    """One of the page's own texts, whose commands stand between backticks."""
    return [html.Code(piece) if index % 2 else piece for index, piece in enumerate(text.split("`"))]


def small_print(text: str | Sequence[str | Component]) -> Component:
    return html.P(text, className="small-print")


def empty_state(symbol: str, title: str, advice: str | Component) -> Component:
    return html.Div([icon(symbol), html.B(title), html.P(advice, className="muted")], className="empty")


def section(title: str, *children: Component | None) -> Component:
    return html.Section([html.H3(title), *children], className="section", disable_n_clicks=True)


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


def figures(labelled: Sequence[tuple[str | Component, str]], style: str = "figures") -> Component:
    """Headline numbers, each over its label. In the style ``tiles`` each has a frame."""
    return html.Div([html.Div([html.B(value), label]) for label, value in labelled], className=style)


def number(value: float, decimals: int = 3) -> str:
    return f"{value:z.{decimals}f}".replace("-", "−")


def position(z: Point) -> str:
    return f"({number(z[0], 2)}, {number(z[1], 2)})"


def exact_position(z: Point) -> str:
    """With every digit, so that typing it aims at the very same spot."""
    return "({}, {})".format(*(f"{value + 0.0!r}".replace("-", "−") for value in map(float, z)))
