"""What to generate: a dataset at a spot, one that tells two algorithms apart, or a batch in the gaps."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.layouts.parts import action, attributes, explained, icon
from isgen.learners import ALGORITHMS

_AIMS = {"spot": "Reach a spot", "duel": "Tell two apart", "gaps": "Fill the gaps"}
_DUEL = (
    "Finds a dataset on which the first algorithm errs far less than the second. "
    "To stay near a point, type it or click the map."
)


def aim_picker() -> Component:
    picker: Component = dmc.SegmentedControl(
        id="aim",
        data=[{"value": value, "label": label} for value, label in _AIMS.items()],
        value="spot",
        size="xs",
        fullWidth=True,
        persistence=True,
        persistence_type="session",
        **attributes(aria_label="What to generate"),
    )
    return picker


def aim_fields() -> list[Component]:
    """The fields of all aims. assets/map_page.css shows those of the chosen one."""
    swap = action(icon("swap"), "swapAlgorithms", aria_label="Swap the two", title="Swap the two")
    pair = [_algorithm("favoured", "Favour", "KNN"), swap, _algorithm("rival", "Over", "LDA")]
    target = [
        dmc.TextInput(id=f"target-{axis}", label=f"Target {axis}", autoComplete="off", debounce=200)
        for axis in ("z1", "z2")
    ]
    return [
        html.P(_DUEL, className="small-print for-duel"),
        html.Div(pair, className="fields pair for-duel"),
        html.Div([*target, _submit("Generate")], className="fields target"),
        html.P("Puts new datasets at the emptiest spots within reach.", className="small-print for-gaps"),
        html.Div([_count(), _where(), _submit("Fill")], className="fields for-gaps"),
    ]


def _submit(label: str) -> Component:
    return html.Button(label, type="submit", className="button primary")


def _algorithm(name: str, label: str, first: str) -> Component:
    field: Component = dmc.Select(
        id=f"{name}-algorithm",
        label=label,
        data=list(ALGORITHMS),
        value=first,
        allowDeselect=False,
        maxDropdownHeight=560,
        persistence=True,
        persistence_type="session",
    )
    return field


def _count() -> Component:
    field: Component = dmc.TextInput(
        id="gap-count",
        label="Datasets",
        value="10",
        autoComplete="off",
        inputProps={"inputMode": "numeric"},
        persistence=True,
        persistence_type="session",
    )
    return field


def _where() -> Component:
    def choice(place: str, meaning: str, button: Component, style: str) -> Component:
        return html.Div([explained(place, meaning), button], className=f"where {style}")

    draw, clear = action("Draw a lasso", "drawLasso"), action("Clear lasso", "clearLasso")
    return html.Div(
        [
            choice("In the whole map", "Drag a lasso on the map to fill only a part.", draw, "whole"),
            choice("In the lasso", "Only the part that is within reach is filled.", clear, "part"),
        ]
    )
