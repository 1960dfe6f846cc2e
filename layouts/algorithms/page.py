"""The Algorithms page's frame and controls."""

from collections.abc import Collection, Iterable

from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.algorithms.scores import scores
from isgen.layouts.choices import Choices, evidence_controls, rule_controls, space_select
from isgen.layouts.controls import button, buttons, in_address, segments, view_link
from isgen.layouts.parts import plain_div, section, small_print
from isgen.space.study import KINDS, Kind


def algorithms_page() -> Component:
    sheet = plain_div([plain_div(None, "stack", id="footprint-maps"), scores()], "sheet")
    stores = [dcc.Store(id="footprints-drawn"), dcc.Store(id="picture")]
    aside = html.Aside(id="footprint-controls", disable_n_clicks=True)
    return html.Main([aside, sheet, *stores], className="workbench", disable_n_clicks=True)


def algorithm_choices(names: Iterable[str], shown: Collection[str], troubles: Iterable[str]) -> Component:
    chips = [
        button(
            name,
            "hide-algorithm" if name in shown else "show-algorithm",
            name,
            "small chip",
            aria_pressed=str(name in shown).lower(),
        )
        for name in names
    ]
    about = small_print("Workers make the runs that a newly chosen one lacks.")
    return section("On the map", buttons(*chips), about, *map(small_print, troubles))


def footprint_controls(choices: Choices, kind: Kind) -> list[Component]:
    kinds = segments(
        "Kind of footprint", {each: f"Where {each}" for each in KINDS}, **in_address("kind", kind)
    )
    more = small_print(["Add the paper's own table, or yours, under ", view_link("Spaces", "/spaces"), "."])
    return [
        section("Footprints", kinds, *rule_controls(choices)),
        section("Evidence", space_select(choices), *evidence_controls(choices), more),
    ]
