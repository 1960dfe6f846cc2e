"""The selector's advice, never without the evidence of how good it is."""

from dash import html
from dash.development.base_component import Component

from isgen.layouts.parts import explained, figures, notice, table
from isgen.space.availability import marked
from isgen.space.selector import Prediction, Recommendation, SelectorScore
from isgen.text import counted, result_text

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
        (score.oracle_error, "oracle", "The mean error of choosing the best algorithm for every dataset."),
    ]
    return figures([(explained(label, meaning), result_text(mean)) for mean, label, meaning in means])
