"""A page: its layout, and the parts of the address that its callbacks read."""

import itertools
from collections.abc import Callable

import dash
from dash import Input, State, dcc, no_update
from dash.development.base_component import Component

OPEN_PAGE = State("open-page", "data", allow_optional=True)
"""The path of the page that is shown."""
THEME = Input("scheme", "computedColorScheme")


class Page:
    _count = itertools.count()

    def __init__(self, name: str, path: str, layout: Callable[[], Component]) -> None:
        self._path, self._layout = path, layout
        self._parts: list[dict[str, str]] = []
        title = "isgen" if path == "/" else f"{name} · isgen"
        dash.register_page(name, path, name=name, title=title, order=next(self._count), layout=self._mount)  # type: ignore[no-untyped-call]

    def reads(self, *keys: str) -> Input:
        """A query string with only these keys, or with all, so that no other key triggers the callback."""
        part = {"reads": " ".join(keys)}
        if part not in self._parts:
            self._parts.append(part)
        return Input(part, "data")

    def _mount(self, /, open_page: object = None, **_query: object) -> object:
        # Dash would also mount the page anew for each change of its query, and the map would blink.
        if open_page == self._path:
            return no_update
        stores = [dcc.Store(id=part) for part in self._parts]
        return [self._layout(), dcc.Store(id="open-page", data=self._path), *stores]
