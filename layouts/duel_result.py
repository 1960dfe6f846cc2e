"""What came of telling two algorithms apart."""

from dash import html
from dash.development.base_component import Component

from isgen.generator import DuelReport
from isgen.layouts.figure_row import figures
from isgen.layouts.parts import explained, number, small_print
from isgen.text import counted

_GAP = "The second weighted error less the first, with its standard error."


def duel_result(duel: DuelReport) -> list[Component]:
    numbers = [
        (f"{number(duel.gap)} ± {number(duel.standard_error)}", explained("gap", _GAP)),
        (number(duel.favoured_error), html.Span(f"{duel.favour} error")),
        (number(duel.rival_error), html.Span(f"{duel.over} error")),
    ]
    basis = f"On {counted(duel.samples, 'fresh sample')} of the model, with new folds."
    return [figures(numbers), small_print(basis)]
