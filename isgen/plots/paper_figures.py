"""Figures 2 to 4 of Muñoz and Smith-Miles (2017), drawn on any corpus."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from isgen._support.arrays import Point
from isgen.plots.style import CLASS_COLOURS, LIGHT, Figure, Trace, axis, base_layout, plain

_PLACE = "(%{x:.2f}, %{y:.2f})<extra></extra>"


class Sized(NamedTuple):
    name: str
    z: Point
    rows: int
    attributes: int
    classes: int


def size_figures(corpus: Sequence[Sized]) -> list[Figure]:
    """Figure 2: a map for each measure of size."""
    return [
        _map([_corpus(corpus) | _coloured([getattr(each, size) for each in corpus], size)], 440)
        for size in ("rows", "attributes", "classes")
    ]


def targets_figure(
    corpus: Sequence[Sized], templates: Mapping[str, Point], targets: Sequence[Point]
) -> Figure:
    """Figure 3."""
    return _map([_corpus(corpus), _targets(targets), _templates(templates)], 600)


def landings_figure(
    corpus: Sequence[Sized],
    templates: Mapping[str, Point],
    template: str,
    paths: Sequence[tuple[Point, Point]],
) -> Figure:
    """A panel of Figure 4. Each path runs from a target to the dataset found for it."""
    targets, landed = zip(*paths, strict=True)
    misses = {
        "type": "scatter",
        "mode": "lines",
        "x": [x for target, z in paths for x in (target[0], z[0], None)],
        "y": [y for target, z in paths for y in (target[1], z[1], None)],
        "line": {"color": CLASS_COLOURS[4], "width": 1},
        "hoverinfo": "skip",
        "showlegend": False,
    }
    generated = _markers("Generated", landed, color=CLASS_COLOURS[0], size=10, opacity=0.85)
    marked = [_targets(list(dict.fromkeys(targets))), _templates({template: templates[template]})]
    return _map([_corpus(corpus), misses, generated, *marked], 600, f"{template}-sized")


def _markers(name: str, points: Sequence[Point], **marker: object) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [point[0] for point in points],
        "y": [point[1] for point in points],
        "marker": marker,
        "hovertemplate": f"{name} {_PLACE}",
    }


def _corpus(corpus: Sequence[Sized]) -> Trace:
    return _markers("Corpus", [each.z for each in corpus], color=LIGHT.diverging[2], size=5, opacity=0.7) | {
        "text": [plain(each.name) for each in corpus],
        "hovertemplate": f"%{{text}} {_PLACE}",
    }


def _coloured(counts: Sequence[int], unit: str) -> Trace:
    decades = math.log10(max(counts) / min(counts))
    ticks = [step * 10**power for power in range(7) for step in ((1,) if decades > 3 else (1, 3))]
    bar = {
        "title": {"text": unit.title(), "side": "top", "font": _heading_font()},
        "orientation": "h",
        "y": 1,
        "yanchor": "bottom",
        "thickness": 8,
        "outlinewidth": 0,
        "tickvals": [math.log10(tick) for tick in ticks],
        "ticktext": [f"{tick:,}" for tick in ticks],
        "tickangle": 0,
    }
    last = len(LIGHT.scale) - 1
    scale = [[step / last, colour] for step, colour in enumerate(LIGHT.scale)]
    return {
        "marker": {"color": [*map(math.log10, counts)], "colorscale": scale, "colorbar": bar, "size": 6},
        "customdata": counts,
        "hovertemplate": f"%{{text}}: %{{customdata:,}} {unit}<extra></extra>",
    }


def _targets(targets: Sequence[Point]) -> Trace:
    return _markers("Target", targets, symbol="x-thin", size=9, line={"color": LIGHT.accent, "width": 2})


def _templates(templates: Mapping[str, Point]) -> Trace:
    return _markers("", list(templates.values()), symbol="star", size=14, color=LIGHT.text) | {
        "mode": "markers+text",
        "text": list(templates),
        "textposition": "middle right",
        "textfont": _heading_font(),
        "showlegend": False,
    }


def _map(traces: list[Trace], height: int, title: str = "") -> Figure:
    layout = base_layout(LIGHT) | {
        "title": {"text": title, "x": 0, "y": 1, "yanchor": "top", "pad": {"l": 44, "t": 8}}
        | {"font": _heading_font()},
        "xaxis": axis("z<sub>1</sub>", LIGHT) | {"dtick": 1},
        "yaxis": axis("z<sub>2</sub>", LIGHT) | {"dtick": 1, "scaleanchor": "x"},
        "height": height,
        "margin": {"l": 44, "r": 8, "t": 32, "b": 44},
        "legend": {"orientation": "h", "x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"},
    }
    return {"data": traces, "layout": layout}


def _heading_font() -> dict[str, object]:
    return {"size": 13, "color": LIGHT.text, "weight": 600}
