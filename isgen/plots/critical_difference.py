"""The diagram of mean ranks, with bars that join the algorithms that no verdict parts, as a Plotly figure."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from isgen.plots.style import Figure, Theme, Trace, base_layout, blue, plain, shortened

_ROW_PIXELS, _BAR_PIXELS, _LETTER_PIXELS = 20, 8, 7
_NAME_LENGTH = 16
_REACH = 0.03
"""How far a stem reaches beyond the axis, as a share of it."""


def critical_difference_figure(
    mean_ranks: Mapping[str, float], groups: Sequence[Sequence[str]], own: str, theme: Theme
) -> Figure:
    """A group is a bar with a dot for each member. The vertical axis counts pixels from the top."""
    names = sorted(mean_ranks, key=mean_ranks.__getitem__)
    ranks, count = [mean_ranks[name] for name in names], len(names)
    half = math.ceil(count / 2)
    low = math.floor(ranks[0])
    span = max(math.ceil(ranks[-1]) - low, 1)
    top, ends = 18 + _BAR_PIXELS * len(groups), (low - _REACH * span, low + span + _REACH * span)
    labels = [
        f"{name} ({rank:.2f})" for name, rank in zip(shortened(names, _NAME_LENGTH), ranks, strict=True)
    ]
    traces, annotations = [], []
    for index, (name, rank, label) in enumerate(zip(names, ranks, labels, strict=True)):
        is_right = index >= half
        y = top + _ROW_PIXELS * (count - 1 - index if is_right else index)
        colour = blue(theme) if name == own else theme.muted
        traces.append(_line([rank, rank, ends[is_right]], [0, y, y], colour, 1.6 if name == own else 1))
        annotations.append(
            {"text": f"<b>{plain(label)}</b>" if name == own else plain(label), "showarrow": False}
            | {"x": int(is_right), "xref": "paper", "xanchor": "left" if is_right else "right", "y": y}
            | {"font": {"color": colour if name == own else theme.text}}
        )
    for row, members in enumerate(groups, 1):
        bar = _line(
            [mean_ranks[name] for name in members], [_BAR_PIXELS * row] * len(members), theme.text, 1.5
        )
        traces.append(bar | {"mode": "lines+markers", "marker": {"size": 5, "color": theme.text}})
    depth = top + _ROW_PIXELS * (half - 0.5)
    left, right = (6 + _LETTER_PIXELS * max(map(len, side)) for side in (labels[:half], labels[half:]))
    layout: dict[str, Any] = {
        "xaxis": {
            "title": {"text": "Mean rank", "standoff": 4},
            "range": list(ends),
            "side": "top",
            "tick0": low,
            "dtick": math.ceil(span / 7),
            "ticks": "outside",
        }
        | {"showline": True, "linecolor": theme.text, "showgrid": False, "fixedrange": True},
        "yaxis": {"range": [depth, 0], "visible": False, "fixedrange": True},
        "annotations": annotations,
        "margin": {"l": left, "r": right, "t": 50, "b": 4},
        "height": round(depth) + 54,
        "showlegend": False,
    }
    return {"data": traces, "layout": base_layout(theme) | layout}


def _line(x: Sequence[float], y: Sequence[float], colour: str, width: float) -> Trace:
    line = {"color": colour, "width": width}
    return {"type": "scatter", "mode": "lines", "x": list(x), "y": list(y), "line": line, "hoverinfo": "skip"}
