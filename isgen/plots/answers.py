"""The charts of the Experiments page. A point's customdata is its experiment's id and its dataset's."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from isgen._support.arrays import Floats
from isgen.plots.style import (
    CLASS_COLOURS,
    Figure,
    Theme,
    Trace,
    axis,
    base_layout,
    blue,
    plain,
    shortened,
)

_WEBGL_FROM = 3000
_JITTER = 0.3
_ROW_PIXELS = 21
_MOST_GROUPS = 60
_EXPORT_WIDTH, _TITLE_PIXELS = 900, 36


def spread_figure(
    frame: pd.DataFrame, measure: str, higher_is_better: bool, baseline: float | None, theme: Theme
) -> Figure:
    """A line of points for each algorithm, the best at the top."""
    best = frame.groupby("algorithm").score.agg("max" if higher_is_better else "min")
    order = list(best.sort_values(ascending=higher_is_better).index)
    place, usual = frame.algorithm.map(order.index), frame.is_default.astype(bool)
    frame = frame.assign(
        y=place + np.where(usual, 0, _jitter(len(frame))), label=frame.algorithm + " " + frame.settings
    )
    traces = [
        _points(frame[~usual], "score", "y", blue(theme), "Other settings", shown=["score"]),
        _points(
            frame[usual],
            "score",
            "y",
            theme.accent,
            "Default settings",
            shown=["score"],
            symbol="diamond",
            size=9,
        ),
    ]
    figure = _figure(traces, measure, "", theme, _rule("x", baseline, "Majority class", theme))
    figure["layout"]["yaxis"] |= _named_ticks(order)
    figure["layout"]["height"] = _height(len(order))
    return figure


def pair_figure(
    frame: pd.DataFrame, names: tuple[str, str], measure: str, signs: pd.Series, theme: Theme
) -> Figure:
    first, second = shortened(names, 28)
    frame = frame.assign(label=frame.dataset, eid=frame.eid_a)
    sides = (
        (1, f"{first} wins", blue(theme)),
        (0, "Tie", theme.muted),
        (-1, f"{second} wins", CLASS_COLOURS[1]),
    )
    traces = [
        _points(frame[signs == sign], "score_b", "score_a", colour, name) for sign, name, colour in sides
    ]
    low, high = (float(end(frame[["score_a", "score_b"]].to_numpy())) for end in (np.min, np.max))
    diagonal = {
        "type": "line",
        "x0": low,
        "y0": low,
        "x1": high,
        "y1": high,
        "line": _dashed(theme),
        "layer": "below",
    }
    return _figure(traces, f"{second}: {measure}", f"{first}: {measure}", theme, [diagonal])


def ranking_figure(frame: pd.DataFrame, measure: str, theme: Theme) -> Figure:
    frame = frame[::-1]
    deviation = np.sqrt(frame.variance.astype(float).fillna(0))
    trace = _points(
        frame.assign(y=range(len(frame)), label=frame.algorithm),
        "mean",
        "y",
        blue(theme),
        "",
        shown=["mean"],
        size=10,
    )
    trace["error_x"] = {"array": deviation.tolist(), "color": theme.muted, "thickness": 1, "width": 3}
    title = f"{measure}: mean and standard deviation over the sources" if deviation.any() else measure
    figure = _figure([trace], title, "", theme)
    figure["layout"]["yaxis"] |= _named_ticks(list(frame.algorithm))
    figure["layout"]["height"] = _height(len(frame))
    return figure


def effect_figure(
    frame: pd.DataFrame,
    means: Mapping[object, float],
    parameter: str,
    measure: str,
    baseline: float | None,
    theme: Theme,
) -> Figure:
    """The values stand at equal steps, since they mostly grow by factors."""
    values = sorted(set(frame.value))
    place = frame.value.map({value: index for index, value in enumerate(values)})
    frame = frame.assign(
        x=place + 0.6 * _jitter(len(frame)), label=frame.get("settings", frame.get("dataset"))
    )
    line = {"x": list(range(len(values))), "y": list(map(means.get, values))}
    traces = [
        _points(frame, "x", "score", blue(theme), "Runs" if "eid" in frame else "Datasets", shown=["score"]),
        {"type": "scatter", **line, "name": "Mean", "hoverinfo": "y"}
        | {"mode": "lines+markers", "line": {"color": theme.accent, "width": 2}},
    ]
    figure = _figure(traces, parameter, measure, theme, _rule("y", baseline, "Majority class", theme))
    figure["layout"]["xaxis"] |= _named_ticks(
        [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
    )
    return figure


def any_figure(
    frame: pd.DataFrame, x: str, y: str, theme: Theme, titles: tuple[str, str] | None = None
) -> Figure:
    """Bars where each name has one number, and otherwise points."""
    text = [name for name in frame if frame[name].dtype.kind not in "fiub"]
    frame = frame.dropna(subset=[x, y])
    drawn: dict[str, Any] = {"label": frame[text[0]].astype(str) if text else ""}
    ticks = {}
    for key, name in (("x", x), ("y", y)):
        drawn[f"_{key}"] = frame[name]
        if name in text:
            codes, names = pd.factorize(frame[name])
            repeats = len(names) < len(frame)
            drawn[f"_{key}"], ticks[key] = codes + repeats * _jitter(len(frame)), list(map(str, names))
    shown = [f"_{key}" for key in "xy" if key not in ticks]
    trace = _points(frame.assign(**drawn), "_x", "_y", blue(theme), "", shown=shown)
    if list(ticks) == ["x"] and len(ticks["x"]) == len(frame) <= _MOST_GROUPS:
        trace = {key: trace[key] for key in trace if key != "mode"} | {
            "type": "bar",
            "marker": {"color": blue(theme)},
        }
    figure = _figure([trace], *(titles or (x, y)), theme)
    for key, name in (("x", x), ("y", y)):
        if key in ticks:
            many = len(ticks[key]) > _MOST_GROUPS
            figure["layout"][f"{key}axis"] |= {"showticklabels": False} if many else _named_ticks(ticks[key])
        elif (
            trace["type"] != "bar"
            and frame[name].min() > 0
            and frame[name].max() > 50 * frame[name].min() >= 50
        ):
            figure["layout"][f"{key}axis"] |= {"type": "log", "dtick": "D2", "tickformat": ","}
    return figure


def for_export(figure: Figure, title: str) -> Figure:
    """A copy under a title, and without WebGL, which would put a bitmap into an SVG."""
    traces = [each | {"type": "scatter"} if each["type"] == "scattergl" else each for each in figure["data"]]
    layout = figure["layout"]
    heading = {"text": plain(title, 120), "x": 0.01, "y": 1, "yanchor": "top", "pad": {"t": 12}}
    changes = {
        "title": heading | {"font": {"size": 14}},
        "margin": layout["margin"] | {"t": layout["margin"]["t"] + _TITLE_PIXELS},
        "width": _EXPORT_WIDTH,
        "height": layout["height"] + _TITLE_PIXELS,
    }
    return {"data": traces, "layout": layout | changes}


def _points(
    frame: pd.DataFrame,
    x: str,
    y: str,
    colour: str,
    name: str,
    shown: Sequence[str] | None = None,
    **marker: Any,
) -> Trace:
    """``shown`` are the coordinates that mean something to a reader."""
    ids = (
        frame.reindex(columns=["eid", "did"])
        .apply(pd.to_numeric, errors="coerce")
        .fillna(0)
        .clip(0, 2**31)
        .astype(int)
    )
    numbers = ", ".join(
        f"%{{{key}:.4~g}}" for key, column in (("x", x), ("y", y)) if shown is None or column in shown
    )
    return {
        "type": "scattergl" if len(frame) >= _WEBGL_FROM else "scatter",
        "mode": "markers",
        "name": plain(name),
        "showlegend": bool(name),
        "x": frame[x].tolist(),
        "y": frame[y].tolist(),
        "customdata": ids.to_numpy().tolist(),
        "hovertext": [plain(str(label), 200).replace(', "', '<br>"') for label in frame.label],
        "hovertemplate": f"<b>{numbers}</b><br>%{{hovertext}}<extra></extra>",
        "marker": {"color": colour, "size": 7, "opacity": 0.45 if len(frame) > 400 else 0.8} | marker,
    }


def _figure(traces: list[Trace], x: str, y: str, theme: Theme, shapes: Sequence[object] = ()) -> Figure:
    layout = base_layout(theme) | {
        "xaxis": axis(plain(x, 90), theme) | {"automargin": True},
        "yaxis": axis(plain(y), theme) | {"automargin": True},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "margin": {"l": 8, "r": 36, "t": 28, "b": 8},
        "shapes": list(shapes),
        "dragmode": "select",
        "height": 420,
    }
    return {"data": traces, "layout": layout}


def _rule(along: str, value: float | None, name: str, theme: Theme) -> list[object]:
    across = "y" if along == "x" else "x"
    ends = {f"{along}0": value, f"{along}1": value, f"{across}0": 0, f"{across}1": 1, f"{across}ref": "paper"}
    return (
        []
        if value is None
        else [{"type": "line", "line": _dashed(theme), "name": name, "showlegend": True} | ends]
    )


def _dashed(theme: Theme) -> dict[str, object]:
    return {"color": theme.muted, "width": 1.2, "dash": "dash"}


def _named_ticks(names: Sequence[str]) -> dict[str, object]:
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(plain, shortened(names, 28)))}
    return ticks | {"range": [-0.7, len(names) - 0.3], "zeroline": False}


def _height(rows: int) -> int:
    return max(320, 90 + _ROW_PIXELS * rows)


def _jitter(count: int) -> Floats:
    return np.random.default_rng(0).uniform(-_JITTER, _JITTER, count)
