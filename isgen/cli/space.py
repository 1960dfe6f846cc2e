"""``isgen space``."""

from __future__ import annotations

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from isgen._support.console import say
from isgen._support.files import check_writable, write_whole
from isgen._support.text import counted
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.runs import MetricName
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.space.metadata import Better, StatedScale, Unit

app = typer.Typer(help="Fit, import, export, list and remove instance spaces.")

GeneratedFlag = Annotated[bool, typer.Option("--generated/--no-generated", help="Count generated datasets.")]
FlawedFlag = Annotated[bool, typer.Option("--flawed", help="Count the corpus's flawed tables.")]
UnitOption = Annotated[
    Literal["error", "percent", "cost"] | None,
    typer.Option(
        help="What a file's results are: rates from 0 to 1, rates in percent, or any other number.",
        case_sensitive=False,
    ),
]
BetterOption = Annotated[
    Literal["lower", "higher"] | None,
    typer.Option(help="Which of a file's results are better. Lower by default.", case_sensitive=False),
]


FeaturesOption = Annotated[
    Literal["paper", "landmarkers", "all"],
    typer.Option(help="Which features of the database's datasets to use.", case_sensitive=False),
]


def stated_scale(unit: Unit | None, better: Better | None, *, has_file: bool) -> StatedScale:
    from isgen.space.metadata import StatedScale

    if (unit or better) and not has_file:
        raise InputError("--unit and --better describe a metadata.csv of your own. Give one.")
    return StatedScale(unit, better)


@app.command()
def fit(
    file: Annotated[
        Path | None, typer.Argument(metavar="[METADATA.csv]", help="By default, the database's datasets.")
    ] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="The file's by default.")] = None,
    generated: GeneratedFlag = False,
    flawed: FlawedFlag = False,
    metric: MetricName = "error",
    as_json: JsonFlag = False,
    unit: UnitOption = None,
    better: BetterOption = None,
    features: FeaturesOption = "paper",
    select: Annotated[
        int | None, typer.Option(metavar="N", help="Keep only the N features that fit best, held out.")
    ] = None,
    differences: Annotated[
        bool, typer.Option("--differences", help="Fit to who leads, not to how high the errors are.")
    ] = False,
    dimensions: Annotated[
        int, typer.Option(metavar="2|3", help="With 3, the Spaces page has a view to turn.")
    ] = 2,
) -> None:
    """Fit a space to features and errors, report how well it fits, and keep it as a map."""
    from isgen._support.validation import parsed
    from isgen.data.reader.content import file_content
    from isgen.features.registry import FEATURE_SETS
    from isgen.services.spaces.spaces import Selection
    from isgen.space.fitting import FitOptions

    stated = stated_scale(unit, better, has_file=file is not None)
    options = parsed(FitOptions, {"select": select, "differences": differences, "dimensions": dimensions})
    if file and features != "paper":
        raise InputError("--features chooses among isgen's own features. A file brings its own.")
    with sources.services() as services:
        if file is None:
            record = services.spaces.fit_database(
                name or "database",
                selection=Selection(generated, flawed),
                metric=metric,
                features=FEATURE_SETS[features],
                options=options,
            )
        else:
            record = services.spaces.fit_file(file_content(file), name or file.stem, stated, options=options)
    for note in record.notes:
        say(f"Note: {note}")
    found = record.fit
    assert found is not None
    if as_json:
        figures = {"loss": found.loss, "r2": found.r2, "median_r2": found.median_r2}
        shape = {"kept": list(map(asdict, found.kept)), "dimensions": dimensions, "boundary": found.boundary}
        print_json({**figures, **shape, "name": record.name, "notes": record.notes})
    else:
        print(f"Loss {found.loss:.3f} on {record.instances:,} datasets, median R² {found.median_r2:.3f}")
        rows = [{"column": column, "R²": f"{r2:.3f}"} for column, r2 in found.r2.items()]
        print_rows(rows, as_json=False, empty="")
        for each in found.kept:
            print(f"Kept {each.name}. {each.reason}")
    use = "" if record.measurable else " It can only be viewed, since isgen cannot measure its features."
    say(f"Kept as the space {record.name!r}.{use}")


@app.command("import")
def import_table(
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="A copy on this machine.")] = None,
    published: Annotated[
        bool, typer.Option("--published", help="The paper's table, downloaded unless FILE is given.")
    ] = False,
    as_json: JsonFlag = False,
    unit: UnitOption = None,
    better: BetterOption = None,
) -> None:
    """Add the paper's 235 datasets to the map as a layer. Any other FILE is fitted, as by `space fit`."""
    from isgen.data.reader.content import file_content
    from isgen.services.spaces.published import CAVEAT, CREDIT, is_published

    content = None if file is None else file_content(file)
    if not published:
        if content is None:
            raise InputError("Give --published for the paper's table, or a metadata.csv of your own.")
        if not is_published(content):
            fit(file, as_json=as_json, unit=unit, better=better)
            return
    stated_scale(unit, better, has_file=False)
    with sources.services() as services:
        count = services.spaces.import_published(content)
    if as_json:
        print_json({"name": "published", "instances": count, "credit": CREDIT})
    say(f"Added the {count} published datasets of {CREDIT}. {CAVEAT}")


@app.command()
def export(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE.csv]", help="Standard output by default.", readable=False)
    ] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="The same.", readable=False)] = None,
    generated: GeneratedFlag = False,
    flawed: FlawedFlag = False,
    metric: MetricName = "error",
    keep_failed: Annotated[
        bool, typer.Option("--keep-failed", help="Write NaN for a failed run, and keep its dataset.")
    ] = False,
    as_json: JsonFlag = False,
    features: FeaturesOption = "paper",
) -> None:
    """Write the database's datasets, with their features and errors, as a metadata.csv."""
    from isgen.features.registry import FEATURE_SETS
    from isgen.services.spaces.spaces import Selection

    if file and out:
        raise InputError("Give the file once, with or without --out.")
    if out := out or file:
        check_writable(out)
    elif as_json:
        raise InputError("--json needs a file, since the CSV would share standard output with it.")
    with sources.services() as services:
        content, instances, notes = services.spaces.export(
            selection=Selection(generated, flawed),
            metric=metric,
            keep_failed=keep_failed,
            features=FEATURE_SETS[features],
        )
    for note in notes:
        say(f"Note: {note}")
    if out is None:
        sys.stdout.buffer.write(content)
        return
    write_whole(out, content)
    if as_json:
        print_json({"out": str(out), "instances": instances, "notes": notes})
    say(f"Wrote {counted(instances, 'dataset')} to {out}.")


@app.command("list")
def list_spaces(as_json: JsonFlag = False) -> None:
    """List the spaces that the map can show."""
    with sources.services() as services:
        records = services.spaces.list()
    rows = [
        {
            "name": record.name,
            "origin": record.origin,
            "instances": record.instances,
            "features": record.features_used,
            "median_r2": round(record.fit.median_r2, 3) if record.fit else None,
            "can_generate": record.measurable,
        }
        for record in records
    ]
    print_rows(rows, as_json=as_json, empty="No spaces.")


@app.command()
def remove(
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="A fitted space, or 'published' for that layer.")
    ],
    as_json: JsonFlag = False,
) -> None:
    """Remove a space. The datasets that were generated in it stay."""
    with sources.services() as services:
        services.spaces.remove(name)
    if as_json:
        print_json({"removed": [name]})
    say(f"Removed {name}.")
