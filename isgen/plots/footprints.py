"""Footprints as outlines on the map, and as small maps of their own."""

import numpy as np

from isgen.arrays import Floats
from isgen.plots.small_maps import SmallMap
from isgen.plots.style import DARK, Theme, Trace, plain, translucent
from isgen.space.footprints.footprint import Footprint
from isgen.space.footprints.goodness import GoodRule
from isgen.space.study import Kind, Study

_ON_LIGHT = {"good": "#0072b2", "best": "#b03a8c"}
_ON_DARK = {"good": "#56b4e9", "best": "#ec8fcb"}
_FURTHER = ("#e69f00", "#009e73", "#d55e00", "#8a6fdf", "#b8a800")
_FILL_OPACITY = 0.14


def footprint_colour(kind: Kind, theme: Theme, place: int = 0) -> str:
    """Of several footprints on one map, only the first takes the colour of its kind."""
    if place:
        return _FURTHER[(place - 1) % len(_FURTHER)]
    return (_ON_DARK if theme is DARK else _ON_LIGHT)[kind]


def outline(footprint: Footprint, colour: str, *, name: str, dashed: bool = False) -> list[Trace]:
    """One trace for all islands, or none. A hole winds against its island, so the fill leaves it out."""
    if footprint.empty:
        return []
    vertices = [vertex for ring in rings_of(footprint) for vertex in [*ring.tolist(), (None, None)]]
    trace = {
        "type": "scatter",
        "mode": "lines",
        "name": plain(name),
        "x": [z1 for z1, _ in vertices],
        "y": [z2 for _, z2 in vertices],
        "fill": "toself",
        "fillcolor": translucent(colour, _FILL_OPACITY),
        "line": {"color": colour, "width": 1.5, "dash": "dash" if dashed else "solid", "simplify": False},
        "hoverinfo": "skip",
    }
    return [trace]


def small_maps(study: Study, rule: GoodRule, kind: Kind) -> list[SmallMap]:
    """A failed run is a miss. A run that has yet to happen is not drawn."""
    hits = study.good(rule) if kind == "good" else study.best
    shown = study.tried & np.isfinite(study.z).all(axis=1, keepdims=True)
    return [
        SmallMap(
            title=algorithm,
            caption=caption_of(found) if shown[:, column].any() else "not run yet",
            rings=rings_of(found),
            hits=study.z[shown[:, column] & hits[:, column]],
            misses=study.z[shown[:, column] & ~hits[:, column]],
            can_run=algorithm not in study.unavailable,
        )
        for column, (algorithm, found) in enumerate(study.footprints(rule, kind).items())
    ]


def caption_of(footprint: Footprint) -> str:
    return "no footprint" if footprint.empty else f"area {footprint.area:.0%}"


def rings_of(footprint: Footprint) -> list[Floats]:
    return [ring for polygon in footprint.polygons for ring in (polygon.shell, *polygon.holes)]
