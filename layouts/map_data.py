"""What assets/map.js draws: the stored datasets, and over them the traces that it fills as searches move."""

from collections.abc import Sequence
from typing import Any

from isgen.plots import Figure, Theme
from isgen.plots.style import Trace
from isgen.services import GenerateJob


def map_base(figure: Figure, theme: Theme, space: str, *, view_only: bool) -> dict[str, Any]:
    # A zoom lasts until the space changes.
    shown = figure | {"layout": figure["layout"] | {"uirevision": space}}
    return {"figure": shown, "overlays": _overlay_traces(theme), "space": space, "viewOnly": view_only}


def _overlay_traces(theme: Theme) -> list[Trace]:
    def marker(symbol: str, size: int, colour: str) -> Trace:
        return {
            "mode": "markers",
            "marker": {"symbol": symbol, "size": size, "color": colour, "line": {"width": 2}},
        }

    def line(dash: str, colour: str) -> Trace:
        return {"mode": "lines", "line": {"dash": dash, "color": colour, "width": 1.2}}

    traces = {
        "shortfalls": line("dot", theme.muted),
        "missedTargets": marker("circle-cross-open", 12, theme.muted),
        "trails": line("solid", theme.accent),
        "gaps": line("dot", theme.accent),
        "targets": marker("circle-cross-open", 18, theme.accent) | {"name": "Target"},
        "bests": {"mode": "markers", "marker": {"symbol": "diamond", "size": 11, "color": theme.accent}}
        | {"name": "Best so far"},
        "selection": marker("circle-open", 21, theme.text),
    }
    return [
        trace | {"uid": uid, "hoverinfo": "skip", "showlegend": "name" in trace}
        for uid, trace in traces.items()
    ]


def searches(jobs: Sequence[GenerateJob]) -> dict[str, Any]:
    """A search is drawn only in the space that it runs in."""
    spaces = {job.request.space for job in jobs}
    return {
        "newest": max((job.id for job in jobs), default=0),
        "spaces": {space: _marks([job for job in jobs if job.request.space == space]) for space in spaces},
    }


def _marks(jobs: Sequence[GenerateJob]) -> dict[str, Any]:
    return {
        "active": [
            {"target": job.target, "trail": [step.z for step in job.history]} for job in jobs if job.active
        ],
        "missed": [
            [job.best.z, job.target] for job in jobs if job.best and job.state == "done" and not job.reached
        ],
    }
