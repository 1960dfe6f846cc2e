"""The instance space: every dataset as a point."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from isgen._support.text import counted
from isgen.features import FEATURES
from isgen.plots.colourings import DEFAULT_COLOURING, Absence, Colouring, PointColour
from isgen.plots.layers import arrow_annotations, axis_title, directions
from isgen.plots.points import MapPoint
from isgen.plots.style import LIGHT, Figure, Theme, Trace, axis, base_layout, plain

WEBGL_FROM = 3_000
"""Below this many points SVG is fast enough, and works in browsers without WebGL."""

FEATURE_TITLES: Mapping[str, str] = {feature.key: feature.title.lower() for feature in FEATURES} | {
    "f3": "separation by one attribute",
    "f4": "separation by all attributes",
    "sd_v": "unevenness",
}
"""In words that can follow "higher"."""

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


class _Layer(NamedTuple):
    name: str
    symbol: str
    size: int
    outlined: bool = True
    legend: str = "legend"


_LAYERS = {
    "published": _Layer(
        "Published (no sizes, measured by other code)", "triangle-up", 10, outlined=False, legend="legend2"
    ),
    "imported": _Layer("Imported table", "triangle-down", 10, outlined=False),
    "corpus": _Layer("Known", "circle", 8, outlined=False),
    "added": _Layer("Added", "square", 9),
    "generated": _Layer("Generated", "diamond", 10),
    "missed": _Layer("Missed", "x", 10),
    "given": _Layer("Yours", "star", 16),
}
_Read = tuple[MapPoint, PointColour | Absence]


def map_figure(
    points: Sequence[MapPoint],
    colouring: Colouring = DEFAULT_COLOURING,
    theme: Theme = LIGHT,
    beneath: Sequence[Trace] = (),
    *,
    features: Mapping[str, str] = FEATURE_TITLES,
    arrows: bool = False,
    axes: tuple[str, str] | None = None,
) -> Figure:
    """The map of some datasets, as a dict that ``go.Figure`` accepts.

    Parameters
    ----------
    points
        The datasets.
    colouring
        What their colours show, such as a value of ``COLOURINGS``.
    theme
        ``LIGHT`` or ``DARK``.
    beneath
        Traces to draw under the points, such as a footprint.
    features
        The titles of the features, by their keys in each point's values. The axes are named after them.
    arrows
        Whether to show the direction in which each feature grows.
    axes
        The titles of the axes, in place of those that the features give.

    Examples
    --------
    >>> figure = map_figure([MapPoint(1, "mine", "added", (0.5, -1.0), {"rows": 150})])
    >>> figure["data"][0]["x"]
    [0.5]
    """
    readings = [(point, colouring.read(point)) for point in points]
    kind = "scattergl" if len(points) >= WEBGL_FROM else "scatter"
    traces = []
    for layer in _LAYERS.values():
        if members := [(point, reading) for point, reading in readings if _layer_of(point) is layer]:
            traces += [trace | {"type": kind} for trace in _layer_traces(layer, members, theme)]
            traces.append(
                _legend_key(layer.name, _marker(layer) | {"color": theme.muted}) | {"legend": layer.legend}
            )
    traces += [
        _legend_key(absence.value, _hollow(_LAYERS["corpus"], absence, theme))
        for absence in (Absence.PENDING, Absence.FAILED, Absence.UNAVAILABLE)
        if any(reading is absence for _, reading in readings)
    ]
    shades = [reading.shade for _, reading in readings if isinstance(reading, PointColour)]
    layout = _layout(points, theme, features, arrows, axes) | {"coloraxis": colouring.axis(shades, theme)}
    # A trace without a uid would take over that of the trace that last had its place.
    under = [trace | {"uid": f"beneath-{index}", "legendrank": 1001} for index, trace in enumerate(beneath)]
    return {"data": [*under, *traces], "layout": layout}


def _layout(
    points: Sequence[MapPoint],
    theme: Theme,
    features: Mapping[str, str],
    arrows: bool,
    axes: tuple[str, str] | None,
) -> dict[str, Any]:
    # Generated datasets have no say in the view, so that it holds still when one arrives.
    known = [point for point in points if point.origin != "generated"]
    growing = directions(known, features)
    across, up = (
        axis(axes[each] if axes else axis_title(each, growing), theme)
        | _view([point.z[each] for point in known])
        for each in (0, 1)
    )
    return base_layout(theme) | {
        "xaxis": across,
        "yaxis": up | {"scaleanchor": "x"},
        "annotations": arrow_annotations(growing, theme) if arrows else [],
        "margin": {"l": 56, "r": 128, "t": 40, "b": 48, "autoexpand": False},
        "showlegend": True,
        "legend": dict(_LEGEND),
        # For the published layer's long entry, which would make the first legend wrap over the map.
        "legend2": _LEGEND | {"xref": "paper", "yref": "paper", "x": 0, "y": 0, "yanchor": "bottom"},
        "dragmode": "pan",
        "hoverdistance": 2,
        "uirevision": "map",
    }


def _layer_of(point: MapPoint) -> _Layer:
    return _LAYERS["missed" if point.missed else point.origin]


def _view(coordinates: list[float]) -> dict[str, Any]:
    """Pinned automatic limits: unlike a fixed range, they survive resizing with equal scales."""
    span = [*coordinates, *_SMALLEST_VIEW]
    return {"autorangeoptions": {"minallowed": min(span) - _PADDING, "maxallowed": max(span) + _PADDING}}


def _layer_traces(layer: _Layer, members: list[_Read], theme: Theme) -> list[Trace]:
    """The hollow markers, one trace for each cause, and over them the coloured ones."""
    if len(members) >= WEBGL_FROM:  # Large outlined markers would hide one another, and draw far slower.
        layer = layer._replace(size=5, outlined=False)
    traces = []
    for absence in Absence:
        if absent := [(point, reading) for point, reading in members if reading is absence]:
            group = layer.name if absence is Absence.UNKNOWN else absence.value
            uid = f"{layer.symbol}-{absence.name.lower()}"
            traces.append(_points(uid, group, absent, _hollow(layer, absence, theme)))
    if coloured := [(point, reading) for point, reading in members if isinstance(reading, PointColour)]:
        colours = {"color": [reading.shade for _, reading in coloured], "coloraxis": "coloraxis"}
        line = (
            {"color": theme.text, "width": 1} if layer.outlined else {"color": theme.background, "width": 0.6}
        )
        traces.append(_points(layer.symbol, layer.name, coloured, _marker(layer) | colours | {"line": line}))
    return traces


def _marker(layer: _Layer) -> dict[str, Any]:
    return {"symbol": layer.symbol, "size": layer.size}


def _hollow(layer: _Layer, absence: Absence, theme: Theme) -> dict[str, Any]:
    style, colour = ("open-dot", theme.accent) if absence is Absence.FAILED else ("open", theme.muted)
    return {
        "symbol": f"{layer.symbol}-{style}",
        "size": layer.size - 1,
        "color": colour,
        "line": {"width": 1},
    }


def _points(uid: str, group: str, members: Sequence[_Read], marker: dict[str, Any]) -> Trace:
    return {
        "uid": uid,
        "name": group,
        "legendgroup": group,
        "showlegend": False,
        "mode": "markers",
        "x": [point.z[0] for point, _ in members],
        "y": [point.z[1] for point, _ in members],
        "customdata": [point.id for point, _ in members],
        "text": [hover_text(*member) for member in members],
        "hovertemplate": "%{text}<br>z1 %{x:.2f}, z2 %{y:.2f}<extra></extra>",
        "marker": marker,
    }


def _legend_key(name: str, marker: dict[str, Any]) -> Trace:
    """A stand-in, because a trace's own key would take the colour of one of its datasets."""
    return {
        "type": "scatter",
        "uid": f"{marker['symbol']}-key",
        "name": name,
        "legendgroup": name,
        "mode": "markers",
        "x": [None],
        "y": [None],
        "marker": marker,
    }


def size_text(rows: int, attributes: int, classes: int) -> str:
    sizes = counted(rows, "row"), counted(attributes, "attribute"), counted(classes, "class", "classes")
    return " · ".join(sizes)


def hover_text(point: MapPoint, reading: PointColour | Absence) -> str:
    lines = [f"<b>{plain(point.name)}</b>"]
    if all(key in point.values for key in _SIZES):
        lines.append(size_text(*(int(point.values[key]) for key in _SIZES)))
    else:
        lines.append(_layer_of(point).name)
    if isinstance(reading, PointColour):
        lines.append(plain(reading.text, 90))
    elif reading is not Absence.UNKNOWN:
        lines.append(reading.value)
    if point.missed:
        lines.append("Missed its target")
    return "<br>".join(filter(None, lines))


def solid_map(
    points: Sequence[MapPoint], depths: Sequence[float], colouring: Colouring, theme: Theme
) -> Figure:
    """A dataset without a colour is a hollow ring."""
    readings = [(point, depth, colouring.read(point)) for point, depth in zip(points, depths, strict=True)]
    shades = [reading.shade for *_, reading in readings if isinstance(reading, PointColour)]
    markers: dict[bool, Trace] = {
        True: {"color": shades, "coloraxis": "coloraxis"},
        False: {"color": theme.muted, "symbol": "circle-open"},
    }
    traces = [
        {
            "type": "scatter3d",
            "mode": "markers",
            "x": [point.z[0] for point, _, _ in members],
            "y": [point.z[1] for point, _, _ in members],
            "z": [depth for _, depth, _ in members],
            "text": [hover_text(point, reading) for point, _, reading in members],
            "hovertemplate": "%{text}<br>z1 %{x:.2f}, z2 %{y:.2f}, z3 %{z:.2f}<extra></extra>",
            "marker": marker | {"size": 4},
        }
        for coloured, marker in markers.items()
        if (members := [each for each in readings if isinstance(each[2], PointColour) == coloured])
    ]
    axes = {
        f"{name}axis": {"title": {"text": f"z{number}"}, "gridcolor": theme.rule}
        for number, name in enumerate("xyz", 1)
    }
    layout = {
        "scene": axes | {"aspectmode": "data", "camera": {"eye": {"x": 1.5, "y": -1.5, "z": 1.2}}},
        "coloraxis": colouring.axis(shades, theme),
        "margin": {"l": 0, "r": 128, "t": 0, "b": 0},
        "showlegend": False,
        "uirevision": "solid",
    }
    return {"data": traces, "layout": base_layout(theme) | layout}
