"""What the map can be coloured by, and the colour bar that explains it."""

import math
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple, Protocol

import numpy as np

from isgen.features.registry import OPTIONAL_FEATURES, PAPER_GROUP
from isgen.plots.points import MapPoint
from isgen.plots.style import Theme, plain

ColourAxis = dict[str, Any]
Scale = list[list[float | str]]

_MOST_TICKS = 9
_TICK_STEPS = ((1, 2, 3, 4, 5, 6, 8), (1, 2, 5), (1, 3), (1,))


class PointColour(NamedTuple):
    """One dataset's colour."""

    shade: float
    text: str
    """For the hover label."""


class Absence(Enum):
    """Why a dataset has no colour. It is then drawn hollow."""

    PENDING = "No result yet"
    FAILED = "Failed"
    UNAVAILABLE = "Cannot be run"
    UNKNOWN = "Not known"


class Colouring(Protocol):
    """A way to colour the map: each point's colour, and the colour bar."""

    @property
    def label(self) -> str: ...

    def read(self, point: MapPoint) -> PointColour | Absence: ...

    def axis(self, shades: Sequence[float], theme: Theme) -> ColourAxis: ...


class ByValue(NamedTuple):
    """By a size or a feature."""

    key: str
    label: str
    group: str
    meaning: str
    log: bool = False

    def read(self, point: MapPoint) -> PointColour | Absence:
        value = point.values.get(self.key, math.nan)
        if math.isnan(value):
            return Absence.UNKNOWN
        return (
            PointColour(math.log10(value), "")
            if self.log
            else PointColour(value, f"{self.label}: {value:.3f}")
        )

    def axis(self, shades: Sequence[float], theme: Theme) -> ColourAxis:
        if self.log and shades:
            ticks = log_ticks(round(10 ** min(shades)), round(10 ** max(shades)))
            labels = {math.log10(tick): f"{tick:,}" for tick in ticks}
            # Without limits, Plotly cannot place the ticks once the user has hidden all the points.
            limits = min(shades), max(shades)
            return colour_axis(self.label, gradient(theme.scale), theme, limits=limits, ticks=labels)
        if cap := _cap(shades):
            title = f"{self.label}, capped at {cap:.2g}"
            return colour_axis(title, gradient(theme.scale), theme, limits=(min(shades), cap))
        return colour_axis(self.label, gradient(theme.scale), theme)


COLOURINGS = {
    colouring.key: colouring
    for colouring in (
        ByValue("rows", "Observations", "Size", "The number of rows, on a log scale.", log=True),
        ByValue("attributes", "Attributes", "Size", "Columns besides the class, on a log scale.", log=True),
        ByValue("classes", "Classes", "Size", "The number of classes, on a log scale.", log=True),
        *(
            ByValue(feature.key, feature.label, group.title, feature.meaning)
            for group in (PAPER_GROUP, *OPTIONAL_FEATURES.groups)
            for feature in group.features
        ),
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


def gradient(colours: Sequence[str]) -> Scale:
    return [[step / (len(colours) - 1), colour] for step, colour in enumerate(colours)]


def bands(colours: Sequence[str]) -> Scale:
    """One flat band for each colour."""
    return [[(step + end) / len(colours), colour] for step, colour in enumerate(colours) for end in (0, 1)]


def colour_axis(
    title: str,
    scale: Scale,
    theme: Theme,
    *,
    limits: tuple[float, float] | None = None,
    ticks: Mapping[float, str] | None = None,
) -> ColourAxis:
    bar: dict[str, Any] = {
        "title": {"text": plain(title, 90), "side": "right", "font": {"color": theme.text}},
        "thickness": 10,
        "len": 0.6,
        "x": 1,
        "xpad": 14,
        "outlinewidth": 0,
    }
    if ticks:
        bar |= {"tickvals": list(ticks), "ticktext": list(ticks.values())}
    ends = {"cmin": limits[0], "cmax": limits[1]} if limits else {}
    return {"colorscale": scale, "colorbar": bar, **ends}


def _cap(values: Sequence[float]) -> float | None:
    """Where to end the scale if a few outliers would leave all other datasets one colour."""
    if not values:
        return None
    usual = float(f"{np.percentile(values, 98):.2g}")
    return usual if max(min(values), 0) < usual < max(values) / 2 else None
