"""The error curves of a series."""

from collections.abc import Mapping, Sequence

from isgen.plots.style import Figure, Theme, axis, base_layout, plain, shortened

_DASHES = ("solid", "dash", "dot")


def series_figure(
    setting: str, values: Sequence[float], errors: Mapping[str, Sequence[float | None]], theme: Theme
) -> Figure:
    """A line for each algorithm's error, with a gap where it has no result."""
    order, colours = sorted(range(len(values)), key=values.__getitem__), theme.categories
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": plain(name),
            "x": [values[member] for member in order],
            "y": [curve[member] for member in order],
            "line": {
                "color": colours[index % len(colours)],
                "dash": _DASHES[index // len(colours) % len(_DASHES)],
                "width": 1.5,
            },
            "marker": {"size": 4},
            "hovertemplate": "%{y:.3f}",
        }
        for index, (name, curve) in enumerate(zip(shortened(list(errors), 12), errors.values(), strict=True))
    ]
    fixed = {"automargin": True, "fixedrange": True}
    layout = base_layout(theme) | {
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "xaxis": axis(setting, theme) | fixed,
        "yaxis": axis("Error", theme) | fixed | {"rangemode": "tozero"},
        "margin": {"l": 4, "r": 4, "t": 4, "b": 4},
        "legend": {"font": {"size": 10}, "itemwidth": 30, "tracegroupgap": 0},
    }
    return {"data": traces, "layout": layout}
