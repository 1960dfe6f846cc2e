"""The map as a Plotly figure, for notebooks."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

import plotly.graph_objects as go

from isgen.api import Source, measure
from isgen.errors import InputError
from isgen.experiments.metrics import Metric
from isgen.generator import Generated
from isgen.plots import DARK, LIGHT, Colouring, MapPoint, map_figure
from isgen.services import open_services
from isgen.services.spaces.analysis import Population
from isgen.services.spaces.map_content import MapContent, MapQuestion
from isgen.settings import Settings
from isgen.space import Measurement
from isgen.space.footprints.goodness import GoodRule
from isgen.space.study import KINDS, Kind
from isgen.text import chosen

Extra = Source | Generated | Measurement
_SUMMARIES = ("best", "good")
_HEIGHT = 640


def plot(
    colour: str | tuple[str, str] | None = None,
    *,
    footprint: str | tuple[str, Kind] | None = None,
    space: str = "paper",
    datasets: Extra | list[Extra] | Mapping[str, Extra] | None = None,
    metric: Metric = "weighted_error",
    threshold: float = 0.2,
    generated: bool = True,
    dark: bool = False,
) -> go.Figure:
    """The map of your database, as the page draws it.

    ``colour`` is a size ("rows", "attributes", "classes"), a feature such as "n1", an algorithm's name for
    its error, "best", "good", or a pair of names for the first one's error minus the second's.
    ``footprint`` is a name, for where it is good, or ``(name, "best")``.
    ``datasets`` are drawn as stars and not stored: tables, or results of ``measure`` and ``generate``,
    alone, in a list, or in a dict by name.
    """
    theme, rule = DARK if dark else LIGHT, GoodRule(threshold=threshold)
    with open_services(Settings.from_environment()) as services:
        space = chosen(space, [record.name for record in services.spaces.list()], "space")
        ours: Population = "all" if generated else "real"
        population = ours if services.spaces.get(space).measurable else "table"
        content = MapContent(services, MapQuestion(space, population, metric, rule))
        colouring = _colouring(content, colour)
        beneath = [] if footprint is None else content.outline(*_footprint(content, footprint), theme)
        points = [point for point in content.points if generated or point.origin != "generated"]
        points += [_point(content, name, extra) for name, extra in _named(datasets)]
    return go.Figure(map_figure(points, colouring, theme, beneath)).update_layout(height=_HEIGHT)


def _colouring(content: MapContent, colour: object) -> Colouring:
    if isinstance(colour, tuple | list) and len(colour) == 2:
        first, second = (chosen(name, content.algorithms, "algorithm") for name in colour)
        return content.colouring("difference", (first, second))
    keys = _keys(content) | {key: key for key in _SUMMARIES}
    name = next(iter(keys)) if colour is None else chosen(colour, [*keys, *content.algorithms], "colour")
    return content.colouring(keys[name]) if name in keys else content.colouring("error", (name, name))


def _keys(content: MapContent) -> dict[str, str]:
    """By the names that users know: the columns of an imported table go by their own."""
    names: Collection[str] = content.values if content.space.measurable else content.space.feature_names
    return dict(zip(names, content.values, strict=True))


def _footprint(content: MapContent, footprint: object) -> tuple[str, Kind]:
    name, kind = footprint if isinstance(footprint, tuple) and len(footprint) == 2 else (footprint, "good")
    return chosen(name, content.algorithms, "algorithm"), chosen(kind, KINDS, "kind of footprint")


def _named(datasets: Extra | list[Extra] | Mapping[str, Extra] | None) -> list[tuple[str, Extra]]:
    if datasets is None:
        return []
    if isinstance(datasets, Mapping):
        return [(str(name), extra) for name, extra in datasets.items()]
    return [
        (Path(extra).name if isinstance(extra, str | os.PathLike) else f"Dataset {number}", extra)
        for number, extra in enumerate(datasets if isinstance(datasets, list) else [datasets], 1)
    ]


def _point(content: MapContent, name: str, extra: Extra) -> MapPoint:
    space = content.services.spaces.measurable(content.space.name)
    if isinstance(extra, Generated):
        extra = extra.measurement
    try:
        found = extra if isinstance(extra, Measurement) else measure(extra)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    sizes = {"rows": found.rows, "attributes": found.attributes, "classes": found.classes}
    return MapPoint(f"given:{name}", name, "given", space.position(found.vector), {**sizes, **found.features})
