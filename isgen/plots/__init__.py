"""Figures that the page, reports and notebooks share. Each is a JSON-safe dict that ``go.Figure`` accepts."""

from isgen.plots.colourings import COLOURINGS, DEFAULT_COLOURING, Colouring
from isgen.plots.instance_map import map_figure
from isgen.plots.points import MapPoint, Performance
from isgen.plots.preview import preview_figure
from isgen.plots.style import DARK, LIGHT, Figure, Theme

__all__ = [
    "COLOURINGS",
    "DARK",
    "DEFAULT_COLOURING",
    "LIGHT",
    "Colouring",
    "Figure",
    "MapPoint",
    "Performance",
    "Theme",
    "map_figure",
    "preview_figure",
]
