"""``isgen plot``."""

from pathlib import Path
from typing import Annotated

import typer

from isgen._support.console import say
from isgen.cli import sources
from isgen.cli.output import FigureWidth, JsonFlag, print_json
from isgen.cli.runs import MetricName
from isgen.cli.space import FlawedFlag


def plot(
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="Ends in .pdf, .svg, .png or .html.", readable=False)
    ],
    colour: Annotated[
        str | None,
        typer.Option(metavar="C", help="A size, a feature, an algorithm, A:B, best, family or good."),
    ] = None,
    footprint: Annotated[
        list[str] | None, typer.Option(metavar="A", help="An algorithm, or A:best. May be repeated.")
    ] = None,
    space: sources.SpaceName = "paper",
    metric: MetricName = "error",
    threshold: Annotated[float, typer.Option(metavar="T", help="The highest error that is good.")] = 0.2,
    generated: Annotated[
        bool | None,
        typer.Option(help="Count generated datasets, or hide them. By default they are only drawn."),
    ] = None,
    flawed: FlawedFlag = False,
    arrows: Annotated[bool, typer.Option("--arrows", help="Show where each feature grows.")] = False,
    width: FigureWidth = 85.0,
    as_json: JsonFlag = False,
) -> None:
    """Save the map as a figure for a paper."""
    from isgen.api import figures

    figures.plot(
        colour,
        footprint=list(footprint or ()),
        space=space,
        metric=metric,
        threshold=threshold,
        generated=generated,
        flawed=flawed,
        arrows=arrows,
        out=out,
        width=width,
    )
    if as_json:
        print_json({"out": str(out)})
    say(f"Wrote {out}.")
