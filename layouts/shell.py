"""What surrounds every page: the document, the header, the dialog and the message."""

from collections.abc import Mapping
from pathlib import Path

import dash
import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen._support.text import counted
from isgen.layouts.controls import close_button, url, view_link
from isgen.layouts.parts import Tone, attributes, badge, empty_state, icon, notice, plain_div
from isgen.plots.style import FONT
from isgen.store.records import WorkerStatus

ASSETS = Path(__file__).parent / "assets"
_LOGO = "/assets/logo.svg"
_THEME = {
    "fontFamily": FONT,
    "primaryColor": "indigo",
    "primaryShade": 7,
    "defaultRadius": 6,
    # A dialog that slides in would move its buttons from under a quick press.
    "components": {"Modal": {"defaultProps": {"transitionProps": {"transition": "fade"}}}},
}
_DOCUMENT = """<!DOCTYPE html>
<html lang="en">
  <head>
    {%metas%}
    <title>{%title%}</title>
    <link rel="icon" type="image/svg+xml" href="LOGO">
    SCHEME
    {%css%}
  </head>
  <body>
    {%app_entry%}
    <footer>{%config%}{%scripts%}{%renderer%}</footer>
  </body>
</html>"""
EARLY_SCRIPT = "scheme.js"
"""It loads before the page is first painted, and not with the other assets."""


def document() -> str:
    script = f'<script src="{url("/assets/" + EARLY_SCRIPT)}"></script>'
    return _DOCUMENT.replace("LOGO", url(_LOGO)).replace("SCHEME", script)


def shell(
    workers: WorkerStatus, seen: Mapping[str, object], versions: Mapping[str, str], pause: int
) -> Component:
    """``seen``, ``versions`` and ``pause`` are the state of callbacks/live.py as the page loads."""
    state = [
        dcc.Location(id="address", refresh=False),
        dcc.Store(id="address-change"),
        dcc.Interval(id="pulse", interval=pause),
        dcc.Store(id="nudge"),
        dcc.Store(id="last-press"),
        dcc.Store(id="redraw"),
        dcc.Store(id="seen", data=dict(seen)),
        *(dcc.Store(id=f"{topic}-version", data=version) for topic, version in versions.items()),
        dcc.Download(id="download"),
    ]
    overlays = [
        dmc.Modal(id="dialog", centered=True, withCloseButton=False),
        plain_div(None, id="message", role="alert"),
    ]
    frame = plain_div([_header(workers), dash.page_container, *overlays, *state], "shell")
    return _themed(frame)


def outage_page(cause: str, pause: int) -> Component:
    """Stands in for the shell while the database cannot be used, and asks again every ``pause`` ms."""
    content = [
        html.Img(src=url(_LOGO), alt="", width=40, height=40),
        html.H1("isgen is waiting for its database"),
        html.P(cause, id="outage-cause", className="notice bad", role="alert"),
        html.P("This page opens by itself when the database is back.", className="muted"),
        dcc.Interval(id="outage-pulse", interval=pause),
        dcc.Store(id="outage-over"),
    ]
    return _themed(html.Main(content, className="outage"))


def _themed(content: Component) -> Component:
    provider: Component = dmc.MantineProvider(content, theme=_THEME, defaultColorScheme="auto")
    return provider


def message(text: str, tone: Tone, serial: str) -> Component:
    """It fades after a while. A new ``serial`` starts that time again."""
    return plain_div(
        [notice(text, tone), close_button("Close this message", "close-message")], id=f"message-{serial}"
    )


def not_found(**_query: object) -> Component:
    return empty_state("search", "There is no page at this address", view_link("Open the map", "/"))


def _header(workers: WorkerStatus) -> Component:
    pages = [page for page in dash.page_registry.values() if page["layout"] is not not_found]
    links = [view_link(page["name"], page["path"]) for page in pages]
    toggle = dmc.ColorSchemeToggle(
        id="scheme",
        lightIcon=icon("sun"),
        darkIcon=icon("moon"),
        variant="subtle",
        color="gray",
        size="lg",
        **attributes(aria_label="Switch between light and dark"),
    )
    return html.Header(
        [
            html.Img(src=url(_LOGO), alt="", width=24, height=24),
            html.H1("isgen"),
            html.Nav(links, disable_n_clicks=True, **attributes(aria_label="Pages")),
            html.Span("The instance space of classification datasets", className="tagline"),
            html.Div(workers_badge(workers), id="workers", role="status"),
            html.Div(badge("No connection to isgen. Retrying…", "bad"), id="offline", role="status"),
            toggle,
        ],
        className="header",
        disable_n_clicks=True,
    )


def outage_badge(cause: str) -> Component:
    """A narrow header cuts it short, so the tooltip has it whole."""
    return html.Span(cause, className="badge bad", title=cause)


def workers_badge(workers: WorkerStatus) -> Component:
    if workers.ready:
        return badge(f"{counted(workers.ready, 'worker')} ready", "good")
    return badge("Compiling kernels", "busy") if workers.compiling else badge("No workers", "warn")
