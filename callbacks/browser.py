"""Callbacks that run in the browser, in the scripts of layouts/assets."""

import json

from dash import ClientsideFunction, Dash, Input, Output, State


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
