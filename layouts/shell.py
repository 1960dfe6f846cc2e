"""What surrounds every page: the document, the theme and the header."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.choices import choice_stores
from isgen.layouts.parts import attributes, badge, empty_state, icon, page_link
from isgen.plots.style import FONT
from isgen.services import WorkerStatus
from isgen.text import counted

ASSETS = Path(__file__).parent / "assets"

DOCUMENT = """<!DOCTYPE html>
<html lang="en">
  <head>
    {%metas%}
    <title>{%title%}</title>
    <link rel="icon" type="image/svg+xml" href="/assets/logo.svg">
    <script>
      // Mantine applies the colour scheme only once it has loaded, which would flash white.
      const chosen = localStorage.getItem("mantine-color-scheme-value") ?? "auto";
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      document.documentElement.dataset.mantineColorScheme = chosen === "auto" ? system : chosen;
    </script>
    {%css%}
  </head>
  <body>
    {%app_entry%}
    <footer>{%config%}{%scripts%}{%renderer%}</footer>
  </body>
</html>"""

_THEME = {"fontFamily": FONT, "primaryColor": "indigo", "primaryShade": 7, "defaultRadius": 6}


class Page(NamedTuple):
    key: str
    title: str
    path: str
    content: Component


def shell(pages: Sequence[Page]) -> Component:
    state = [
        dcc.Location(id="location", refresh=False),
        dcc.Store(id="open-page"),
        *choice_stores(),
        *(dcc.Store(id=f"{name}-version") for name in ("jobs", "catalogue", "names", "missing")),
        *(dcc.Store(id=f"{page.key}-version") for page in pages),
    ]
    lost = empty_state("search", "There is no page at this address", page_link("Open the map", "/"))
    # assets/navigation.js opens the last page if no path matches.
    mounted = map(_mounted, [*pages, Page("missing", "Not found", "", lost)])
    frame = html.Div([_header(pages), *mounted, *state], className="shell")
    provider: Component = dmc.MantineProvider(frame, theme=_THEME, defaultColorScheme="auto")
    return provider


def _mounted(page: Page) -> Component:
    about = attributes(data_key=page.key, data_title=page.title, data_path=page.path)
    return html.Div(page.content, className="page", tabIndex=-1, disable_n_clicks=True, **about)


def _header(pages: Sequence[Page]) -> Component:
    switch = dmc.ColorSchemeToggle(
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
            html.Img(src="/assets/logo.svg", alt="", width=24, height=24),
            html.H1("isgen"),
            html.Nav([page_link(page.title, page.path) for page in pages], **attributes(aria_label="Pages")),
            html.Span("The instance space of classification datasets", className="tagline"),
            html.Div(id="workers", role="status"),
            html.Div(badge("No connection to isgen. Retrying…", "bad"), id="offline", role="status"),
            switch,
        ],
        className="header",
    )


def workers_badge(workers: WorkerStatus) -> Component:
    if workers.ready:
        return badge(f"{counted(workers.ready, 'worker')} ready", "good")
    return badge("Compiling kernels", "busy") if workers.compiling else badge("No workers", "warn")
