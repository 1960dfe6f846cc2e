"""A search's progress against its evaluations. It is CSS, as a graph per card would be slow."""

import math
from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from isgen.generator.request import REACHED_MSE
from isgen.generator.result import Progress
from isgen.layouts.parts import attributes


def error_curve(history: Sequence[Progress]) -> Component:
    """On a log scale."""
    steps = [(s.evaluations, math.log10(max(s.mse, REACHED_MSE / 2))) for s in history if s.mse is not None]
    goal = math.log10(REACHED_MSE)
    top = max([goal + 1, *(error for _, error in steps)]) + 0.1
    meaning = "The error of the best dataset so far, on a log scale"
    return _curve(steps, (goal - 0.4 * (top - goal), top), (goal, f"goal: MSE {REACHED_MSE}"), meaning)


def gap_curve(history: Sequence[Progress]) -> Component:
    steps = [(step.evaluations, step.gap) for step in history if step.gap is not None]
    gaps = [gap for _, gap in steps]
    top = max([0.2, *gaps]) * 1.1
    meaning = "The gap between the two errors on the best dataset so far"
    return _curve(steps, (min([-0.4 * top, *gaps]), top), (0.0, "no gap"), meaning)


def _curve(
    steps: Sequence[tuple[int, float]], span: tuple[float, float], level: tuple[float, str], meaning: str
) -> Component:
    """``span`` is the value at the bottom and at the top, and ``level`` a labelled line across."""
    bottom, top = span

    def depth(value: float) -> str:
        return f"{100 * (top - value) / (top - bottom):.1f}%"

    lefts = [f"{90 * evaluations / max(steps[-1][0], 1):.1f}%" for evaluations, _ in steps]
    edges = ["0%", *lefts[1:], "100%"]
    corners = [(x, depth(value)) for index, (_, value) in enumerate(steps) for x in edges[index : index + 2]]
    upper = [f"{x} {y}" for x, y in corners]
    lower = [f"calc({x} - 2px) calc({y} + 2px)" for x, y in reversed(corners)]
    return html.Div(
        [
            _cut_out("area", [*upper, "100% 100%", "0% 100%"]),
            _cut_out("line", [*upper, *lower] or ["0% 0%"]),
            html.Span(level[1], className="goal", style={"top": depth(level[0])}),
        ],
        className="curve",
        role="img",
        **attributes(aria_label=meaning),
    )


def _cut_out(style: str, corners: list[str]) -> Component:
    return html.Div(className=style, style={"clipPath": f"polygon({', '.join(corners)})"})
