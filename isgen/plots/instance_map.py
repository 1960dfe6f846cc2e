"""The instance space: every dataset as a point."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from isgen.arrays import Point
from isgen.plots.colourings import DEFAULT_COLOURING, Colouring, colour_axis
from isgen.plots.style import LIGHT, Figure, Theme, Trace, axis, base_layout, plain
from isgen.text import counted

WEBGL_FROM = 3_000
"""Below this many points SVG is fast enough, and works in browsers without WebGL."""

_SIZES = ("rows", "attributes", "classes")
_LEGEND = {
    "orientation": "h",
    "xref": "container",
    "yref": "container",
    "x": 0.005,
    "y": 0.99,
    "yanchor": "top",
    "bgcolor": "rgba(0,0,0,0)",
    "tracegroupgap": 0,
    "itemdoubleclick": False,
}
_PADDING = 0.35
_SMALLEST_VIEW = (-1.5, 1.5)


class MapPoint(NamedTuple):
    id: int
    name: str
    origin: str
    z: Point
    values: Mapping[str, float]
    """The sizes and features, by the keys of ``COLOURINGS``."""
    missed: Point | None = None
    """The target that a generated dataset did not reach."""


class _Layer(NamedTuple):
    name: str
    symbol: str
    size: int


_CORPUS = _Layer("Known", "circle", 8)
_ADDED = _Layer("Added", "square", 9)
_GENERATED = _Layer("Generated", "diamond", 10)
_MISSED = _Layer("Missed", "x", 10)


def map_figure(
    points: Sequence[MapPoint], colouring: Colouring = DEFAULT_COLOURING, theme: Theme = LIGHT
) -> Figure:
    kind = "scattergl" if len(points) >= WEBGL_FROM else "scatter"
    traces = []
    for layer in (_CORPUS, _ADDED, _GENERATED, _MISSED):
        if members := [point for point in points if _layer_of(point) is layer]:
            traces += [_markers(layer, members, colouring, theme) | {"type": kind}, _legend_key(layer, theme)]
    # Generated datasets have no say in the view, so that it holds still when one arrives.
    known = [point.z for point in points if point.origin != "generated"]
    layout = base_layout(theme) | {
        "xaxis": axis("z1", theme) | _view([z1 for z1, _ in known]),
        "yaxis": axis("z2", theme) | _view([z2 for _, z2 in known]) | {"scaleanchor": "x"},
        "coloraxis": colour_axis(colouring, [point.values[colouring.key] for point in points], theme),
        "margin": {"l": 56, "r": 104, "t": 40, "b": 48, "autoexpand": False},
        "showlegend": True,
        "legend": dict(_LEGEND),
        "dragmode": "pan",
        "hoverdistance": 2,
        "uirevision": "map",
    }
    return {"data": traces, "layout": layout}


def _layer_of(point: MapPoint) -> _Layer:
    if point.origin == "generated":
        return _MISSED if point.missed else _GENERATED
    return _CORPUS if point.origin == "corpus" else _ADDED


def _view(coordinates: list[float]) -> dict[str, Any]:
    """Pinned automatic limits: unlike a fixed range, they survive resizing with equal scales."""
    span = [*coordinates, *_SMALLEST_VIEW]
    return {"autorangeoptions": {"minallowed": min(span) - _PADDING, "maxallowed": max(span) + _PADDING}}


def _markers(layer: _Layer, points: list[MapPoint], colouring: Colouring, theme: Theme) -> Trace:
    outline = (
        {"color": theme.background, "width": 0.6} if layer is _CORPUS else {"color": theme.text, "width": 1}
    )
    return {
        "uid": layer.symbol,
        "name": layer.name,
        "legendgroup": layer.name,
        "showlegend": False,
        "mode": "markers",
        "x": [point.z[0] for point in points],
        "y": [point.z[1] for point in points],
        "customdata": [point.id for point in points],
        "text": [_hover_text(point, colouring) for point in points],
        "hovertemplate": "%{text}<br>z1 %{x:.2f}, z2 %{y:.2f}<extra></extra>",
        "marker": {
            "symbol": layer.symbol,
            "size": layer.size,
            "color": [colouring.scaled(point.values[colouring.key]) for point in points],
            "coloraxis": "coloraxis",
            "line": outline,
        },
    }


def _legend_key(layer: _Layer, theme: Theme) -> Trace:
    """A grey stand-in, because the layer's own key would take the colour of one of its datasets."""
    return {
        "type": "scatter",
        "uid": f"{layer.symbol}-key",
        "name": layer.name,
        "legendgroup": layer.name,
        "mode": "markers",
        "x": [None],
        "y": [None],
        "marker": {"symbol": layer.symbol, "size": layer.size, "color": theme.muted},
    }


def size_text(rows: int, attributes: int, classes: int) -> str:
    sizes = counted(rows, "row"), counted(attributes, "attribute"), counted(classes, "class", "classes")
    return " · ".join(sizes)


def _hover_text(point: MapPoint, colouring: Colouring) -> str:
    lines = [f"<b>{plain(point.name)}</b>", size_text(*(int(point.values[key]) for key in _SIZES))]
    if colouring.key not in _SIZES:
        lines.append(f"{plain(colouring.label)}: {point.values[colouring.key]:.3f}")
    if point.missed:
        lines.append("Missed its target at z1 {:.2f}, z2 {:.2f}".format(*point.missed))
    return "<br>".join(lines)
