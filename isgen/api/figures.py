"""The map as a Plotly figure, for notebooks."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import plotly.graph_objects as go

from isgen._support.files import check_writable, write_whole
from isgen._support.text import chosen
from isgen.api.sources import Source, as_dataset
from isgen.errors import InputError
from isgen.evaluation.metrics import Metric
from isgen.generator import Generated
from isgen.plots import DARK, LIGHT, MapPoint
from isgen.plots.printing import COLUMN_MM, check_figure_file, figure_file
from isgen.services import open_services
from isgen.services.spaces.analysis import Population
from isgen.services.spaces.map_content import MapContent, MapQuestion
from isgen.services.spaces.spaces import Selection
from isgen.settings import Settings
from isgen.space import Measurement, measure_dataset
from isgen.space.footprints import GoodRule
from isgen.space.study import Kind

Extra = Source | Generated | Measurement
Footprint = str | tuple[str, Kind]
_HEIGHT = 640


def plot(
    colour: str | tuple[str, str] | None = None,
    *,
    footprint: Footprint | list[Footprint] | None = None,
    space: str = "paper",
    datasets: Extra | list[Extra] | Mapping[str, Extra] | None = None,
    metric: Metric = "error",
    threshold: float = 0.2,
    generated: bool | None = None,
    flawed: bool = False,
    dark: bool = False,
    arrows: bool = False,
    dimensions: Literal[2, 3] = 2,
    out: str | os.PathLike[str] | None = None,
    width: float = COLUMN_MM,
) -> go.Figure:
    """The map of your database, as the page draws it.

    Parameters
    ----------
    colour
        A size ("rows", "attributes", "classes"), a feature such as "n1", an algorithm's name for its error,
        "best", "family", "good", or a pair of names for the first one's error minus the second's.
    footprint
        A name, for where that algorithm is good, or ``(name, "best")``, or a list of those.
    space
        The name of the space, such as "winners".
    datasets
        Tables, or results of ``measure`` and ``generate``, alone, in a list, or in a dict by name. They are
        drawn as stars and not stored.
    metric
        "error", "weighted_error", "balanced_error", "log_loss", or "auc", which is shown as 1 − AUC.
    threshold
        The highest error that is good. For a table of costs, the share by which one may exceed the best.
    generated
        By default they are drawn, but count in no footprint. True counts them, and False hides them.
    flawed
        Whether the corpus's flawed tables count in footprints.
    dark
        Whether to draw it for a dark page.
    arrows
        Whether to show the direction in which each feature grows.
    dimensions
        With 3, a space that was fitted in three dimensions is drawn as a view that can be turned.
    out, width
        Also save it, as ``save_figure`` does.

    Examples
    --------
    >>> figure = plot("J48", footprint="RandF")
    >>> figure.data[0].name
    'RandF is good'
    """
    if out is not None:
        check_figure_file(Path(out), width)
        check_writable(Path(out))
    theme = DARK if dark else LIGHT
    with open_services(Settings.from_environment()) as services:
        space = services.spaces.known(space)
        ours = Selection(bool(generated), flawed)
        population: Population = ours if services.spaces.get(space).measurable else "table"
        rule = GoodRule(services.analysis.usual_rule(space, population), threshold)
        question = MapQuestion(space, population, metric, rule)
        content = MapContent(
            question, services.analysis, services.spaces, services.datasets, services.results
        )
        footprints = footprint if isinstance(footprint, list) else [] if footprint is None else [footprint]
        colouring, outlined = content.colour_named(colour), list(map(content.footprint_named, footprints))
        points = [point for point in content.points if generated is not False or point.origin != "generated"]
        points += [_point(content, name, extra) for name, extra in _named(datasets)]
        if chosen(str(dimensions), ("2", "3"), "number of dimensions") == "3":
            figure = content.solid_figure(points, colouring, theme)
        else:
            figure = content.figure(points, colouring, outlined, theme, arrows=arrows)
    drawn = go.Figure(figure).update_layout(height=_HEIGHT)
    if out is not None:
        save_figure(drawn, out, width=width)
    return drawn


def save_figure(figure: go.Figure, out: str | os.PathLike[str], *, width: float = COLUMN_MM) -> None:
    """Save the map or a report's diagram for a paper, with type of 7.5 points at its width.

    Parameters
    ----------
    figure
        From ``plot``, or a report's ``diagram``.
    out
        A file that ends in .pdf, .svg or .png, which need the extra ``figures`` and Chrome, or in .html.
    width
        In millimetres. One column by default.

    Examples
    --------
    >>> save_figure(plot("J48"), "map.html")
    """
    write_whole(Path(out), figure_file(figure, Path(out), width))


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
    space = content.spaces.measurable(content.space.name)
    try:
        found = extra if isinstance(extra, Measurement) else measure_dataset(as_dataset(extra), space=space)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if space.features.has_landmarkers and not found.landmarkers:
        raise InputError(
            f"{name} was measured without landmarkers. Give its table, or measure it in this space."
        )
    return MapPoint(f"given:{name}", name, "given", space.locate(found.values), found.values)
