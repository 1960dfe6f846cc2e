"""What lies beneath a fitted map: its boundary, and the regions in which each family is expected to win."""

from collections.abc import Sequence

import numpy as np

from isgen.arrays import Floats, Point
from isgen.learners.families import FAMILY_TITLES
from isgen.plots.style import CLASS_COLOURS, Theme, Trace, translucent
from isgen.space.regions import Regions

FAMILY_COLOURS = dict(zip(FAMILY_TITLES, np.take(CLASS_COLOURS, [2, 0, 1, 3, 4, 5]).tolist(), strict=True))
REGION = "region"
"""Marks a family's wash among a figure's traces."""
_LABEL_PLACES = 400


def boundary_trace(corners: Sequence[Point], theme: Theme) -> Trace:
    line = {"color": theme.muted, "width": 1, "dash": "dot"}
    return _ring(np.array(corners)) | {"name": "Boundary of the known ranges", "line": line}


def region_traces(regions: Regions, boundary: Sequence[Point], known: Sequence[Point]) -> list[Trace]:
    """A wash and a label for each family."""
    traces = []
    for family in regions.families:
        corners, colour = regions.within(np.array(boundary), family), FAMILY_COLOURS[family]
        wash = {
            "meta": REGION,
            "fill": "toself",
            "fillcolor": translucent(colour, 0.12),
            "line": {"width": 1, "color": translucent(colour, 0.4)},
        }
        traces.append(_ring(corners) | wash | {"name": FAMILY_TITLES[family], "showlegend": False})
        if own := [z for z in known if regions.at(z) == family]:
            z1, z2 = _clearing(np.array(own), np.array(known))
            words = {
                "text": [f"<b>{FAMILY_TITLES[family]} win</b><br>most often"],
                "textfont": {"size": 15, "color": colour},
            }
            traces.append(
                {
                    "type": "scatter",
                    "mode": "text",
                    "x": [z1],
                    "y": [z2],
                    "hoverinfo": "skip",
                    "showlegend": False,
                }
                | words
            )
    return traces


def _clearing(own: Floats, known: Floats) -> Point:
    """The spot between a region's datasets that is furthest from any."""
    ends = own[np.random.default_rng(0).integers(len(own), size=(2, _LABEL_PLACES))]
    spots = ends.mean(axis=0)
    room = np.abs((spots[:, None] - known) / (3, 1)).max(axis=2).min(axis=1)  # A label is wide and low.
    z1, z2 = spots[room.argmax()].tolist()
    return z1, z2


def _ring(corners: Floats) -> Trace:
    z1, z2 = np.r_[corners, corners[:1]].round(3).T.tolist()
    return {"type": "scatter", "mode": "lines", "x": z1, "y": z2, "hoverinfo": "skip"}
