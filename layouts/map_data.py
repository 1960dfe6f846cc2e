"""What assets/map.js draws: the stored datasets, and over them the traces that it fills as searches move."""

from collections.abc import Sequence
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from isgen.generator import Reach
from isgen.generator.result import has_reached
from isgen.plots import Figure, Theme
from isgen.plots.style import Trace, translucent
from isgen.services import Batch, DatasetRecord, GenerateJob


def map_base(figure: Figure, theme: Theme, space: str, *, view_only: bool) -> dict[str, Any]:
    # A zoom lasts until the space changes.
    layout = figure["layout"] | {"uirevision": space}
    return {
        "figure": figure | {"layout": layout},
        "underlays": _underlay_traces(theme),
        "overlays": _overlay_traces(theme),
        "space": space,
        "viewOnly": view_only,
    }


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


def reach_rings(reach: Reach) -> dict[str, list[list[list[float]]]]:
    return {"usual": _rings(reach.usual), "any": _rings(reach.any)}


def _rings(region: BaseGeometry) -> list[list[list[float]]]:
    """A hole winds against its island, so the fill leaves it out."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(region)))
    return [shapely.get_coordinates(ring).round(3).tolist() for ring in rings]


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
        trace | {"uid": uid, "hoverinfo": "skip", "showlegend": "name" in trace}
        for uid, trace in traces.items()
    ]


def fresh_samples(record: DatasetRecord, space: str) -> dict[str, object] | None:
    study = record.generation.study if record.generation else None
    return {"id": record.id, "space": space, "positions": study.fresh} if study else None


def searches(jobs: Sequence[GenerateJob], batches: Sequence[Batch]) -> dict[str, Any]:
    """A search is drawn only in the space that it runs in."""
    spaces = {job.request.space for job in jobs} | {batch.space for batch in batches}
    return {
        "newest": max((job.id for job in jobs), default=0),
        "spaces": {
            space: _marks([job for job in jobs if job.request.space == space])
            | {"planned": [z for batch in batches if batch.space == space for z in batch.waiting]}
            for space in spaces
        },
    }


def _marks(jobs: Sequence[GenerateJob]) -> dict[str, Any]:
    ended = [(job.best, job.target) for job in jobs if job.best and job.target and job.state == "done"]
    return {
        "active": [
            {"target": job.target, "trail": [step.z for step in job.history]} for job in jobs if job.active
        ],
        "missed": [[best.z, target] for best, target in ended if not has_reached(best.mse, None)],
    }
