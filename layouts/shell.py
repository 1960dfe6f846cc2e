"""What surrounds every page: the document, the theme and the header."""

from pathlib import Path

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.parts import attributes, badge, icon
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


def shell(page: Component) -> Component:
    # assets/server.js sets the two versions when they change, and callbacks redraw what depends on them.
    versions = [dcc.Store(id="datasets-version"), dcc.Store(id="jobs-version")]
    frame = html.Div([_header(), page, *versions], className="shell")
    provider: Component = dmc.MantineProvider(frame, theme=_THEME, defaultColorScheme="auto")
    return provider


def _header() -> Component:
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
