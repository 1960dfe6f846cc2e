"""Which way each feature grows on the map: the words of the axes, and the arrows."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from isgen.lazy import pd
from isgen.plots.points import MapPoint
from isgen.plots.style import Theme, plain, translucent

_FEWEST_POINTS = 10
_LEAST_CORRELATION = 0.4
_WORDS_PER_AXIS = 2
_MOST_ARROWS = 12
_ARROW_SPAN = 2.6
"""The length of a perfect fit's arrow, in standard deviations of the positions."""
_LINE_HEIGHT = 0.16


class Direction(NamedTuple):
    title: str
    correlations: tuple[float, float]
    """Of the feature's ranks with z1 and with z2."""
    arrow: tuple[float, float]
    """The steepest ascent of a plane fitted to its ranks. A better fit is longer."""


def directions(points: Sequence[MapPoint], titles: Mapping[str, str]) -> list[Direction]:
    """The best-fitting feature comes first. ``titles`` names the features by their keys."""
    values = pd.DataFrame([point.values for point in points], columns=list(titles), dtype=float)
    positions = np.array([point.z for point in points])
    found = []
    for title, column in zip(titles.values(), values.rank().to_numpy().T, strict=True):
        known = ~np.isnan(column)
        if known.sum() < _FEWEST_POINTS or not np.ptp(column[known]) or not positions[known].std(0).all():
            continue
        ranks, z = column[known], positions[known] - positions[known].mean(axis=0)
        ranks = (ranks - ranks.mean()) / ranks.std()
        slope = np.linalg.lstsq(z, ranks)[0]
        length = _ARROW_SPAN * z.std() * (z @ slope).std()
        across, up = (ranks @ z / len(z) / z.std(axis=0)).tolist()
        x, y = (length * slope / (np.linalg.norm(slope) or 1)).tolist()
        found.append(Direction(title, (across, up), (x, y)))
    return sorted(found, key=lambda each: -math.hypot(*each.arrow))


def axis_title(axis: int, found: Sequence[Direction]) -> str:
    """Such as "z1: higher boundary length, lower mutual information →"."""
    telling = sorted(found, key=lambda each: -abs(each.correlations[axis]))[:_WORDS_PER_AXIS]
    words = [
        f"{'higher' if each.correlations[axis] > 0 else 'lower'} {plain(each.title, 30)}"
        for each in telling
        if abs(each.correlations[axis]) >= _LEAST_CORRELATION
    ]
    return f"z{axis + 1}: {', '.join(words)} →" if words else f"z{axis + 1}"


def arrow_annotations(found: Sequence[Direction], theme: Theme) -> list[dict[str, Any]]:
    """An arrow from the origin for each feature, and its name at the tip."""
    shown = sorted(found[:_MOST_ARROWS], key=lambda each: each.arrow[1])
    lowest_free = {"left": -math.inf, "right": -math.inf}
    annotations = []
    for each in shown:
        x, y = each.arrow
        side = "left" if x >= 0 else "right"
        height = max(y, lowest_free[side])  # So that the names of like features do not overlap.
        lowest_free[side] = height + _LINE_HEIGHT * max(math.hypot(*found[0].arrow) / _ARROW_SPAN, 1)
        shaft = {"x": x, "y": y, "ax": 0, "ay": 0, "axref": "x", "ayref": "y", "text": ""}
        name = {"x": x, "y": height, "text": plain(each.title, 30), "xanchor": side, "showarrow": False}
        annotations += [
            shaft | {"arrowhead": 2, "arrowwidth": 1.3, "arrowcolor": theme.text},
            name | {"font": {"color": theme.text}, "bgcolor": translucent(theme.background, 0.8)},
        ]
    return annotations
