"""The generator's aim, settings and challenges."""

from collections.abc import Mapping

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.generator.model.challenges import CHALLENGE_NAMES
from isgen.generator.settings import DECLARED, DEFAULT_LABELS
from isgen.layouts.controls import REMEMBERED, button, segments, text_field
from isgen.layouts.map.aims import aim_fields, aim_picker
from isgen.layouts.parts import attributes, explained, plain_div, small_print

_SIZES = [
    name
    for name, each in DECLARED.items()
    if each.is_number and each.help.on_form and name not in CHALLENGE_NAMES
]
_SWITCHES = {
    "balance": ("Class balance", DECLARED["balanced"].help.text, {"equal": "Equal"}),
    "method": ("Method", DECLARED["method"].help.text, {"paper": "Paper"}),
}
TYPED_SETTINGS = (*_SIZES, "fewest_labels", "most_labels", *CHALLENGE_NAMES)
BLANK_SETTINGS = dict.fromkeys(TYPED_SETTINGS, "") | dict.fromkeys(_SWITCHES, "auto")
"""Each is the field ``setting-NAME``."""
_SHADE = (
    "The shade on the map estimates where a search can find a sound table: large enough, learnable and "
    "without repeated rows. In its fainter rim you get a table with a warning."
)


def generate_form() -> Component:
    sizes = [_number(name, _label(name), "Auto") for name in _SIZES]
    parts = [
        html.P(id="view-only", className="notice warn"),
        aim_picker(),
        *aim_fields(),
        plain_div([html.H3("Settings"), button("Reset", "reset", style="link")], "heading"),
        plain_div([*sizes, _labels()], "fields"),
        plain_div([_switch(name) for name in _SWITCHES], "fields two"),
        _challenges(),
        plain_div([small_print(_SHADE), plain_div(None, id="target-advice")], "aim for-spot"),
        dcc.Store(id="job-ordered"),
    ]
    return plain_div(parts, "section", id="generate")


def settings_in_words(form: Mapping[str, object]) -> list[str]:
    """Those that are not blank, as they were typed. ``form`` has the fields' values by their ids."""
    labels = {name: each.label for name, each in DECLARED.items()}
    labels |= {name: label for name, (label, _, _) in _SWITCHES.items()}
    typed = {name: str(form.get(f"setting-{name}") or "").strip() for name in BLANK_SETTINGS}
    return [
        f"{labels.get(name, name.replace('_', ' ')).lower()} {value}"
        for name, value in typed.items()
        if value not in ("", BLANK_SETTINGS[name])
    ]


def _label(name: str) -> Component:
    return explained(DECLARED[name].label, DECLARED[name].help.text)


def _number(name: str, label: Component | None, placeholder: str, **named: str) -> Component:
    return text_field(f"setting-{name}", label, placeholder=placeholder, **attributes(**named))


def _labels() -> Component:
    fewest, most = (
        _number(f"{end}_labels", None, str(usual), aria_label=f"{end.capitalize()} labels per attribute")
        for end, usual in zip(("fewest", "most"), DEFAULT_LABELS, strict=True)
    )
    field: Component = dmc.InputWrapper(plain_div([fewest, "–", most], "range"), label=_label("labels"))
    return field


def _switch(name: str) -> Component:
    label, meaning, choices = _SWITCHES[name]
    control = segments(label, {"auto": "Auto", **choices}, id=f"setting-{name}", value="auto", **REMEMBERED)
    field: Component = dmc.InputWrapper(control, label=explained(label, meaning))
    return field


def _challenges() -> Component:
    """Folded away, with a summary that names those which are set."""
    fields = [_number(name, _label(name), "None") for name in CHALLENGE_NAMES]
    summary = html.Summary(["Challenges", html.Span(id="challenges-set", className="muted")])
    about = small_print("With a challenge, the target may stay blank.")
    return html.Details([summary, plain_div(fields, "fields"), about], id="challenges", disable_n_clicks=True)
