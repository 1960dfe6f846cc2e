"""What a button's callback can do besides its work: tell, ask, and hand over a file."""

from collections.abc import Callable, Sequence
from typing import Any
from uuid import uuid4

from dash import MATCH, Dash, Input, Output, State, dcc, no_update, set_props
from dash.development.base_component import Component

from isgen.callbacks.address import Query, in_browser
from isgen.errors import IsgenError
from isgen.layouts.parts import Tone
from isgen.layouts.shell import message

ADDRESS = State("address", "search")
Handler = Callable[..., object]


def on_press(app: Dash, name: str, *states: object, **options: Any) -> Callable[[Handler], Handler]:
    """Run a function for each press of a ``button`` of this name, with its ``on`` and then the states."""
    button = {"press": name, "on": MATCH}

    def register(handle: Handler) -> Handler:
        # An output on the button marks it as busy, and spares a call whenever it is redrawn.
        @app.callback(
            Output(button, "disabled"),
            Input(button, "n_clicks"),
            State(button, "id"),
            State("last-press", "data"),
            *states,
            prevent_initial_call=True,
            **options,
        )
        def pressed(clicks: object, pressed_id: dict[str, object], last: object, *values: object) -> object:
            if clicks or last == pressed_id:
                set_props("message", {"children": None})
                refresh()
                handle(pressed_id["on"], *values)
            return no_update

        return handle

    return register


def refresh() -> None:
    """Look for changes at once, without waiting for the next pulse."""
    set_props("nudge", {"data": uuid4().hex})


def tell(text: str, tone: Tone = "good") -> None:
    set_props("message", {"children": message(text, tone, uuid4().hex)})


def tell_ignored(query: Query) -> None:
    if query.ignored:
        tell(
            f"The address asks for {', '.join(query.ignored)}, which is not here. This is the default.",
            "warn",
        )


def show_error(error: Exception) -> None:
    """Dash's ``on_error``. Anything unforeseen stays an error, for the log."""
    if not isinstance(error, IsgenError):
        raise error
    tell(error.message, "bad")


def ask(title: str, content: Sequence[Component]) -> None:
    set_props("dialog", {"title": title, "children": content, "opened": True})


def close_dialog(_on: object = None) -> None:
    set_props("dialog", {"opened": False})


def hand_over(content: bytes, name: str) -> None:
    """Have the browser save a file. The serial makes it save the same file twice."""
    set_props("download", {"data": dcc.send_bytes(content, name) | {"serial": uuid4().hex}})  # type: ignore[attr-defined, no-untyped-call]


def clear_on_change(app: Dash, refusal_id: str, *inputs: Input) -> None:
    """A form's refusal goes as soon as the user changes what it was about."""
    in_browser(app, "nothing", Output(refusal_id, "children"), *inputs, prevent_initial_call=True)


def register(app: Dash) -> None:
    on_press(app, "close-dialog")(close_dialog)
    on_press(app, "close-message")(lambda _on: None)
