"""``isgen report``."""

from pathlib import Path
from typing import Annotated

import typer

from isgen.cli import sources
from isgen.cli.files import check_writable, write_whole
from isgen.cli.output import JsonFlag, print_json
from isgen.cli.runs import MetricName
from isgen.console import say
from isgen.text import file_stem


def report(
    name: Annotated[str, typer.Argument(metavar="NAME", help="An algorithm on the map.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.html", help="NAME-report.html by default.", readable=False)
    ] = None,
    metric: MetricName = "weighted_error",
    threshold: Annotated[
        float, typer.Option(metavar="T", help="The highest error that counts as good.")
    ] = 0.2,
    generated: Annotated[bool, typer.Option("--generated", help="Count generated datasets too.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Write one HTML page on an algorithm: footprints, rivals, ranks, and what goes with its losses."""
    from isgen.services.report import Findings, report_html

    out = out or Path(f"{file_stem(name)}-report.html")
    check_writable(out)
    with sources.services() as services:
        found = Findings(
            services.analysis,
            services.algorithms,
            services.datasets,
            services.results,
            name,
            metric,
            threshold,
            generated=generated,
        )
        write_whole(out, report_html(found).encode())
        if as_json:
            print_json(found.to_json() | {"out": str(out)})
    say(f"{found.name} takes place {found.place} of {len(found.algorithms)} by mean rank. Wrote {out}.")
