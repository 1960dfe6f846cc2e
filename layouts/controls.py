"""The two things that a user can touch: what changes the view, and what does something.

A control or a link changes the address's query string, through assets/address.js. A button runs the callback
that ``on_press`` has registered under its name.
"""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

import dash_mantine_components as dmc
from dash import get_relative_path, html
from dash.development.base_component import Component

from isgen.layouts.parts import attributes, icon

Label = str | Component | Sequence[str | Component | None]
REMEMBERED: Mapping[str, Any] = {"persistence": True, "persistence_type": "session"}
"""The props of a form's field that the browser tab keeps."""
TYPED: Mapping[str, Any] = {"data-typed": ""}
"""The props of a text field that a button reads. See assets/page.js."""
_SEARCHABLE_FROM = 30
_MOST_LISTED = 300


def url(path: str) -> str:
    """Under the server's URL prefix."""
    return str(get_relative_path(path))  # type: ignore[no-untyped-call]


def in_address(
    key: str, value: object, *, name: str = "", clears: Sequence[str] = (), if_empty: str = ""
) -> dict[str, Any]:
    """The props that tie an input to a key of the query string. A change removes the keys in ``clears``.

    ``name`` tells apart several controls for one key. ``if_empty`` stands in the address for an empty list,
    where an absent key would bring the default choices back.
    """
    tied = tie(key, value, clears) | {"ifEmpty": if_empty}
    return {"id": {"control": name or key}, "value": value, "data-query": tied}


def tie(key: str, value: object, clears: Sequence[str] = ()) -> dict[str, object]:
    """The drawn value lets the browser tell the user's changes from a redraw."""
    return {"key": key, "drawn": value, "clears": clears}


def options(labels: Mapping[str, str]) -> list[Any]:
    return [{"value": value, "label": label} for value, label in labels.items()]


def grouped(groups: Mapping[str, Mapping[str, str]]) -> list[Any]:
    return [{"group": group, "items": options(labels)} for group, labels in groups.items() if labels]


def same(names: Any) -> dict[str, str]:
    """Choices that are shown as they are named."""
    return {name: name for name in names}


def select(label: str | None, choices: Mapping[str, str] | list[Any], **props: Any) -> Component:
    """A long list can be searched."""
    if len(choices) >= _SEARCHABLE_FROM:
        props = {
            "searchable": True,
            "clearSearchOnFocus": True,
            "selectFirstOptionOnChange": True,
            "limit": _MOST_LISTED,
            "nothingFoundMessage": "Nothing has this name",
        } | props
    data = options(choices) if isinstance(choices, Mapping) else choices
    field: Component = dmc.Select(
        label=label,
        data=data,
        allowDeselect=False,
        maxDropdownHeight=480,
        comboboxProps={"keepMounted": False, "width": "max-content", "position": "bottom-start"},
        **props,
    )
    return field


def segments(label: str, choices: Mapping[str, str], **props: Any) -> Component:
    field: Component = dmc.SegmentedControl(
        data=options(choices), size="xs", fullWidth=True, **attributes(aria_label=label), **props
    )
    return field


def switch(label: str, key: str, checked: bool) -> Component:
    field: Component = dmc.Switch(
        id={"switch": key}, label=label, checked=checked, size="xs", **{"data-query": tie(key, checked)}
    )
    return field


def text_field(field_id: str, label: str | Component | None, value: str = "", **props: Any) -> Component:
    """Part of a form, which the browser tab remembers.

    Numbers are typed as text too, so that a slip gets a message instead of being changed in silence.
    """
    field: Component = dmc.TextInput(
        id=field_id,
        label=label,
        value=value,
        autoComplete="off",
        **{**REMEMBERED, **TYPED, **props},
    )
    return field


def view_link(label: Label, path: str, style: str = "", *, about: Any = None, **changes: object) -> Component:
    """A link to a page as the user left it, with these changes to its query. None removes a key.

    ``about`` holds further attributes.
    """
    query = urlencode({key: "" if value is None else value for key, value in changes.items()}, doseq=True)
    address = url(path) + f"?{query}" * bool(query)
    props = {"data-view": address, **(about or {})}
    return html.A(label, href=address, className=style, disable_n_clicks=True, **props)


def dataset_link(label: str, dataset_id: int, style: str = "") -> Component:
    return view_link(label, "/", style, dataset=dataset_id, tab=None)


def button(label: Label, name: str, on: int | str = "", style: str = "", **named: object) -> Component:
    """``on`` says what it acts on, so a press always hits the thing that was shown."""
    return html.Button(
        label, id={"press": name, "on": on}, className=f"button {style}", **attributes(**named)
    )


def close_button(label: str, name: str, on: int | str = "") -> Component:
    return button(icon("close"), name, on, "close", aria_label=label, title=label)


def cancel_button(job_id: int) -> Component:
    return button("Cancel", "cancel", job_id, "small")


def buttons(*each: Component | None, style: str = "") -> Component:
    return html.Div(list(each), className=f"buttons {style}", disable_n_clicks=True)


def drop_zone(label: str, store: str, most_bytes: int, *, several: bool) -> Component:
    """assets/uploads.js sends its files, and names them in the store with this id."""
    about = attributes(data_upload=store, data_most_bytes=most_bytes, data_several="yes" * several)
    return html.Button([icon("upload"), label], className="button drop", disable_n_clicks=True, **about)


def confirmation(name: str, fate: str, confirm: Component) -> list[Component]:
    """The content of a dialog that asks before something is lost."""
    keep = button("Keep it", "close-dialog", data_autofocus=True)
    return [html.P([html.B(name), f" {fate}"]), buttons(keep, confirm, style="end")]


def dialog_footer(refusal_id: str, label: str, press: str, on: int) -> list[Component]:
    """A place for the reason of a refusal, and the buttons that close the dialog and send its form."""
    pair = button("Close", "close-dialog"), button(label, press, on, "primary", data_on_enter="")
    return [html.P(id=refusal_id, className="notice bad", role="alert"), buttons(*pair, style="end")]
