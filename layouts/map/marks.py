"""What assets/map.js draws: the datasets, and around them traces that several callbacks fill with marks."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import shapely
from plotly.io.json import to_json_plotly
from shapely.geometry.base import BaseGeometry

from isgen._support.arrays import Point
from isgen.generator import Reach
from isgen.generator.result import has_reached
from isgen.plots import Figure, Theme
from isgen.plots.style import Trace, translucent
from isgen.services.generation.gaps import Batch
from isgen.services.generation.searches import GenerateJob

Marks = dict[str, Mapping[str, Sequence[object]]]
"""Points, by space and then by the uid of their trace."""
_OF_SEARCHES = ("planned", "shortfalls", "missedTargets", "trails", "gaps", "targets", "bests")
_CLEAR = "rgba(0,0,0,0)"


def is_large(figure: Figure) -> bool:
    return any(trace["type"] == "scattergl" for trace in figure["data"])


def map_base(figure: Figure, theme: Theme, space: str, highlighted: Sequence[Point]) -> dict[str, Any]:
    overlays, live = _overlay_traces(theme), None
    if is_large(figure):
        live = _live_plot(figure, theme, [trace for trace in overlays if trace["uid"] in _OF_SEARCHES])
        overlays = [trace | {"type": "scattergl"} for trace in overlays if trace["uid"] not in _OF_SEARCHES]
    return {
        "figure": figure,
        # New results often leave the figure as it was, and then the browser need not draw it again.
        "version": zlib.crc32(to_json_plotly(figure).encode()),
        "underlays": _underlay_traces(theme),
        "overlays": overlays,
        "live": live,
        "space": space,
        "marks": {"highlighted": highlighted},
    }


def reach_marks(reach: Reach, space: str) -> Marks:
    return {space: {"reachUsual": _outline(reach.usual), "reachAny": _outline(reach.any)}}


def search_marks(jobs: Sequence[GenerateJob], batches: Sequence[Batch]) -> Marks:
    """A search is drawn only in the space that it runs in."""
    searches = [*jobs, *(search for batch in batches for search in batch.searching)]
    return {
        space: _progress([each for each in searches if each.request.settings.space == space])
        | {"planned": [z for batch in batches if batch.space == space for z in batch.waiting]}
        for space in {each.request.settings.space for each in jobs} | {batch.space for batch in batches}
    }


def _live_plot(figure: Figure, theme: Theme, traces: list[Trace]) -> Figure:
    """A transparent plot over a large map, for what changes often. Plotly redraws a whole plot or none."""
    layout = {key: figure["layout"][key] for key in ("margin", "font", "showlegend")}
    legend = {"x": 1, "y": 1, "xanchor": "right", "bgcolor": theme.raised, "bordercolor": theme.rule}
    layout |= {"legend": legend | {"borderwidth": 1}, "paper_bgcolor": _CLEAR, "plot_bgcolor": _CLEAR}
    return {"data": traces, "layout": layout}


def _progress(jobs: Sequence[GenerateJob]) -> dict[str, Sequence[object]]:
    ended = [(job.best, job.target) for job in jobs if job.best and job.target and job.state == "done"]
    missed = [(best.z, target) for best, target in ended if not has_reached(best.mse, None)]
    moving = [job for job in jobs if job.active and job.history]
    return {
        "shortfalls": _lines(missed),
        "missedTargets": [target for _, target in missed],
        "trails": _lines([step.z for step in job.history] for job in moving),
        "gaps": _lines((job.history[-1].z, job.target) for job in moving if job.target),
        "targets": [job.target for job in jobs if job.active and job.target],
        "bests": [job.history[-1].z for job in moving],
    }


def _outline(region: BaseGeometry) -> list[object]:
    """A hole winds against its island, so the fill leaves it out."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(region)))
    return _lines(shapely.get_coordinates(ring).round(3).tolist() for ring in rings)


def _lines(lines: Iterable[Iterable[object]]) -> list[object]:
    return [point for line in lines for point in (*line, (None, None))]


def _underlay_traces(theme: Theme) -> list[Trace]:
    """The reach of sound tables lies within the other, and its stronger wash sets it apart."""
    shade = {
        "type": "scatter",
        "mode": "lines",
        "line": {"color": translucent(theme.muted, 0.22), "width": 1},
        "fill": "toself",
        "fillcolor": translucent(theme.muted, 0.09),
        "hoverinfo": "skip",
        "name": "Reach of sound tables",
        "legendgroup": "reach",
        "legendrank": 1002,
    }
    rim = {"uid": "reachAny", "showlegend": False, "fillcolor": translucent(theme.muted, 0.025)}
    return [shade | rim, shade | {"uid": "reachUsual"}]


def _overlay_traces(theme: Theme) -> list[Trace]:
    def marker(symbol: str, size: int, colour: str) -> Trace:
        return {
            "mode": "markers",
            "marker": {"symbol": symbol, "size": size, "color": colour, "line": {"width": 2}},
        }

    def line(dash: str, colour: str) -> Trace:
        return {"mode": "lines", "line": {"dash": dash, "color": colour, "width": 1.2}}

    traces = {
        "lasso": line("dash", theme.text),
        "fresh": {"mode": "markers", "marker": {"size": 5, "color": theme.accent, "opacity": 0.7}}
        | {"name": "Fresh samples"},
        "planned": marker("circle-open", 15, translucent(theme.accent, 0.6)),
        "shortfalls": line("dot", theme.muted),
        "missedTargets": marker("circle-cross-open", 12, theme.muted),
        "trails": line("solid", theme.accent),
        "gaps": line("dot", theme.accent),
        "targets": marker("circle-cross-open", 18, theme.accent) | {"name": "Target"},
        "bests": {"mode": "markers", "marker": {"symbol": "diamond", "size": 11, "color": theme.accent}}
        | {"name": "Best so far"},
        "highlighted": marker("circle-open", 15, theme.accent) | {"name": "Picked in a chart"},
        "selection": marker("circle-open", 21, theme.text),
    }
    return [
        trace | {"type": "scatter", "uid": uid, "hoverinfo": "skip", "showlegend": "name" in trace}
        for uid, trace in traces.items()
    ]
