"""A first look at a table: its two most telling attributes, coloured by class."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from isgen._support.arrays import Floats, Ints
from isgen.data import Attribute, Dataset
from isgen.plots.style import CLASS_COLOURS, LIGHT, Figure, Theme, Trace, axis, base_layout, plain, shortened

MOST_POINTS = 1_200
_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "triangle-down", "x")
_JITTER = 0.3
_MOST_TICKS = 12


def preview_figure(dataset: Dataset, theme: Theme = LIGHT) -> Figure:
    """A scatter plot of a table's two most telling attributes, with a trace for each class.

    Parameters
    ----------
    dataset
        The table. A large one is sampled.
    theme
        ``LIGHT`` or ``DARK``.

    Examples
    --------
    >>> from isgen.data.corpus import load_table
    >>> len(preview_figure(load_table("iris"))["data"])
    3
    """
    random = np.random.default_rng(0)
    rows = _sample(dataset.y, random)
    values, y = dataset.values[rows], dataset.y[rows]
    shown = [(dataset.attributes[column], values[:, column]) for column in _telling_columns(values, y)]
    if len(shown) == 1:
        shown.append((Attribute(dataset.class_name, dataset.classes), y.astype(np.float64)))
    (across, xs), (up, ys) = (
        (attribute, _jittered(attribute, column, random)) for attribute, column in shown
    )
    traces = []
    for rank, (name, codes) in enumerate(_class_groups(dataset)):
        drawn = np.isin(y, codes) & np.isfinite(xs) & np.isfinite(ys)
        traces.append(_class_trace(name, rank, xs[drawn], ys[drawn]))
    layout = base_layout(theme) | {
        "xaxis": _attribute_axis(across, theme),
        "yaxis": _attribute_axis(up, theme),
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "showlegend": True,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "dragmode": False,
    }
    return {"data": traces, "layout": layout}


def _sample(y: Ints, random: np.random.Generator) -> Ints:
    """All rows of a small table. Of a large one, a sample in which every class appears."""
    if len(y) <= MOST_POINTS:
        return np.arange(len(y))
    firsts = np.unique(y, return_index=True)[1]
    return np.union1d(firsts, random.choice(len(y), max(MOST_POINTS - len(firsts), 0), replace=False))


def _telling_columns(values: Floats, y: Ints) -> list[int]:
    """The column whose ranks the class explains best, then the best one that does not merely repeat it."""
    ranks = pd.DataFrame(values).rank(pct=True)
    ranks = (ranks - ranks.mean()).fillna(0.0)
    centred, class_means = ranks.to_numpy(), ranks.groupby(y).transform("mean").to_numpy()
    lengths = np.maximum(np.linalg.norm(centred, axis=0), 1e-9)
    explained = np.linalg.norm(class_means, axis=0) / lengths
    first = int(explained.argmax())
    correlation = centred.T @ centred[:, first] / (lengths * lengths[first])
    novelty = explained * np.maximum(1 - correlation**4, 0)
    novelty[first] = -1
    return [first, int(novelty.argmax())][: values.shape[1]]


def _jittered(attribute: Attribute, column: Floats, random: np.random.Generator) -> Floats:
    return column if attribute.labels is None else column + random.uniform(-_JITTER, _JITTER, len(column))


def _class_groups(dataset: Dataset) -> list[tuple[str, list[int]]]:
    """One group for each class, with the smallest classes together once the colours run out."""
    largest_first = np.argsort(-dataset.class_counts, kind="stable").tolist()
    alone = len(CLASS_COLOURS) - (dataset.n_classes > len(CLASS_COLOURS))
    by_name = sorted(largest_first[:alone], key=dataset.classes.__getitem__)
    names = shortened([dataset.classes[code] for code in by_name], 18)
    groups = [(plain(name), [code]) for name, code in zip(names, by_name, strict=True)]
    if rest := largest_first[alone:]:
        groups.append((f"{len(rest)} others", rest))
    return groups


def _class_trace(name: str, rank: int, xs: Floats, ys: Floats) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": xs.tolist(),
        "y": ys.tolist(),
        "hovertemplate": f"{name}<extra></extra>",
        "marker": {"color": CLASS_COLOURS[rank], "symbol": _SYMBOLS[rank], "size": 6, "opacity": 0.8},
    }


def _attribute_axis(attribute: Attribute, theme: Theme) -> dict[str, Any]:
    style = axis(plain(attribute.name, 32), theme) | {
        "automargin": True,
        "zeroline": False,
        "fixedrange": True,
    }
    if attribute.labels is None:
        return style
    codes = list(range(0, len(attribute.labels), 1 + (len(attribute.labels) - 1) // _MOST_TICKS))
    labels = shortened([attribute.labels[code] for code in codes], 10)
    return style | {"tickvals": codes, "ticktext": list(map(plain, labels))}
