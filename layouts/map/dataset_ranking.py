"""The algorithms' errors on a dataset, measured and predicted."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from dash import html
from dash.development.base_component import Component

from isgen._support.text import counted, result_text
from isgen.evaluation.metrics import Metric
from isgen.layouts.controls import button
from isgen.layouts.parts import badge, explained, figures, notice, section, small_print, table
from isgen.plots import MapPoint
from isgen.plots.by_performance import METRIC_WORDS
from isgen.space.availability import marked
from isgen.space.selector import Prediction, Recommendation, SelectorScore
from isgen.store.experiments.records import AlgorithmResult, DatasetResults

_ENDINGS = {"failed": "Failed", "timeout": "Timed out", "crashed": "Crashed"}
_MAJORITY = (
    "The error of always answering the largest class. An algorithm below this line has learnt nothing."
)
_BAYES = "The error of a classifier that knows the model. In the long run no algorithm does better."
_LUCK = "An error below the Bayes error is luck: this table is an easy sample of its model."


def results_section(found: DatasetResults, metric: Metric, good: Collection[str]) -> Component:
    errors, good = errors_by_name(found, metric), [marked(name, found.unavailable) for name in good]
    failures = [
        replace(each, algorithm=marked(each.algorithm, found.unavailable))
        for each in found.results
        if each.status in _ENDINGS
    ]
    external = [each.algorithm for each in found.results if each.reported is not None]
    missing = [each.algorithm for each in found.results if each.status == "missing"]
    spreads = {marked(each.algorithm, found.unavailable): each.spread(metric) for each in found.results}
    return section(
        f"Algorithms by {METRIC_WORDS[metric]}",
        _ranking(errors, good, found.baselines[metric], spreads) if errors else None,
        small_print("± is the standard deviation over the test folds.") if any(spreads.values()) else None,
        small_print(f"External, run elsewhere and imported: {', '.join(external)}.") if external else None,
        *map(_failure, failures),
        _waiting(found, missing) if missing else None,
        notice(" ".join(found.notes), "quiet") if found.notes and (errors or found.unavailable) else None,
    )


def bayes_ranking(found: DatasetResults, bayes_error: float) -> Component:
    """The plain errors, each with its excess over the least that is possible."""
    errors = errors_by_name(found, "error")
    longest = max([bayes_error, *errors.values()]) or 1.0
    rows = [
        _row(name, error, longest, "", f"{error - bayes_error:+z.3f}".replace("-", "−"))
        for name, error in sorted(errors.items(), key=lambda entry: entry[1])
    ]
    floor = _row(explained("Bayes error", _BAYES), bayes_error, longest, "baseline")
    lucky = any(bayes_error - error >= 0.0005 for error in errors.values())
    return section(
        "Plain error above the best possible",
        html.Table(html.Tbody([floor, *rows]), className="ranking excess"),
        small_print(_LUCK) if lucky else None,
    )


def errors_by_name(found: DatasetResults, metric: Metric) -> dict[str, float]:
    """By the name that is shown."""
    return {
        marked(each.algorithm, found.unavailable): error
        for each in found.results
        if (error := each.error(metric)) is not None
    }


def row_results_section(point: MapPoint, result: str) -> Component:
    """An imported row has no class counts, and so no baseline. ``result`` names what its table holds."""
    known = point.performance
    if known is None:
        return section("Algorithms", html.P("Only the weighted error was published.", className="muted"))
    failures = [AlgorithmResult(algorithm=name, status="failed") for name in sorted(known.failed)]
    title = "Algorithms by published error" if point.origin == "published" else f"Algorithms by {result}"
    return section(
        title, _ranking(known.errors, known.good) if known.errors else None, *map(_failure, failures)
    )


def _ranking(
    errors: Mapping[str, float],
    good: Collection[str],
    baseline: float | None = None,
    spreads: Mapping[str, float | None] | None = None,
) -> Component:
    """Bars, best first. The baseline takes its place among them, ahead of those that only equal it."""
    longest = max(*errors.values(), baseline or 0.0) or 1.0
    ranked = sorted(errors.items(), key=lambda entry: entry[1])
    rows = [
        _row(
            name,
            error,
            longest,
            "is-good" * (name in good),
            "good" * (name in good),
            (spreads or {}).get(name),
        )
        for name, error in ranked
    ]
    if baseline is not None:
        ahead = sum(error < baseline for _, error in ranked)
        rows.insert(ahead, _row(explained("Majority class", _MAJORITY), baseline, longest, "baseline"))
    return html.Table(html.Tbody(rows), className="ranking")


def _row(
    name: str | Component,
    error: float,
    longest: float,
    style: str,
    mark: str | None = None,
    spread: float | None = None,
) -> Component:
    bar = html.Div(className="bar", style={"width": f"{100 * max(error, 0) / longest:.1f}%"})
    figure: list[str | Component] = [result_text(error)]
    if spread is not None:
        figure.append(html.Small(f"\xa0±\xa0{spread:.2f}", className="muted"))
    cells = [html.Th(name, scope="row"), html.Td(bar), html.Td(figure), html.Td(mark)]
    return html.Tr(cells, className=style)


def _failure(result: AlgorithmResult) -> Component:
    head = [html.B(result.algorithm), badge(_ENDINGS[result.status], "bad")]
    return html.Div([*head, html.P(result.reason or "", className="muted")], className="failed-run")


def _waiting(found: DatasetResults, missing: list[str]) -> Component:
    which = "No results yet." if len(missing) == len(found.results) else f"Not yet run: {', '.join(missing)}."
    control = (
        badge("Evaluating", "busy")
        if found.pending
        else button("Evaluate", "evaluate", found.dataset_id, "small")
    )
    return html.Div([html.P(which, className="muted"), control], className="heading waiting")


_INTERVAL = "On datasets that the selector had not seen, nine in ten errors lay in such an interval."
_RUNNERS_UP = 2


def prediction_text(prediction: Prediction) -> str:
    return (
        f"{result_text(prediction.error)} ({result_text(prediction.low)} to {result_text(prediction.high)})"
    )


def advice(found: Recommendation | None, metric: str, basis: str) -> Component:
    """``metric`` names the error in words, and ``basis`` says what the recommendation was made from."""
    if found is None:
        return html.P("Too few datasets have results to recommend an algorithm.", className="muted")
    first, *others = found.predictions
    headline: list[str | Component] = [
        html.B(found.label),
        f", predicted {metric} ",
        explained(prediction_text(first), _INTERVAL),
    ]
    then = ", ".join(
        f"{marked(other.algorithm, found.unavailable)} {result_text(other.error)}"
        for other in others[:_RUNNERS_UP]
    )
    score = found.score
    return html.Div(
        [
            html.Div(headline),
            notice(found.advice, "warn" if found.beats_majority is False else "quiet")
            if found.rows
            else None,
            html.P(f"Then {then}. {basis}" if then else basis, className="small-print"),
            notice(" ".join(found.notes), "warn") if first.algorithm in found.unavailable else None,
            _all_predictions(found),
            _against_baselines(score),
            notice(f"{score.verdict} {score.progress}", "quiet" if score.beats_best_single else "warn"),
        ],
        className="advice",
    )


def _all_predictions(found: Recommendation) -> Component:
    rows: list[list[str | Component]] = [
        [marked(each.algorithm, found.unavailable), *map(result_text, each[1:])] for each in found.predictions
    ]
    listing = table(["Algorithm", "Error", explained("From", _INTERVAL), "To"], rows, "numbers")
    return html.Details([html.Summary("All predictions"), listing])


def _against_baselines(score: SelectorScore) -> Component:
    tested = f"on {counted(score.datasets, 'dataset')}, each held out with its relatives"
    means = [
        (score.error, "selector, cross-validated", f"The mean error of its recommendations {tested}."),
        (
            score.best_single_error,
            f"always {score.best_single_label}",
            "The best single algorithm's mean error.",
        ),
        (score.oracle_error, "hindsight", "The mean error of choosing the best algorithm for every dataset."),
    ]
    return figures([(explained(label, meaning), result_text(mean)) for mean, label, meaning in means])
