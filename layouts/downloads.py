"""Links to the routes of callbacks/http.py."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.data import FORMATS
from isgen.layouts.controls import url
from isgen.layouts.parts import attributes, icon


def file_link(label: str, path: str, style: str = "") -> Component:
    return html.A(
        [icon("download"), label],
        href=url(path),
        download="",
        className=f"button {style}",
        disable_n_clicks=True,
    )


def dataset_download(dataset_id: int) -> Component:
    return _in_any_format("Download CSV", "{name}", f"/datasets/{dataset_id}.{{format}}")


def suite_download(folder: str, key: int | str) -> Component:
    """``folder`` is ``batches`` or ``series`` with a job's id, or ``suites`` with a name."""
    return _in_any_format("Download ZIP", "ZIP of {name} files", f"/{folder}/{key}.zip?format={{format}}")


def _in_any_format(label: str, item: str, address: str) -> Component:
    """A plain link to the first format, and a menu of the others."""
    first, *others = FORMATS
    links = [
        file_link(item.format(name=FORMATS[each].title), address.format(format=each), "menu-link")
        for each in others
    ]
    more = html.Button(
        icon("down"), type="button", className="button primary", **attributes(aria_label="Other formats")
    )
    menu = dmc.Menu([dmc.MenuTarget(more), dmc.MenuDropdown(links)], shadow="md", position="bottom-end")
    return html.Div([file_link(label, address.format(format=first), "primary"), menu], className="split")
