"""What came of telling algorithms apart, and why."""

from dash import html
from dash.development.base_component import Component

from isgen._support.text import counted
from isgen.generator import DuelReport
from isgen.layouts.parts import explained, figures, number, small_print

_GAP = "The second error less the first, with its standard error."
_BARS = (
    "The gap on fresh samples with each ingredient of the model turned off in turn. A short bar is a cause."
)


def duel_result(duel: DuelReport) -> list[Component]:
    numbers = [
        (explained("gap", _GAP), f"{number(duel.gap)} ± {number(duel.standard_error)}"),
        (html.Span(f"{duel.favour} error"), number(duel.favoured_error)),
        (html.Span(f"{duel.over} error"), number(duel.rival_error)),
    ]
    errors = duel.metric.replace("_", " ").capitalize()
    basis = f"{errors}s on {counted(duel.samples, 'fresh sample')} of the model."
    if duel.others:
        basis += (
            f" Beside them: {', '.join(f'{name} {number(error)}' for name, error in duel.others.items())}."
        )
    why = [html.P(duel.explanation), _bars(duel)] if duel.without else []
    return [figures(numbers), small_print(basis), *why]


def _bars(duel: DuelReport) -> Component:
    longest = max(gap for _, gap in duel.bars)
    rows = [
        html.Tr(
            [
                html.Th(title, scope="row"),
                html.Td(html.Div(className="bar", style={"width": f"{max(gap, 0) / longest:.1%}"})),
                html.Td(number(gap, 2)),
            ],
            className="" if place else "baseline",
        )
        for place, (title, gap) in enumerate(duel.bars)
    ]
    caption = html.Caption(explained("The gap without each ingredient", _BARS))
    return html.Table([caption, html.Tbody(rows)], className="ranking ablation")
