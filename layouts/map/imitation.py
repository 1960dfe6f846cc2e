"""Make one like this: the menu of an open dataset, and the dialog that adds the form's settings."""

from collections.abc import Sequence

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import button, buttons
from isgen.layouts.parts import icon, plain_div

_MATCHES = {
    "table": "A look-alike, with the same columns",
    "position": "At the same position",
    "features": "With the same ten features",
}


def imitation_menu(key: int | str, *, has_rows: bool) -> Component:
    """Its first items use none of the form's settings, which are out of sight in another tab."""
    matches = [match for match in _MATCHES if has_rows or match != "table"]
    items = [dmc.MenuItem(_MATCHES[match], id={"press": "like", "on": f"{match} {key}"}) for match in matches]
    with_settings = dmc.MenuItem(
        "With the Generate tab's settings…", id={"press": "ask-like", "on": f"{','.join(matches)} {key}"}
    )
    opener = html.Button(["Make one like this", icon("down")], className="button")
    dropdown = dmc.MenuDropdown([*items, dmc.MenuDivider(), with_settings])
    menu: Component = dmc.Menu([dmc.MenuTarget(opener), dropdown], shadow="md")
    return menu


def imitation_question(key: str, matches: Sequence[str], settings: Sequence[str]) -> list[Component]:
    """``settings`` words those that the user has given."""
    if settings:
        about = html.P(["With these settings from the Generate tab: ", html.B(", ".join(settings)), "."])
    else:
        about = html.P("The Generate tab has no settings yet. Type some there, or go on without any.")
    choices = [
        button(text, "like-as-set", f"{match} {key}") for match, text in _MATCHES.items() if match in matches
    ]
    return [plain_div([about, *choices, buttons(button("Close", "close-dialog"), style="end")], "stack")]
