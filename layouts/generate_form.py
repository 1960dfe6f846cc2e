"""The generator's aim and settings."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.generator.request import DEFAULT_LABELS
from isgen.layouts.aims import aim_fields, aim_picker
from isgen.layouts.parts import action, attributes, explained

REACH_SETTINGS = (
    "rows",
    "classes",
    "continuous",
    "categorical",
    "fewest_labels",
    "most_labels",
    "balance",
    "method",
)
"""The settings that decide how much of the map can be reached."""

_SHADE = (
    "The shade on the map estimates where these settings give a sound table: large enough, learnable and "
    "without repeated rows. In its fainter rim you get a table with a warning."
)
_MIX = "If you fix only one kind of attribute, the dataset has that kind alone."
_METHODS = "Automatic also tunes class shares and size, and reaches more of the map than the paper's method."


def generate_form() -> Component:
    labels = html.Div(
        [
            _number("fewest_labels", None, str(DEFAULT_LABELS[0]), aria_label="Fewest labels per attribute"),
            "–",
            _number("most_labels", None, str(DEFAULT_LABELS[1]), aria_label="Most labels per attribute"),
        ],
        className="range",
    )
    settings = [
        _number("rows", explained("Rows", "The number of observations.")),
        _number("classes", explained("Classes", "The number of classes.")),
        _number("seed", explained("Seed", "The same seed, target and settings give the same file.")),
        _number("continuous", explained("Continuous", f"The number of numeric attributes. {_MIX}")),
        _number("categorical", explained("Categorical", f"The number of attributes with labels. {_MIX}")),
        dmc.InputWrapper(
            labels, label=explained("Labels", "The fewest and the most labels of a categorical attribute.")
        ),
    ]
    choices = [
        _choice("balance", "Class balance", "Equal gives all classes the same share.", equal="Equal"),
        _choice("method", "Method", _METHODS, paper="Paper"),
    ]
    return html.Form(
        [
            html.Div(id="view-only", className="notice warn"),
            aim_picker(),
            *aim_fields(),
            html.Div(id="refusal", role="alert", className="notice bad"),
            html.Div([html.H3("Settings"), action("Reset", "resetSettings", "link")], className="heading"),
            html.Div(settings, className="fields"),
            html.Div(choices, className="fields two"),
            html.P(_SHADE, className="small-print for-spot"),
            html.Div(id="target-advice", className="for-spot"),
        ],
        id="generate",
        className="section",
    )


def _number(name: str, label: Component | None, placeholder: str = "Auto", **named: str) -> Component:
    # A text field, so that a slip gets the server's message instead of being changed in silence.
    field: Component = dmc.TextInput(
        id=f"setting-{name}",
        label=label,
        value="",
        placeholder=placeholder,
        autoComplete="off",
        inputProps={"inputMode": "numeric"},
        persistence=True,
        persistence_type="session",
        **attributes(data_setting=name, data_automatic="", **named),
    )
    return field


def _choice(name: str, label: str, meaning: str, **options: str) -> Component:
    control = dmc.SegmentedControl(
        id=f"setting-{name}",
        data=[{"value": value, "label": text} for value, text in {"auto": "Auto", **options}.items()],
        value="auto",
        size="xs",
        fullWidth=True,
        persistence=True,
        persistence_type="session",
        **attributes(data_setting=name, data_automatic="auto", aria_label=label),
    )
    field: Component = dmc.InputWrapper(control, label=explained(label, meaning))
    return field
