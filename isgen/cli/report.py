"""``isgen report``."""

from pathlib import Path
from typing import Annotated

import typer

from isgen._support.console import say
from isgen._support.files import check_writable, write_whole
from isgen._support.text import file_stem
from isgen.cli import sources
from isgen.cli.output import FigureWidth, JsonFlag, print_json
from isgen.cli.runs import MetricName
from isgen.cli.space import FlawedFlag


def report(
    name: Annotated[str, typer.Argument(metavar="NAME", help="Any algorithm that has runs.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="NAME-report.html by default.", readable=False)
    ] = None,
    rivals: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Compare with these. By default the map's, and five tuned ones."),
    ] = None,
    metric: MetricName = "error",
    threshold: Annotated[
        float, typer.Option(metavar="T", help="The highest error that counts as good.")
    ] = 0.2,
    generated: Annotated[bool, typer.Option("--generated", help="Count generated datasets too.")] = False,
    flawed: FlawedFlag = False,
    dataset: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Count only this dataset. May be repeated.")
    ] = None,
    min_rows: Annotated[
        int, typer.Option(metavar="N", min=0, help="Count only datasets of so many rows.")
    ] = 0,
    table: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="Also write the rivals' table, as .csv or .tex.", readable=False),
    ] = None,
    dataset_table: Annotated[
        list[Path] | None,
        typer.Option(
            metavar="FILE", help="Also write each dataset's results, as .csv or .tex.", readable=False
        ),
    ] = None,
    diagram: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also save the mean ranks, as `plot` does.", readable=False),
    ] = None,
    width: FigureWidth = 85.0,
    as_json: JsonFlag = False,
) -> None:
    """Write one HTML page on an algorithm: footprints, rivals, ranks, and what goes with its losses."""
    from isgen.plots.printing import check_figure_file, figure_file
    from isgen.reporting import Findings, report_of
    from isgen.reporting.document import check_table_file
    from isgen.services.spaces.spaces import Selection

    out, tables = out or Path(f"{file_stem(name)}-report.html"), table or []
    dataset_tables = dataset_table or []
    files = [out, *tables, *dataset_tables, *filter(None, [diagram])]
    for path in (*tables, *dataset_tables):
        check_table_file(path)
    if diagram:
        check_figure_file(diagram, width)
    for path in files:
        check_writable(path)
    with sources.services() as services:
        selection = Selection(generated, flawed, tuple(dataset or ()), min_rows)
        found = Findings(services, name, metric, threshold, selection, rivals or ())
        made, summary = report_of(found), found.to_json()
    if diagram:
        write_whole(diagram, figure_file(made.diagram, diagram, width))
    write_whole(out, made.html.encode())
    for path in tables:
        made.save_table(path)
    for path in dataset_tables:
        made.save_dataset_table(path)
    if as_json:
        print_json(summary | {"protocol": made.protocol, "out": str(out)})
    for trouble in (*made.unavailable.values(), *found.study.notes):
        say(f"Note: {trouble}")
    say(f"{made} Wrote {', '.join(map(str, files))}.")
