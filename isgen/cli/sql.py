"""``isgen sql``."""

import sys
from typing import Annotated

import typer

from isgen._support.console import say
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json, print_rows


def sql(
    query: Annotated[
        str | None, typer.Argument(metavar="QUERY", help="One SELECT. - reads standard input.")
    ] = None,
    show_schema: Annotated[bool, typer.Option("--schema", help="List the tables and their columns.")] = False,
    examples: Annotated[bool, typer.Option("--examples", help="Print the paper's queries.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Ask the experiment database, read-only. The result is CSV."""
    from isgen.store.console.examples import EXAMPLES, schema

    if show_schema:
        columns = ((table, *column) for table, columns in schema().items() for column in columns.items())
        print_rows(
            [dict(zip(("table", "column", "type"), each, strict=True)) for each in columns],
            as_json=as_json,
            empty="",
        )
    elif examples and as_json:
        print_json(EXAMPLES)
    elif examples:
        print("\n\n".join(f"-- {title}\n{text};" for title, text in EXAMPLES.items()))
    else:
        _run(sys.stdin.read() if query == "-" else query, as_json)


def _run(query: str | None, as_json: bool) -> None:
    from isgen.services.experiments.shipped_loading import load_sweeps

    with sources.services() as services:
        load_sweeps(services.database)
        found = services.questions.query(query)
    if as_json:
        print_json([dict(zip(found.columns, row, strict=True)) for row in found.rows])
    else:
        sys.stdout.buffer.write(found.to_csv())
    if found.warning:
        say(found.warning)
