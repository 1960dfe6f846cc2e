"""``isgen gaps``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from isgen.cli import sources
from isgen.cli.files import check_writable, write_whole
from isgen.cli.groups import with_option_group
from isgen.cli.output import JsonFlag, position, print_json, print_rows
from isgen.cli.request import SearchOptions
from isgen.console import progress_bar, say
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.arrays import Point
    from isgen.store.records import Json

CONTEXT = {"ignore_unknown_options": True}
"""An option cannot take any number of values, so the corners are arguments, and may start with a minus."""


@with_option_group
def gaps(
    options: SearchOptions,
    *,
    count: Annotated[int, typer.Option(metavar="N", help="How many datasets to generate: 1 to 200.")],
    within: Annotated[
        bool, typer.Option("--within", help="Keep inside the polygon whose corners follow, each as Z1,Z2.")
    ] = False,
    corners: Annotated[list[str] | None, typer.Argument(metavar="[Z1,Z2]...", hidden=True)] = None,
    file_format: Annotated[
        Literal["csv", "arff", "parquet"], typer.Option("--format", help="Of the datasets in the ZIP.")
    ] = "csv",
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="Where to write them.", readable=False)],
    as_json: JsonFlag = False,
) -> None:
    """Generate datasets at the emptiest spots within reach.

    They are written as a ZIP, with their recipes and a manifest, and kept on the map.
    """
    outline = _outline(within, corners or [])
    check_writable(out)
    request = options.request_for(target=(0, 0))
    with sources.services() as services:
        plan = services.gaps.plan(request, count, outline)
        with progress_bar(count) as advance:
            filled = services.gaps.run(plan, on_dataset=lambda made: advance(position(made.z)))
        manifest = services.gaps.manifest(filled.dataset_ids, file_format)
        write_whole(out, services.gaps.archive(filled.dataset_ids, file_format))
    before, after = filled.coverage_before, filled.coverage_after
    if as_json:
        print_json({"coverage_before": before, "coverage_after": after, "datasets": manifest})
    else:
        print_rows([_row(entry) for entry in manifest], as_json=False, empty="")
        reached = sum(entry["reached"] for entry in manifest)
        print(f"Reached {reached} of {count}. Coverage went from {before:.1%} to {after:.1%}.")
    say(f"Wrote {out}, and kept its datasets on the map.")


def _outline(within: bool, words: list[str]) -> "list[Point] | None":
    for word in words:
        if word.startswith("--") or not within:
            raise InputError(f"Unexpected {word!r}. See `isgen gaps --help`.")
    return [_corner(corner) for corner in " ".join(words).split()] if within else None


def _corner(text: str) -> "Point":
    try:
        z1, z2 = map(float, text.split(","))
    except ValueError:
        raise InputError(f"A corner of --within is two numbers, such as -1,0.5, not {text!r}.") from None
    return z1, z2


def _row(entry: "Json") -> dict[str, object]:
    return {
        "name": entry["name"],
        "target": (entry["target_z1"], entry["target_z2"]),
        "z": (entry["z1"], entry["z2"]),
        "reached": "yes" if entry["reached"] else "no",
        **{size: entry[size] for size in ("rows", "continuous", "categorical", "classes")},
    }
