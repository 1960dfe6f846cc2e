"""What to generate: a dataset at a spot, one that tells two algorithms apart, a batch, a series or a move."""

from collections.abc import Mapping, Sequence
from typing import Any

from dash import html
from dash.development.base_component import Component

from isgen._support.text import counted
from isgen.generator import series
from isgen.generator.settings import DECLARED
from isgen.layouts.controls import (
    REMEMBERED,
    button,
    in_address,
    same,
    segments,
    select,
    text_field,
    view_link,
)
from isgen.layouts.parts import explained, icon, notice, plain_div, small_print
from isgen.learners import ALGORITHMS

AIMS = {"spot": "Reach a spot", "duel": "Tell two apart", "gaps": "Fill the gaps", "series": "A series"}
VARIED = {name: DECLARED[name].label for name in series.SETTINGS}
_DUEL = (
    "Finds a dataset on which the first algorithm errs far less than the second. "
    "To stay near a point, type it or click the map."
)
_SERIES = "Draws datasets from one model, with one setting varied. To place the first, type a point or click."


def aim_picker() -> Component:
    return segments("What to generate", AIMS, **in_address("aim", "spot", clears=["move"]))


def aim_fields() -> list[Component]:
    """The fields of all aims, each with a target of its own. assets/map.css shows those of the chosen aim."""
    swap = button(icon("swap"), "swap", aria_label="Swap the two", title="Swap the two")
    pair = [
        _choice("favoured", "Favour", same(ALGORITHMS), "KNN"),
        swap,
        _choice("rival", "Over", same(ALGORITHMS), "LDA"),
    ]
    varied = [
        _choice("varied", "Vary", VARIED, "label_noise"),
        text_field("series-values", "Values", placeholder="0, 0.1, 0.2"),
    ]
    count = text_field("gap-count", "Datasets", "10", inputProps={"inputMode": "numeric"})
    by_aim = {
        "spot": [plain_div(None, id="moving"), _target("spot", "Target", "Generate")],
        "duel": [small_print(_DUEL), plain_div(pair, "fields pair"), _target("duel", "Near", "Generate")],
        "gaps": [
            small_print("Puts new datasets at the emptiest spots within reach."),
            plain_div([count, plain_div(None, "where", id="where"), _submit("gaps", "Fill")], "fields"),
            plain_div(None, id="lasso-suite"),
        ],
        "series": [
            small_print(_SERIES),
            plain_div(varied, "fields two"),
            _target("series", "First at", "Generate"),
        ],
    }
    return [plain_div(fields, f"aim for-{aim}") for aim, fields in by_aim.items()]


def region_choice(*, has_lasso: bool) -> list[Component]:
    if has_lasso:
        clear = view_link("Clear lasso", "/", "button", lasso=None)
        return [explained("In the lasso", "Only the part that is within reach is filled."), clear]
    draw = html.Button("Draw a lasso", id="draw-lasso", className="button")
    return [explained("In the whole map", "Drag a lasso on the map to fill only a part."), draw]


def lasso_suite(names: Sequence[str]) -> Component | None:
    label = f"make a suite of the {counted(len(names), 'dataset')} in the lasso"
    return small_print(["Or ", view_link(label, "/suites", dataset=names), "."]) if names else None


def moving_notice(name: str) -> Component:
    words: list[str | Component] = [
        "Move ",
        html.B(name),
        " to… Click a spot, or type it. You get a look-alike there, with the settings below. ",
        "The shade shows how far it can go with its own rows and class shares. ",
    ]
    return notice([*words, view_link("Cancel", "/", move=None)], "info")


def _target(aim: str, label: str, verb: str) -> Component:
    blank: dict[str, Any] = {} if aim == "spot" else {"placeholder": "Anywhere"}
    fields = [text_field(f"{aim}-{axis}", f"{label} {axis}", **blank) for axis in ("z1", "z2")]
    return plain_div([*fields, _submit(aim, verb)], "fields")


def _submit(aim: str, verb: str) -> Component:
    return html.Button(verb, id=f"{aim}-submit", className="button primary")


def _choice(field_id: str, label: str, choices: Mapping[str, str], first: str) -> Component:
    return select(label, choices, id=field_id, value=first, **REMEMBERED)
