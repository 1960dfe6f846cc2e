"""``isgen generate``."""

import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from isgen._support.console import say, show_status
from isgen._support.files import check_writable, write_whole
from isgen._support.text import counted
from isgen.cli import sources
from isgen.cli.measure import print_measurement
from isgen.cli.output import JsonFlag, TableOut, duel_lines, position, print_json, print_rows, write_table
from isgen.cli.request import AimOptions, with_setting_flags
from isgen.cli.sources import with_option_group
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.generator import Generated, Search
    from isgen.generator.likeness import Likeness


@with_setting_flags
@with_option_group
def generate(
    options: AimOptions,
    *,
    settings: dict[str, Any],
    out: TableOut,
    recipe: Annotated[
        Path | None, typer.Option(metavar="FILE.json", help="Also write its recipe.", readable=False)
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Generate a dataset that lands on a target, looks like a table, or tells two algorithms apart.

    It is written to a file and kept on the map.
    """
    check_writable(out)
    if recipe:
        check_writable(recipe)
        if os.path.realpath(recipe) == os.path.realpath(out):
            raise InputError("--recipe and --out name the same file. Give each its own.")
    request, original = options.request_and_original(settings)
    with sources.services() as services:
        generated = run_showing_progress(services.generator.search(request, original))
        name = services.datasets.get(services.generator.keep(generated)).name
    try:
        write_table(out, generated.dataset)
        if recipe:
            write_whole(recipe, generated.recipe.to_text().encode())
    except InputError as error:
        raise InputError(
            f"{error} The dataset is safe as {name}. `isgen datasets export {name}` writes it."
        ) from None
    if as_json:
        print_json(generated.to_json() | {"dataset": name})
        say(_verdict(generated))
    else:
        print(_verdict(generated))
        print_measurement(generated.measurement, generated.remarks)
        if generated.likeness:
            _print_likeness(generated.likeness)
    if warnings := generated.quality.warnings:
        (say if as_json else print)(f"Warning: this table is not sound. {' '.join(warnings)}")
    say(f"Wrote {out}{f' and {recipe}' if recipe else ''}, and kept it as {name}.")


def run_showing_progress(search: "Search") -> "Generated":
    """Show a live line on a terminal, and a line now and then in a log."""
    request = search.request
    duel = request.duel and f"a dataset that favours {request.duel.words}"
    kind = duel or (request.original and f"a look-alike of {request.original}")
    features = (
        f"a dataset with {counted(len(request.features), 'given feature')}" if request.features else None
    )
    aim = " near ".join(filter(None, (kind or features, search.target and position(search.target))))
    say(f"Searching for {aim or 'a sound dataset'} with seed {request.settings.seed}.")
    if search.warning:
        say(search.warning)
    show_status(step.words for step in search.steps())
    return search.result()


def _print_likeness(likeness: "Likeness") -> None:
    print("\nBeside the original. Three numbers are the 5th percentile, the median and the 95th.")
    columns = [(each.name, *each.summaries) for each in likeness.columns]
    errors = [(name, *(f"{error:.3f}" for error in pair)) for name, pair in likeness.errors.items()]
    for first, lines in (("column", columns), ("error of", errors)):
        rows = [dict(zip((first, "original", "look-alike"), line, strict=True)) for line in lines]
        print_rows(rows, as_json=False, empty="")
        print()
    if likeness.rules:
        print("Its rows keep these rules of the original:", *likeness.rules, sep="\n  ")


def _place_words(generated: "Generated") -> str:
    """What was aimed at, and how near the table came."""
    if generated.target:
        distance = math.dist(generated.z, generated.target)
        return f"the target {position(generated.target)}, at a distance of {distance:.3f}"
    wanted = (generated.request.features or {}).items()
    values = ", ".join(f"{key} {generated.features[key]:.3g} for {value:.3g}" for key, value in wanted)
    return values and f"the features, with {values}"


def _verdict(generated: "Generated") -> str:
    effort = f"after {counted(generated.evaluations, 'evaluation')} in {generated.seconds:.1f} s"
    target = _place_words(generated)
    duel = generated.duel
    flaw = (
        "" if generated.quality.sound else f", {'but' if generated.reached else 'and'} the table is not sound"
    )
    if hardness := generated.likeness and generated.likeness.hardness:
        return (
            f"Made it harder {effort}{flaw}. {hardness.words}" if generated.reached else f"Missed {effort}."
        )
    if duel is None and not target:
        return f"Made a dataset {effort}{flaw}."
    if duel is None:
        return f"{'Reached' if generated.reached else 'Missed'} {target}, {effort}{flaw}."
    lines = (
        f"{'Found a' if duel.is_real else 'Found no clear'} gap for {duel.favour} over {duel.over}: "
        f"{duel.gap:.3f} (standard error {duel.standard_error:.3f}) {effort}{flaw}.",
        *duel_lines(duel),
        target and f"Aimed near {target}.",
    )
    return "\n".join(filter(None, lines))
