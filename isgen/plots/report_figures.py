"""The report's critical-difference diagram and scatter plots, as SVG that needs no script."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from isgen._support.arrays import Floats
from isgen.plots import svg
from isgen.plots.style import LIGHT, Figure, Theme, Trace, base_layout, blue, plain, shortened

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


OWN_COLOUR = "#0072b2"
_WIDTH, _LABEL, _AXIS, _ROW = 900, 230, 26, 22
_INK = f'fill="none" stroke="{LIGHT.text}"'


def critical_difference_svg(
    mean_ranks: Mapping[str, float], groups: Sequence[Sequence[str]], own: str
) -> str:
    names = sorted(mean_ranks, key=mean_ranks.__getitem__)
    ranks, count = [mean_ranks[name] for name in names], len(names)

    low = math.floor(ranks[0])
    high = max(math.ceil(ranks[-1]), low + 1)

    def x(rank: float) -> float:
        return round(_LABEL + (rank - low) / (high - low) * (_WIDTH - 2 * _LABEL), 1)

    ticks = "".join(f"M{x(rank)} {_AXIS}v-5" for rank in range(low, high + 1))
    parts = [
        f'<path d="M{x(low)} {_AXIS}H{x(high)}{ticks}" {_INK}/>',
        *(
            svg.text(x(rank), _AXIS - 10, str(rank), 'text-anchor="middle" font-size="12"')
            for rank in range(low, high + 1)
        ),
    ]
    top, half = _AXIS + 28 + 9 * len(groups), math.ceil(count / 2)
    for index, (name, rank) in enumerate(zip(names, ranks, strict=True)):
        left = index < half
        y, end = (
            top + _ROW * (index if left else count - 1 - index),
            _LABEL - 14 if left else _WIDTH - _LABEL + 14,
        )
        colour, weight = (OWN_COLOUR, 700) if name == own else (LIGHT.muted, 400)
        anchor, stem = "end" if left else "start", f"M{x(rank)} {_AXIS}V{y}H{end}"
        style = f'text-anchor="{anchor}" font-size="13" fill="{colour}" font-weight="{weight}"'
        parts.append(f'<path d="{stem}" fill="none" stroke="{colour}" stroke-width="{weight / 400}"/>')
        parts.append(svg.text(end + (-6 if left else 6), y + 4, f"{name[:22]} ({rank:.2f})", style))
    for row, members in enumerate(groups):
        places, y = [x(mean_ranks[name]) for name in members], _AXIS + 12 + 9 * row
        dots = "".join(f"M{place} {y}h.01" for place in places)
        parts.append(f'<path d="M{places[0]} {y}H{places[-1]}" {_INK} stroke-width="1.5"/>')
        parts.append(f'<path d="{dots}" {_INK} stroke-width="6" stroke-linecap="round"/>')
    return svg.document(_WIDTH, top + _ROW * half, "".join(parts), LIGHT)


def scatter_svg(points: Floats) -> str:
    """Rows of x and y, both of which vary. A darker line marks y = 0."""
    points = points[np.isfinite(points).all(axis=1)]
    low, span = points.min(axis=0) - 0.04 * np.ptp(points, axis=0), 1.08 * np.ptp(points, axis=0)
    origin, size = np.array([36, 180]), np.array([256, -172])

    def pixel(point: object) -> list[float]:
        return list((origin + size * (np.array(point) - low) / span).round(1))

    parts = [
        svg.text(pixel((tick, 0))[0], 194, svg.tick_label(tick), 'text-anchor="middle"')
        for tick in svg.ticks(low[0], span[0])
    ]
    for tick in svg.ticks(low[1], span[1]):
        y = pixel((0, tick))[1]
        parts.append(
            f'<path d="M36 {y}h256" stroke="{LIGHT.rule if tick else LIGHT.muted}" stroke-width="0.6"/>'
        )
        parts.append(svg.text(31, y + 3, svg.tick_label(tick), 'text-anchor="end"'))
    dots = "".join("M{} {}h.01".format(*pixel(point)) for point in points)
    parts.append(
        f'<path d="{dots}" stroke="{OWN_COLOUR}" stroke-width="4" stroke-linecap="round" opacity="0.7"/>'
    )
    return svg.document(300, 200, "".join(parts), LIGHT)
