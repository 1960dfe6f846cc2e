"""A space in three dimensions, as a view that can be turned."""

from collections.abc import Sequence

from isgen.plots.colourings import Colouring, PointColour
from isgen.plots.instance_map import hover_text
from isgen.plots.points import MapPoint
from isgen.plots.style import Figure, Theme, Trace, base_layout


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
