"""The address's query string, which holds the view. assets/address.js is the browser's half."""

import math
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar
from urllib.parse import parse_qs
from uuid import uuid4

from dash import ALL, ClientsideFunction, Dash, Input, Output, State, set_props

from isgen._support.text import chosen
from isgen.errors import InputError

Name = TypeVar("Name", bound=str)
Value = TypeVar("Value")
_YES = ("yes", "true", "1", "on")
_NO = ("no", "false", "0", "off")
_LARGEST_ID = 2**31 - 1


class Query:
    """A link may be old or mistyped. What is not on offer gives way to the default, and is ``ignored``."""

    def __init__(self, text: object) -> None:
        self._values = parse_qs(text.removeprefix("?")) if isinstance(text, str) else {}
        self.ignored: list[str] = []

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def every(self, key: str) -> list[str]:
        return self._values.get(key, [])

    def get(self, key: str) -> str | None:
        return next(reversed(self.every(key)), None)

    def read(self, key: str, parse: Callable[[str], Value], default: Value) -> Value:
        text = self.get(key)
        return default if text is None else self.parsed(key, text, parse, default)

    def parsed(self, key: str, text: str, parse: Callable[[str], Value], default: Value) -> Value:
        try:
            return parse(text)
        except ValueError:
            self.ignored.append(f"{key}={text[:60]}")
            return default

    def choice(self, key: str, options: Collection[Name]) -> Name:
        """The first option is the default."""
        return self.read(key, lambda text: chosen(text, list(options), key), next(iter(options)))

    def flag(self, key: str, *, default: bool) -> bool:
        return self.read(key, lambda text: chosen(text, (*_YES, *_NO), key) in _YES, default)

    def numbers(self, key: str) -> list[float]:
        return self.read(key, _finite_numbers, [])


def _finite_numbers(text: str) -> list[float]:
    numbers = [float(each) for each in text.split(",")]
    if not all(map(math.isfinite, numbers)):
        raise InputError("Not a number.")
    return numbers


def stored_id(value: object) -> int:
    """The id of a dataset, a job or a run, from the address or from a button."""
    text = str(value)
    if not (text.isascii() and text.isdecimal() and len(text) <= 10 and int(text) <= _LARGEST_ID):
        raise InputError(f"There is nothing with the id {text[:40]!r}.")
    return int(text)


def change_view(**changes: object) -> None:
    """From a callback, set keys of the address. None removes one."""
    set_props("address-change", {"data": {"changes": changes, "serial": uuid4().hex}})


def in_browser(app: Dash, function: str, *dependencies: object, **options: object) -> None:
    """Register one of the functions that layouts/assets put into ``dash_clientside.isgen``."""
    app.clientside_callback(ClientsideFunction("isgen", function), *dependencies, **options)  # type: ignore[no-untyped-call]


def register(app: Dash) -> None:
    parts = {"reads": ALL}
    address = Input("address", "search"), Input("address", "pathname")
    in_browser(app, "splitAddress", Output(parts, "data"), *address, State(parts, "data"))
    in_browser(app, "followControls", Input({"control": ALL}, "value"), Input({"switch": ALL}, "checked"))
    in_browser(app, "changeView", Input("address-change", "data"), prevent_initial_call=True)
