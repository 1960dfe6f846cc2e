"""Callbacks that run in the browser, in the scripts of layouts/assets."""

import json

from dash import ClientsideFunction, Dash, Input, Output, State

# assets/server.js sets these when they change. Each callback costs the browser time, so take the narrowest.
CATALOGUE = Input("catalogue-version", "data")
"""Which spaces and algorithms there are."""
NAMES = Input("names-version", "data")
"""Those, and which datasets."""


def data_version(page: str) -> Input:
    """Changes with any dataset, space or result, but only while this page is open."""
    return Input(f"{page}-version", "data")


def in_browser(app: Dash, function: str, *dependencies: Output | Input | State) -> None:
    """Call a function of ``dash_clientside.isgen`` whenever one of the inputs changes."""
    app.clientside_callback(ClientsideFunction("isgen", function), *dependencies)  # type: ignore[no-untyped-call]


def while_open(app: Dash, page: str, store: str, *inputs: Input) -> Input:
    """An input that holds the values of ``inputs`` as a list, and changes only while the page is open.

    So a hidden page asks nothing of the server, and catches up with one request when it is shown.
    """
    app.clientside_callback(  # type: ignore[no-untyped-call]
        f"(...values) => window.isgen.copyWhileOpen({json.dumps(page)}, values)",
        Output(store, "data"),
        Input("open-page", "data"),
        *inputs,
        State(store, "data"),
    )
    return Input(store, "data")


def register_navigation(app: Dash) -> None:
    in_browser(app, "showPage", Output("open-page", "data"), Input("location", "pathname"))
    in_browser(app, "openLinkedDataset", Input("open-page", "data"))
