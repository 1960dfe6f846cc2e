"""What is drawn over the map's points: footprints, the families' regions and the features' arrows."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from isgen._support.arrays import Floats, Point
from isgen.learners.families import FAMILY_TITLES
from isgen.plots.points import MapPoint
from isgen.plots.small_maps import SmallMap
from isgen.plots.style import CLASS_COLOURS, DARK, Theme, Trace, plain, translucent
from isgen.space.footprints import Footprint, GoodRule
from isgen.space.regions import Regions
from isgen.space.sources import shared_weights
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
    weights, maps = shared_weights(study.source_ids), []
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
