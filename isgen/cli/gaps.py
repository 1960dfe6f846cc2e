"""``isgen gaps``."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from isgen._support.console import progress_bar, say
from isgen._support.files import check_writable
from isgen.cli import sources, suite_writing
from isgen.cli.output import JsonFlag, position, print_json, print_rows
from isgen.cli.request import with_setting_flags
from isgen.errors import InputError, IsgenError

if TYPE_CHECKING:
    from isgen._support.arrays import Point
    from isgen.generator import Generated
    from isgen.store.records import Json

CONTEXT = {"ignore_unknown_options": True}
"""An option cannot take any number of values, so the corners are arguments, and may start with a minus."""


@with_setting_flags
def gaps(
    *,
    settings: dict[str, Any],
    count: Annotated[int, typer.Option(metavar="N", help="How many datasets to generate: 1 to 200.")],
    within: Annotated[
        bool, typer.Option("--within", help="Keep inside the polygon whose corners follow, each as Z1,Z2.")
    ] = False,
    corners: Annotated[list[str] | None, typer.Argument(metavar="[Z1,Z2]...", hidden=True)] = None,
    file_format: suite_writing.SuiteFormat = "csv",
    baselines: suite_writing.BaselinesFlag = True,
    author: suite_writing.Author = None,
    out: suite_writing.SuiteOut,
    as_json: JsonFlag = False,
) -> None:
    """Generate datasets at the emptiest spots that sound tables reach.

    They are written as a suite, and kept on the map.
    """
    from isgen.generator import GeneratorSettings
    from isgen.services.jobs.outages import outlast_outage
    from isgen.store import StorageError
    from isgen.suites.command import gaps_command
    from isgen.suites.writing import Provenance, check_author

    outline = _outline(within, corners or [])
    check_writable(out)
    author = check_author(author)
    checked = GeneratorSettings.of(**settings)
    with sources.services() as services:
        plan = services.gaps.plan(checked, count, outline)
        command = gaps_command(
            replace(checked, seed=plan.requests[0].settings.seed), count, outline, file_format
        )
        kept: list[Generated] = []
        try:
            with progress_bar(count) as advance:

                def note(made: "Generated") -> None:
                    kept.append(made)
                    advance(position(made.z))

                filled = services.gaps.run(plan, on_dataset=note)
            names = outlast_outage(partial(services.gaps.names, filled.dataset_ids))
            manifest = outlast_outage(
                lambda: suite_writing.write_suite(
                    services,
                    names,
                    Provenance(command, author=author),
                    out,
                    file_format,
                    suite_writing.usual_baselines(baselines),
                )
            )
        except StorageError as error:
            raise IsgenError(f"{error} {_what_is_left(len(kept), count)}") from error
        except KeyboardInterrupt:
            say(_what_is_left(len(kept), count))
            raise
    before, after = filled.coverage_before, filled.coverage_after
    if as_json:
        datasets = suite_writing.with_quality(manifest, filled.generated)
        print_json({"coverage_before": before, "coverage_after": after, "datasets": datasets})
    else:
        print_rows([_row(entry) for entry in manifest], as_json=False, empty="")
        reached = sum(entry["reached"] for entry in manifest)
        unsound = sum(not entry["sound"] for entry in manifest)
        flaw = f", with {unsound} not sound" if unsound else ""
        print(f"Reached {reached} of {count}{flaw}. Coverage went from {before:.1%} to {after:.1%}.")
    suite_writing.warn_of_unsound(manifest)
    say(f"Wrote {out}, and kept its datasets on the map.")


def _what_is_left(kept: int, count: int) -> str:
    if not kept:
        return "No dataset was kept and no suite was written. Run the same command again."
    rest = f" The same command with `--count {count - kept}` fills the other gaps." if kept < count else ""
    return (
        f"No suite was written, but the map has {kept} of the {count} datasets. `isgen datasets list` names "
        f"them, and `isgen datasets export` writes each.{rest}"
    )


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
        **suite_writing.sizes_and_soundness(entry),
    }
