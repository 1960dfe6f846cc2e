"""The Algorithms page: small maps, the table of footprints, and a classifier's weaknesses."""

import math
from base64 import b64encode
from collections.abc import Collection, Iterable, Mapping, Sequence

from dash import dcc, html
from dash.development.base_component import Component

from isgen._support.text import counted, result_text
from isgen.layouts.choices import Choices, evidence_controls, rule_controls, space_select
from isgen.layouts.controls import (
    button,
    buttons,
    cancel_button,
    close_button,
    dataset_link,
    in_address,
    same,
    segments,
    select,
    view_link,
)
from isgen.layouts.map.duel_result import duel_result
from isgen.layouts.parts import (
    attributes,
    badge,
    bar,
    empty_state,
    explained,
    figures,
    icon,
    notice,
    number,
    plain_div,
    section,
    small_print,
)
from isgen.plots import Theme
from isgen.plots.layers import footprint_colour, small_maps
from isgen.plots.small_maps import Frame, SmallMap, key_svg, small_map_svg
from isgen.services.experiments.sweeps import Sweep
from isgen.services.generation.weaknesses import Found, WeaknessJob
from isgen.services.spaces.footprint_table import FootprintMeasures, FootprintRow, footprint_table
from isgen.services.spaces.map_content import Outlined
from isgen.space.availability import MARK, marked
from isgen.space.footprints import LEAST_PURITY, LEAST_WEAKNESS, SHARE_OF_BASELINE, WEAK_BEYOND, GoodRule
from isgen.space.selector import FEWEST_SOURCES, SelectorScore
from isgen.space.study import KINDS, Kind, Study

_NONE = "–"
_RUNS = {
    "Datasets": "Those that it has run on, from which its footprints are drawn.",
    "Mean": "Of the metric, on the same datasets for all that have run on them. The note below says which.",
    "Failed": "Runs that failed or timed out. They count as neither good nor best.",
}
_MEASURES = {
    "Area": "The share of the space that the footprint covers. The space is the outline of all datasets.",
    "Density": "How crowded with datasets the footprint is. The whole space has 1; more means more evidence.",
    "Purity": "The share of the datasets inside on which the algorithm really is {kind}.",
    "CV purity": "Cross-validated purity: the same share among datasets that had no part in drawing the "
    "footprint. Expect this on a new dataset.",
}


def scores() -> Component:
    note = (
        f"A dash means that no region of useful size is at least {LEAST_PURITY:.0%} pure. "
        "In density and purity, variants of one source dataset count once between them."
    )
    table = html.Table([_head(), html.Tbody(id="footprint-rows")], className="table scores footprints")
    export = button(
        [icon("download"), "CSV"], "export-footprints", "table", aria_label="Save this table as CSV"
    )
    parts = [
        plain_div([html.H2("Footprints in figures", id="footprint-scores-title"), export], "sheet-head"),
        plain_div(table, "scroller"),
        small_print(note),
        plain_div(None, "stack", id="selector-summary"),
    ]
    return plain_div(parts, "stack", id="footprint-scores")


def footprint_rows(study: Study, rule: GoodRule) -> list[Component]:
    return [
        html.Tr(
            [
                html.Th(marked(row.algorithm, study.unavailable), scope="row"),
                html.Td(f"{row.datasets:,}"),
                _mean(row, len(study.common.rows)),
                html.Td(f"{row.failed_runs:,}", className="" if row.failed_runs else "muted"),
                *_measures(row, study),
            ]
        )
        for row in footprint_table(study, rule)
    ]


def _measures(row: FootprintRow, study: Study) -> list[Component]:
    if row.algorithm not in study.apart:
        return [cell for each in row.measures for cell in _cells(each)]
    why = "Run on too few datasets to stand beside the others."
    return [html.Td(why, colSpan=len(KINDS) * len(_MEASURES), className="muted first")]


def _mean(row: FootprintRow, usual_count: int) -> Component:
    if row.mean_error is None:
        return html.Td(_NONE)
    if row.datasets_in_mean == usual_count:
        return html.Td(result_text(row.mean_error))
    fewer = html.Div(f"on {row.datasets_in_mean:,} of {usual_count:,}", className="small-print")
    return html.Td([result_text(row.mean_error), fewer])


def _head() -> Component:
    groups = [
        html.Th(f"Where {kind}", colSpan=len(_MEASURES), scope="colgroup", className="first")
        for kind in KINDS
    ]
    runs = [html.Th(explained(*term), scope="col") for term in _RUNS.items()]
    measures = [
        html.Th(explained(name, text.format(kind=kind)), scope="col", className="" if index else "first")
        for kind in KINDS
        for index, (name, text) in enumerate(_MEASURES.items())
    ]
    spacer = html.Th(colSpan=1 + len(_RUNS))
    return html.Thead(
        [html.Tr([spacer, *groups]), html.Tr([html.Th("Algorithm", scope="col"), *runs, *measures])]
    )


def _cells(measures: FootprintMeasures) -> list[Component]:
    area, *others = measures
    first = (
        html.Td([bar(area), number(area, 2)], className="first")
        if area
        else html.Td(_NONE, className="muted first")
    )
    return [
        first,
        *(html.Td(_NONE, className="muted") if each is None else html.Td(number(each, 2)) for each in others),
    ]


def selector_summary(study: Study, metric: str) -> list[Component]:
    heading = [small_print(study.common.basis), html.H2("Choosing an algorithm for each dataset")]
    if (selector := study.selector) is None:
        return [
            *heading,
            notice(f"The selector needs results on {FEWEST_SOURCES} unrelated datasets.", "quiet"),
        ]
    score, by_point = selector.feature_score, selector.point_score
    method = (
        f"{score.progress} These are means of the {metric} on {counted(score.datasets, 'dataset')}. "
        "From the position on the map alone, as for an empty spot, the selector's is "
        f"{result_text(by_point.error)}. {by_point.verdict}"
    )
    if score.failures:
        method += f" {counted(score.failures, 'recommended run')} failed, at the cost of the worst error."
    verdict = notice(score.verdict, "info" if score.beats_best_single else "warn")
    return [*heading, _errors(score), verdict, small_print(method)]


def _errors(score: SelectorScore) -> Component:
    selector = explained(
        "Selector, cross-validated",
        "Recommends from a dataset's features. Scored on datasets that it had not seen, nor any variant of.",
    )
    single = explained(
        f"Best single: {score.best_single_label}", "Always using the algorithm with the lowest mean error."
    )
    oracle = explained(
        "Best in hindsight", "Always using the best algorithm for the dataset. No selector can do better."
    )
    errors = [(selector, score.error), (single, score.best_single_error), (oracle, score.oracle_error)]
    return figures([(label, result_text(error)) for label, error in errors], "tiles")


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


def search_buttons(name: str) -> list[Component]:
    about = "Searches for tables on which it loses or wins, each for another cause. That takes a few minutes."
    presses = (
        button("Find its weaknesses", "find-weaknesses", name),
        button("Find its strengths", "find-strengths", name),
    )
    return [buttons(*presses), small_print(about)]


def search_row(search: WeaknessJob) -> Component:
    job, request = search.job, search.request
    title = f"The {'weaknesses' if request.finding == 'weakness' else 'strengths'} of {request.name}"
    about = html.Div([html.B(title), small_print(search.words)], className="about")
    if not job.active:
        return plain_div([about, close_button("Dismiss", "dismiss", job.id)], "waiting-row")
    progress = html.Span([bar(search.share), f"{search.share:.0%}"], className="count")
    return plain_div([about, progress, cancel_button(job.id)], "waiting-row")


def findings(name: str, found: Sequence[Found]) -> list[Component]:
    parts: list[Component] = []
    for finding, title in (("weakness", f"Where {name} loses"), ("strength", f"Where {name} wins")):
        if own := [each for each in found if each.duel.finding == finding]:
            suite = view_link(
                "Make a suite of these", "/suites", "button", dataset=[each.record.name for each in own]
            )
            parts += [
                plain_div([html.H2(title), suite], "sheet-head"),
                plain_div(list(map(_card, own)), "findings"),
            ]
    return parts


def _card(found: Found) -> Component:
    head = [html.H3(found.title), dataset_link(found.record.name, found.record.id)]
    evidence = notice(found.real.words, "warn" if found.real.confirms else "quiet")
    remarks = [small_print(note) for note in found.record.notes]
    return plain_div([*head, *duel_result(found.duel), evidence, *remarks], "finding")


def algorithms_page() -> Component:
    runs = plain_div(None, "stack", id="map-runs", role="status")
    weaknesses = (
        plain_div(None, "stack", id="weakness-searches", role="status"),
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
