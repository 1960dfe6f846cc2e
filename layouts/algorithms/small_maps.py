"""A small map for each algorithm."""

import math
from base64 import b64encode
from collections.abc import Mapping, Sequence

from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import button, view_link
from isgen.layouts.parts import attributes, badge, empty_state, icon, plain_div, small_print
from isgen.plots import Theme
from isgen.plots.footprints import footprint_colour, small_maps
from isgen.plots.small_maps import Frame, SmallMap, key_svg, small_map_svg
from isgen.services.spaces.map_content import Outlined
from isgen.space.availability import MARK
from isgen.space.footprints.goodness import LEAST_WEAKNESS, SHARE_OF_BASELINE, WEAK_BEYOND, GoodRule
from isgen.space.study import Kind, Study
from isgen.text import counted

_EXPORTS = {"outlines": "Outlines", "svg": "SVG", "png": "PNG"}
MOST_MARKS = 1000
"""More would bury the footprint, and take the browser seconds to paint."""


def nothing_to_draw() -> Component:
    advice = "Footprints appear as runs finish."
    return empty_state("target", "No algorithm has been run on these datasets yet", advice)


def meaning(study: Study, rule: GoodRule, kind: Kind) -> str:
    noun = study.scale.noun
    one = f"{'an' if study.scale.is_error else 'a'} {noun}"
    if kind == "best":
        return f"Best: no other algorithm has a lower {noun}. A tie counts for all that tie."
    if rule.kind == "noise":
        return (
            f"Good: {one} within one standard error of the best algorithm's. "
            f"Weak: more than {WEAK_BEYOND:g} of those above it, and at least {LEAST_WEAKNESS:g}."
        )
    if rule.kind == "relative":
        return f"Good: {one} at most {rule.threshold:.0%} above the best algorithm's."
    low = f"Good: {one} of at most {rule.threshold:.3g}"
    if rule.kind == "threshold":
        return f"{low}."
    if study.baselines is None:
        return f"{low}. This table does not say what answering the majority class would score."
    return f"{low}, and {1 - SHARE_OF_BASELINE:.0%} below that of always answering the majority class."


def footprint_maps(
    study: Study, rule: GoodRule, kind: Kind, theme: Theme, notes: Sequence[str]
) -> list[Component]:
    frame, colour = Frame.around(study.z), footprint_colour(kind, theme)
    every = small_maps(study, rule, kind)
    maps = {
        shown.title: _small_map(shown, rule, kind, small_map_svg(_thinned(shown), frame, colour, theme))
        for shown in every
    }
    apart = {name: maps.pop(name) for name in study.apart}
    if len(study.names) > MOST_MARKS:
        sample = f"A map marks a sample of up to {MOST_MARKS:,} datasets. Footprints and exports use all."
        notes = [*notes, sample]
    heading = html.Div(
        [html.H2(f"Where each algorithm is {kind}"), html.P(meaning(study, rule, kind), className="muted")]
    )
    key = html.Img(
        src=data_url(key_svg(kind, colour, theme, with_weak=every[0].weak is not None)),
        alt=f"Dots are datasets where it is {kind}, crosses the others. The footprint is shaded.",
        className="map-key",
    )
    return [
        html.Div([heading, _exports()], className="sheet-head"),
        html.Div([key, small_print(" ".join(notes))], className="sheet-head"),
        html.Div(list(maps.values()), className="small-maps"),
        *_run_on_fewer(study, apart),
    ]


def _run_on_fewer(study: Study, maps: Mapping[str, Component]) -> list[Component]:
    if not maps:
        return []
    links = [
        view_link(
            f"Compare all on the {counted(count, 'dataset')} of {name}", "/algorithms", "button", on=name
        )
        for name in maps
        if (count := study.counts[name])
    ]
    return [
        html.H2("Run on fewer datasets"),
        html.P("Their footprints cannot be compared with those above.", className="muted"),
        html.Div(list(maps.values()), className="small-maps"),
        plain_div(links, "buttons"),
    ]


def _thinned(shown: SmallMap) -> SmallMap:
    """With hits and misses in the same proportion."""
    marks = {name: z for name in ("hits", "misses", "weak") if (z := getattr(shown, name)) is not None}
    step = math.ceil(sum(map(len, marks.values())) / MOST_MARKS) or 1
    return shown._replace(**{name: z[step - 1 :: step] for name, z in marks.items()})


def _small_map(shown: SmallMap, rule: GoodRule, kind: Kind, svg: str) -> Component:
    about = {"title": f"Show the footprint of {shown.title} on the map"}
    footprint = Outlined(shown.title, kind).spelt
    title = view_link(shown.title, "/", about=about, footprint=footprint, rule=rule.kind, tab="layers")
    count = len(shown.hits) + len(shown.misses) + (0 if shown.weak is None else len(shown.weak))
    summary = f"{shown.title} is {kind} on {len(shown.hits)} of {count} datasets"
    return html.Figure(
        [
            html.Figcaption([title, html.Span(shown.caption)]),
            html.Img(src=data_url(svg), alt=summary),
            None if shown.can_run else badge(MARK.capitalize(), "warn"),
        ],
        className="small-map",
    )


def _exports() -> Component:
    each = [button([icon("download"), label], "export-footprints", key) for key, label in _EXPORTS.items()]
    return plain_div(each, "buttons", role="group", **attributes(aria_label="Export the footprints"))


def data_url(svg: str) -> str:
    return "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
