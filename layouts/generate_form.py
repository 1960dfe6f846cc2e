"""The generator's settings, and a target to type for those who do not click."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.generator.request import DEFAULT_LABELS
from isgen.layouts.parts import action, attributes, explained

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
    target = [
        dmc.TextInput(id="target-z1", label="Target z1", placeholder="1.5", autoComplete="off", debounce=200),
        dmc.TextInput(
            id="target-z2", label="Target z2", placeholder="−0.5", autoComplete="off", debounce=200
        ),
        html.Button("Generate", type="submit", className="button primary"),
    ]
    return html.Form(
        [
            html.Div(id="view-only", className="notice warn"),
            html.Div([html.H3("Settings"), action("Reset", "resetSettings", "link")], className="heading"),
            html.Div(settings, className="fields"),
            html.Div(choices, className="fields two"),
            html.Div(target, className="fields target"),
            html.Div(id="refusal", role="alert", className="notice bad"),
            html.Div(id="target-advice"),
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
