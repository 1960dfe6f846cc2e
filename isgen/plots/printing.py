"""The page's figures, fitted to a column of a paper and saved as files."""

from pathlib import Path

import numpy as np
import plotly.graph_objects as go

from isgen.errors import InputError, IsgenError
from isgen.plots.layers import REGION

SUFFIXES = (".pdf", ".svg", ".png", ".html")
COLUMN_MM, LEAST_MM, MOST_MM = 85.0, 60.0, 500.0
PIXELS_PER_MM = 96 / 25.4
PNG_DPI = 600
_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_TYPE_PIXELS = 10
"""7.5 points on paper."""
_SHRINKING = _TYPE_PIXELS / 12
_MARKER_SHRINKING, _MAP_SHAPE = 0.55, 1.05
_KEY_PIXELS, _LETTER_PIXELS, _LINE_PIXELS, _AXIS_PIXELS = 44, 5.6, 19, 36


def check_figure_file(path: Path, width: float) -> None:
    """Refuse before any work what ``figure_file`` would."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot tell the format of {path}. End its name in {', '.join(SUFFIXES)}.")
    if not LEAST_MM <= width <= MOST_MM:
        raise InputError(f"The width must be from {LEAST_MM:g} to {MOST_MM:g} millimetres, not {width:g}.")


def figure_file(figure: go.Figure, path: Path, width: float) -> bytes:
    """The content for this path. HTML keeps the figure as it is, and the others are ``width`` mm wide."""
    check_figure_file(path, width)
    if (form := path.suffix.lower()[1:]) == "html":
        return str(figure.to_html(include_plotlyjs=True)).encode()
    try:
        import kaleido
        from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError
    except ImportError:
        raise IsgenError(
            f"Saving as {form.upper()} needs kaleido. HTML does without.",
            'Run `pip install ".[figures]"` in the folder of isgen.',
        ) from None
    printed = for_print(figure, round(width * PIXELS_PER_MM))
    size = {"width": printed.layout.width, "height": printed.layout.height}
    options = {"format": form, "scale": PNG_DPI / 96 if form == "png" else 1, **size}
    try:
        return bytes(kaleido.calc_fig_sync(printed, opts=options, kopts={"mathjax": False}))
    except (ChromeNotFoundError, BrowserFailedError, BrowserClosedError, FileNotFoundError):
        raise IsgenError(
            f"Saving as {form.upper()} needs Chrome or Chromium, and none could be started. Install one, run "
            "kaleido_get_chrome, or set BROWSER_PATH to it. HTML does without."
        ) from None


def for_print(figure: go.Figure, width: int) -> go.Figure:
    """A copy with small type and marks, in the text's colour, and without WebGL, which PDF would blur."""
    content = figure.to_dict()
    traces = [each | {"type": "scatter"} if each["type"] == "scattergl" else each for each in content["data"]]
    printed = go.Figure(traces, content["layout"])
    ink = printed.layout.hoverlabel.font.color or printed.layout.font.color
    printed.update_layout(width=width, font={"family": _FONT, "size": _TYPE_PIXELS, "color": ink})
    printed.update_xaxes(title_font_size=_TYPE_PIXELS).update_yaxes(title_font_size=_TYPE_PIXELS)
    printed.update_annotations(font_size=_TYPE_PIXELS)
    if printed.layout.yaxis.scaleanchor:
        _fit_map(printed, width)
    else:
        is_solid = any(trace.type == "scatter3d" for trace in printed.data)
        printed.layout.height = width if is_solid else printed.layout.height or width
        margin = printed.layout.margin
        margin.update({side: round(_SHRINKING * margin[side]) for side in "lrt" if margin[side]})
    return printed


def _fit_map(figure: go.Figure, width: int) -> None:
    """The legend goes above the map, and the colour bar close beside it."""
    _key_regions(figure)
    _shrink_marks(figure)
    keys = [trace.name for trace in figure.data if trace.name and trace.showlegend is not False]
    top, right = 6 + _LINE_PIXELS * _legend_lines(keys, width), _shrink_colour_bar(figure)
    height = top + _AXIS_PIXELS + round(_MAP_SHAPE * (width - _AXIS_PIXELS - right))
    margin = {"l": _AXIS_PIXELS, "r": right, "t": top, "b": _AXIS_PIXELS}
    legend = {"y": 1, "traceorder": "normal"}  # In groups, the footprints' keys would stand in one column.
    figure.update_layout(height=height, margin=margin, legend=legend)
    for axis in (figure.layout.xaxis, figure.layout.yaxis):
        axis.title.update(standoff=2, text=_within(axis.title.text or "", height - top))


def _key_regions(figure: go.Figure) -> None:
    """A region's label would hide the points, so it gets a key. Beside a footprint it would look like one."""
    figure.data = [trace for trace in figure.data if getattr(trace, "mode", None) != "text"]
    if any(trace.meta != REGION for trace in figure.select_traces({"fill": "toself"})):
        figure.data = [trace for trace in figure.data if trace.meta != REGION]
    for region in figure.select_traces({"meta": REGION}):
        region.update(name=f"{region.name} win most often", showlegend=True)


def _shrink_marks(figure: go.Figure) -> None:
    """One kind of point needs no key."""
    for trace in figure.select_traces({"type": "scatter"}):
        if trace.marker.size is not None:
            trace.marker.update(size=np.multiply(_MARKER_SHRINKING, trace.marker.size), line_width=0.3)
        trace.update(line_width=min(trace.line.width or 1, 1), legend="legend")
    kinds = [trace for trace in figure.data if trace.legendgroup and trace.showlegend is None]
    if len(kinds) == 1:
        kinds[0].showlegend = False


def _shrink_colour_bar(figure: go.Figure) -> int:
    """Gives the pixels that it then takes. Bands that name themselves need no title."""
    bar = figure.layout.coloraxis.colorbar
    ticks = bar.ticktext or ["0.00"]
    lines = "<br>".join(ticks).split("<br>")
    overhang = _TYPE_PIXELS * 2 if len(lines) > len(ticks) else 0
    bar.update(thickness=7, len=1, xpad=4, ypad=overhang, title_font_size=_TYPE_PIXELS)
    if has_bands := bar.title.side == "top":
        bar.title.text = ""
    return round(_LETTER_PIXELS * max(map(len, lines))) + (18 if has_bands else 36)


def _legend_lines(keys: list[str], width: int) -> int:
    """Plotly gives all keys the width of the widest, once they need more than a line."""
    widths = [_KEY_PIXELS + _LETTER_PIXELS * len(key) for key in keys]
    return min(len(keys), 1) if sum(widths) <= width else -(-len(keys) // max(int(width // max(widths)), 1))


def _within(title: str, pixels: int) -> str:
    """An axis's title, or one of its clauses if the whole does not fit."""
    shorter = title, f"{title.partition(',')[0]} →", title.partition(" · ")[2] or title
    return next((each for each in shorter if _LETTER_PIXELS * len(each) <= pixels), min(shorter, key=len))
