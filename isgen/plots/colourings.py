"""What the map can be coloured by, and the colour bar that explains it."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from isgen.features.catalogue import FEATURES
from isgen.plots.style import Theme, plain

_MOST_TICKS = 9
_TICK_STEPS = ((1, 2, 3, 4, 5, 6, 8), (1, 2, 5), (1, 3), (1,))


class Colouring(NamedTuple):
    key: str
    label: str
    group: str
    meaning: str
    log: bool = False

    def scaled(self, value: float) -> float:
        return math.log10(value) if self.log else value


COLOURINGS = {
    colouring.key: colouring
    for colouring in (
        Colouring("rows", "Observations", "Size", "The number of rows, on a log scale.", log=True),
        Colouring("attributes", "Attributes", "Size", "Columns besides the class, on a log scale.", log=True),
        Colouring("classes", "Classes", "Size", "The number of classes, on a log scale.", log=True),
        *(Colouring(feature.key, feature.label, "Features", feature.meaning) for feature in FEATURES),
    )
}
DEFAULT_COLOURING = COLOURINGS["rows"]


def log_ticks(least: float, most: float) -> list[int]:
    """Round counts from ``least`` to ``most``, as many as fit beside a colour bar."""
    for steps in _TICK_STEPS:
        candidates = (step * 10**power for power in range(len(str(int(most)))) for step in steps)
        ticks = [tick for tick in candidates if least <= tick <= most]
        if len(ticks) <= _MOST_TICKS:
            break
    return ticks if len(ticks) > 1 else sorted({round(least), round(most)})


def colour_axis(colouring: Colouring, values: Sequence[float], theme: Theme) -> dict[str, Any]:
    bar: dict[str, Any] = {
        "title": {"text": plain(colouring.label), "side": "right", "font": {"color": theme.text}},
        "thickness": 10,
        "len": 0.6,
        "x": 1,
        "xpad": 14,
        "outlinewidth": 0,
    }
    if colouring.log and values:
        ticks = log_ticks(min(values), max(values))
        bar |= {"tickvals": [math.log10(tick) for tick in ticks], "ticktext": [f"{tick:,}" for tick in ticks]}
    limits = {}
    if not colouring.log and (cap := _cap(values)):
        limits = {"cmin": min(values), "cmax": cap}
        bar["title"]["text"] += f", capped at {cap:.2g}"
    steps = len(theme.scale) - 1
    scale = [[step / steps, colour] for step, colour in enumerate(theme.scale)]
    return {"colorscale": scale, "colorbar": bar, **limits}


def _cap(values: Sequence[float]) -> float | None:
    """Where to end the scale if a few outliers would leave all other datasets one colour."""
    if not values:
        return None
    usual = float(f"{np.percentile(values, 98):.2g}")
    return usual if min(values) < usual < max(values) / 2 else None
