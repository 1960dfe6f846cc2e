"""Update a list on the page by sending only what has changed."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from dash import Patch
from dash.development.base_component import Component

Item = TypeVar("Item")


def list_update(
    shown: object, wanted: Mapping[str, Item], draw: Callable[[Item], Component]
) -> Patch | list[Component]:
    """``shown`` lists the keys that the page has, and ``wanted`` those it should have, in the same order."""
    if not isinstance(shown, list) or not all(isinstance(key, str) for key in shown):
        return [draw(item) for item in wanted.values()]
    patch = Patch()
    for index, key in reversed(list(enumerate(shown))):
        if key not in wanted:
            del patch[index]
    for index, (key, item) in enumerate(wanted.items()):
        if key not in shown:
            patch.insert(index, draw(item))
    return patch
