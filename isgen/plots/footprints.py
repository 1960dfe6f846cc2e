"""Footprints as outlines on the map, and as small maps of their own."""

import numpy as np

from isgen.arrays import Floats
from isgen.plots.small_maps import SmallMap
from isgen.plots.style import DARK, Theme, Trace, plain, translucent
from isgen.space.families import shared_weights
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
    weights, maps = shared_weights(study.families), []
    for column, (algorithm, found) in enumerate(study.footprints(rule, kind).items()):
        is_shown, is_hit = shown[:, column], shown[:, column] & hits[:, column]
        drawn = SmallMap(
            title=algorithm,
            caption=caption_of(found),
            rings=rings_of(found),
            hits=study.z[is_hit],
            misses=study.z[is_shown & ~is_hit],
            can_run=algorithm not in study.unavailable,
        )
        if (rule.kind, kind) == ("noise", "good"):
            is_weak = is_shown & study.weak[:, column]
            good, weak = weights @ np.c_[is_hit, is_weak] / (weights @ is_shown or 1)
            drawn = drawn._replace(
                caption=f"{good:.0%} good, {weak:.0%} weak",
                misses=study.z[is_shown & ~is_hit & ~is_weak],
                weak=study.z[is_weak],
                weak_rings=rings_of(study.weak_footprint(algorithm)),
            )
        if algorithm in study.apart or not is_shown.any():
            count = study.counts[algorithm]
            drawn = drawn._replace(
                caption=f"on {count:,} of {len(study.names):,}" if count else "not run yet"
            )
        maps.append(drawn)
    return maps


def caption_of(footprint: Footprint) -> str:
    return "no footprint" if footprint.empty else f"area {footprint.area:.0%}"


def rings_of(footprint: Footprint) -> list[Floats]:
    return [ring for polygon in footprint.polygons for ring in (polygon.shell, *polygon.holes)]
