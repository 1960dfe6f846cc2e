"""The figures under the small maps: the footprints' table, and how well the selector does."""

from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import button
from isgen.layouts.parts import bar, explained, figures, icon, notice, number, plain_div, small_print
from isgen.services.spaces.footprint_table import FootprintMeasures, FootprintRow, footprint_table
from isgen.space.availability import marked
from isgen.space.footprints.footprint import LEAST_PURITY
from isgen.space.footprints.goodness import GoodRule
from isgen.space.selector import FEWEST_FAMILIES, SelectorScore
from isgen.space.study import KINDS, Study
from isgen.text import counted, result_text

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
            notice(f"The selector needs results on {FEWEST_FAMILIES} unrelated datasets.", "quiet"),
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
        "Oracle", "Always using the best algorithm for the dataset. No selector can do better."
    )
    errors = [(selector, score.error), (single, score.best_single_error), (oracle, score.oracle_error)]
    return figures([(label, result_text(error)) for label, error in errors], "tiles")
