"""The Algorithms page's frame and controls."""

from collections.abc import Collection, Iterable, Mapping

from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.algorithms.scores import scores
from isgen.layouts.algorithms.weaknesses import search_buttons
from isgen.layouts.choices import Choices, evidence_controls, rule_controls, space_select
from isgen.layouts.controls import button, buttons, in_address, same, segments, select, view_link
from isgen.layouts.parts import badge, bar, icon, plain_div, section, small_print
from isgen.services.experiments.sweeps import Sweep
from isgen.space.availability import marked
from isgen.space.study import KINDS, Kind


def algorithms_page() -> Component:
    runs = plain_div(None, "stack", id="map-runs", role="status")
    weaknesses = (
        plain_div(None, "stack", id="inquiries", role="status"),
        plain_div(None, "stack", id="weaknesses"),
    )
    sheet = plain_div([runs, *weaknesses, plain_div(None, "stack", id="footprint-maps"), scores()], "sheet")
    stores = [dcc.Store(id="footprints-drawn"), dcc.Store(id="picture")]
    aside = html.Aside(id="footprint-controls", disable_n_clicks=True)
    return html.Main([aside, sheet, *stores], className="workbench", disable_n_clicks=True)


def algorithm_choices(
    names: Iterable[str], shown: Collection[str], unavailable: Mapping[str, str]
) -> Component:
    chips = [
        button(
            marked(name, unavailable),
            "hide-algorithm" if name in shown else "show-algorithm",
            name,
            "small chip",
            aria_pressed=str(name in shown).lower(),
            title=unavailable.get(name),
        )
        for name in names
    ]
    about = small_print("Workers make the runs that a newly chosen one lacks, until you take it off.")
    troubles = [small_print(why) for name, why in unavailable.items() if name in shown]
    return section("On the map", buttons(*chips), about, *troubles)


def map_runs(name: str, sweep: Sweep) -> Component:
    """The progress of the runs that putting an algorithm on the map began."""
    count = f"{sweep.done:,} of {sweep.total:,} datasets"
    parts = [
        html.Div(
            [html.B(f"The missing runs of {name}"), small_print(sweep.waits_for or "")], className="about"
        ),
        html.Span([bar(sweep.done / sweep.total), count], className="count"),
        badge(sweep.state.capitalize(), "busy"),
        button("Take it off the map", "hide-algorithm-runs", name, "small"),
    ]
    return plain_div(parts, "waiting-row")


def footprint_controls(choices: Choices, kind: Kind) -> list[Component]:
    kinds = segments(
        "Kind of footprint", {each: f"Where {each}" for each in KINDS}, **in_address("kind", kind)
    )
    more = small_print(["Add the paper's own table, or yours, under ", view_link("Spaces", "/spaces"), "."])
    return [
        section("Footprints", kinds, *rule_controls(choices)),
        section("Evidence", space_select(choices), *evidence_controls(choices), more),
    ]


def restriction(algorithm: str) -> Component:
    back = view_link("Count all datasets again", "/algorithms", on=None)
    return html.P([f"Only the datasets that {algorithm} has run on count here. ", back, "."])


def report_controls(names: Iterable[str], chosen: str) -> Component:
    about = small_print(
        "One HTML page that compares it with the map's algorithms and tuned ones, by the evidence above."
    )
    download = button([icon("download"), "Download the report"], "download-report", chosen)
    picker = select("Algorithm", same(names), **in_address("report", chosen))
    return section("One algorithm", picker, *search_buttons(chosen), download, about)
