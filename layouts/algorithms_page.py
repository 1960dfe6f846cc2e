"""The Algorithms page: every algorithm's footprint, side by side."""

import json
from base64 import b64encode
from collections.abc import Sequence
from urllib.parse import urlencode

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.algorithm_scores import scores
from isgen.layouts.choices import control
from isgen.layouts.parts import (
    action,
    attributes,
    empty_state,
    file_link,
    icon,
    page_link,
    section,
    small_print,
)
from isgen.plots import Theme
from isgen.plots.footprints import footprint_colour, small_maps
from isgen.plots.small_maps import Frame, SmallMap, key_svg, small_map_svg
from isgen.space.footprints.goodness import SHARE_OF_BASELINE, GoodRule
from isgen.space.study import KINDS, Kind, Study

PAGE = "algorithms"


def algorithms_page() -> Component:
    sheet = [
        html.P(id="export-refusal", className="notice bad", role="alert"),
        html.Div(id="footprint-maps", className="stack"),
        scores(),
    ]
    names = ("footprints-wanted", "footprints-drawn", "maps-to-paint", "rows-to-paint", "selector-shown")
    stores = [dcc.Store(id=name) for name in names]
    return html.Main([_controls(), html.Div(sheet, className="sheet"), *stores], className="workbench")


def _controls() -> Component:
    kind = dmc.SegmentedControl(
        id="small-map-kind",
        data=[{"value": kind, "label": f"Where {kind}"} for kind in KINDS],
        value=KINDS[0],
        size="xs",
        persistence=True,
        persistence_type="session",
        **attributes(aria_label="Kind of footprint"),
    )
    ours_only = html.Div([control("metric", PAGE), control("generated", PAGE)], className="stack ours-only")
    more = small_print(["Add the paper's own table, or yours, under ", page_link("Spaces", "/spaces"), "."])
    return html.Aside(
        [
            section("Footprints", kind, *(control(name, PAGE) for name in ("rule", "threshold", "share"))),
            section("Evidence", control("space", PAGE), control("population", PAGE), ours_only, more),
        ]
    )


def nothing_to_draw() -> Component:
    advice = html.Span(
        ["Footprints appear as runs finish. Start them with ", html.Code("isgen evaluate"), "."]
    )
    return empty_state("target", "No algorithm has been run on these datasets yet", advice)


def meaning(study: Study, rule: GoodRule, kind: Kind) -> str:
    if kind == "best":
        return "Best: no other algorithm has a lower error. A tie counts for all that tie."
    if rule.kind == "relative":
        return f"Good: an error at most {rule.threshold:.0%} above the best algorithm's."
    low = f"Good: an error of at most {rule.threshold:.2f}"
    if rule.kind == "threshold":
        return f"{low}."
    if study.baselines is None:
        return f"{low}. This table does not say what answering the majority class would score."
    return f"{low}, and {1 - SHARE_OF_BASELINE:.0%} below that of always answering the majority class."


def footprint_maps(
    study: Study, rule: GoodRule, kind: Kind, theme: Theme, *, notes: Sequence[str], choices: object
) -> list[Component]:
    frame, colour = Frame.around(study.z), footprint_colour(kind, theme)
    maps = [
        _small_map(shown, kind, small_map_svg(shown, frame, colour, theme))
        for shown in small_maps(study, rule, kind)
    ]
    heading = html.Div(
        [html.H2(f"Where each algorithm is {kind}"), html.P(meaning(study, rule, kind), className="muted")]
    )
    key = html.Img(
        src=_data_url(key_svg(kind, colour, theme)),
        alt=f"Dots are datasets where it is {kind}, crosses the others. The footprint is shaded.",
        className="map-key",
    )
    return [
        html.Div([heading, _exports(kind, choices)], className="sheet-head"),
        html.Div(maps, className="small-maps"),
        html.Div([small_print(" ".join(notes)), key], className="sheet-head"),
    ]


def _small_map(shown: SmallMap, kind: Kind, svg: str) -> Component:
    title = page_link(
        shown.title,
        "/",
        title=f"Show the footprint of {shown.title} on the map",
        data_action="openFootprint",
        data_algorithm=shown.title,
        data_kind=kind,
    )
    summary = (
        f"{shown.title} is {kind} on {len(shown.hits)} of {len(shown.hits) + len(shown.misses)} datasets"
    )
    return html.Figure(
        [html.Figcaption([title, html.Span(shown.caption)]), html.Img(src=_data_url(svg), alt=summary)],
        className="small-map",
    )


def _exports(kind: Kind, choices: object) -> Component:
    query = urlencode({"choices": json.dumps(choices)})
    svg = f"/_page/footprints-{kind}.svg?{query}"
    png = html.Span([icon("download"), "PNG"], className="labelled")
    buttons = [
        file_link("CSV", f"/_page/footprints.csv?{query}"),
        file_link("SVG", svg),
        action(png, "savePng", data_svg=svg, data_name=f"footprints-{kind}.png"),
    ]
    return html.Div(
        buttons, className="buttons", role="group", **attributes(aria_label="Export the footprints")
    )


def _data_url(svg: str) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
