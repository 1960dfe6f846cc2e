"""``isgen series``."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from isgen._support.console import say
from isgen._support.files import check_writable
from isgen._support.text import typed_number
from isgen.cli import sources, suite_writing
from isgen.cli.generate import run_showing_progress
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.request import AimOptions, assignment, with_setting_flags
from isgen.cli.sources import with_option_group
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.store.records import Json


@with_setting_flags
@with_option_group
def series(
    options: AimOptions,
    *,
    settings: dict[str, Any],
    vary: Annotated[
        list[str],
        typer.Option(metavar="SETTING=V1,V2,...", help="One of the challenges, or rows, and its values."),
    ],
    recipe: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="Vary this model, without a search: a generated dataset's name, or a recipe's JSON file.",
        ),
    ] = None,
    file_format: suite_writing.SuiteFormat = "csv",
    baselines: suite_writing.BaselinesFlag = True,
    author: suite_writing.Author = None,
    out: suite_writing.SuiteOut,
    as_json: JsonFlag = False,
) -> None:
    """Draw datasets from one model, with one setting varied.

    They are written as a suite, and kept on the map. A target applies to the first one.
    """
    from isgen.generator import Series
    from isgen.services.generation.series import in_a_stored_space, provenance, recipe_provenance
    from isgen.services.jobs.outages import outlast_outage
    from isgen.suites.writing import check_author

    if len(vary) > 1:
        raise InputError(f"A series varies one setting, not both {vary[0]} and {vary[1]}.")
    setting, values = assignment(vary[0], "--vary", "label-noise=0,0.1,0.2")
    check_writable(out)
    author = check_author(author)
    numbers = [typed_number(value) for value in values.split(",") if value.strip()]
    options.check(recipe=recipe, **settings)
    with sources.services() as services:
        if recipe is None:
            keywords, original = options.keywords_and_original(settings)
            wanted = Series.of(setting, numbers, keywords)
            search = services.generator.search(wanted.request, original)
            members = wanted.members(search, run_showing_progress(search))
            origin = provenance(wanted, options.read_flags.words(), file_format)
        else:
            model = in_a_stored_space(services.database, sources.recipe(recipe))
            wanted = Series.of_recipe(setting, numbers, model)
            members = tuple(wanted.drawn_from(model, value) for value in wanted.values)
            origin = recipe_provenance(wanted, model, file_format)
        origin = origin._replace(author=author)
        names = outlast_outage(lambda: services.series.keep(wanted, members))
        manifest = outlast_outage(
            lambda: suite_writing.write_suite(
                services, names, origin, out, file_format, suite_writing.usual_baselines(baselines)
            )
        )
    if as_json:
        print_json({"setting": wanted.setting, "datasets": suite_writing.with_quality(manifest, members)})
    else:
        print_rows([_row(entry) for entry in manifest], as_json=False, empty="")
    for note in members[0].remarks:
        say(f"Note on {manifest[0]['name']}: {note}")
    suite_writing.warn_of_unsound(manifest)
    say(f"Wrote {out}, and kept its datasets on the map.")


def _row(entry: "Json") -> dict[str, object]:
    place = {"name": entry["name"], "z": (entry["z1"], entry["z2"])}
    bayes_error = None if entry["bayes_error"] is None else f"{entry['bayes_error']:.4f}"
    return place | suite_writing.sizes_and_soundness(entry) | {"bayes_error": bayes_error}
