"""What assets/map.js draws: the stored datasets, and over them the traces that it fills as searches move."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from isgen.features import FEATURE_KEYS
from isgen.plots import Colouring, MapPoint, Theme, map_figure
from isgen.plots.style import Trace
from isgen.services import GenerateJob, MapPoints


def map_base(stored: MapPoints, colouring: Colouring, theme: Theme) -> dict[str, Any]:
    keys = ("rows", "attributes", "classes", *FEATURE_KEYS)
    values = np.column_stack([stored.rows, stored.attributes, stored.classes, stored.features]).tolist()
    columns = zip(stored.ids.tolist(), stored.names, stored.origins, stored.z.tolist(), values, strict=True)
    points = [
        MapPoint(id_, name, origin, (z1, z2), dict(zip(keys, row, strict=True)), stored.missed.get(id_))
        for id_, name, origin, (z1, z2), row in columns
    ]
    return {"figure": map_figure(points, colouring, theme), "overlays": _overlay_traces(theme)}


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
    return {
        "newest": max((job.id for job in jobs), default=0),
        "active": [
            {"target": job.target, "trail": [step.z for step in job.history]} for job in jobs if job.active
        ],
        "missed": [
            [job.best.z, job.target] for job in jobs if job.best and job.state == "done" and not job.reached
        ],
    }
