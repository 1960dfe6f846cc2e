"""What came of telling two algorithms apart."""

from dash import html
from dash.development.base_component import Component

from isgen.generator import DuelReport
from isgen.layouts.parts import explained, figures, number, small_print
from isgen.text import counted

_GAP = "The second error less the first, with its standard error."


def duel_result(duel: DuelReport) -> list[Component]:
    numbers = [
        (explained("gap", _GAP), f"{number(duel.gap)} ± {number(duel.standard_error)}"),
        (html.Span(f"{duel.favour} error"), number(duel.favoured_error)),
        (html.Span(f"{duel.over} error"), number(duel.rival_error)),
    ]
    errors = duel.metric.replace("_", " ").capitalize()
    basis = f"{errors}s on {counted(duel.samples, 'fresh sample')} of the model, with new folds."
    return [figures(numbers), small_print(basis)]
