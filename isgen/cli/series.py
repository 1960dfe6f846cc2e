"""``isgen series``."""

from typing import TYPE_CHECKING, Annotated

import typer

from isgen.cli import sources, suite_writing
from isgen.cli.generate import run_showing_progress
from isgen.cli.groups import with_option_group
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.request import RequestOptions, assignment, typed_number
from isgen.console import say
from isgen.errors import InputError
from isgen.output_files import check_writable

if TYPE_CHECKING:
    from isgen.store.records import Json


@with_option_group
def series(
    options: RequestOptions,
    *,
    vary: Annotated[
        list[str],
        typer.Option(metavar="SETTING=V1,V2,...", help="One of the challenges, or rows, and its values."),
    ],
    file_format: suite_writing.SuiteFormat = "csv",
    baselines: suite_writing.BaselinesFlag = True,
    out: suite_writing.SuiteOut,
    as_json: JsonFlag = False,
) -> None:
    """Draw datasets from one model, with one setting varied.

    They are written as a suite, and kept on the map. A target applies to the first one.
    """
    from isgen.generator import Series
    from isgen.services.generation.series import provenance
    from isgen.services.jobs.outages import outlast_outage

    if len(vary) > 1:
        raise InputError(f"A series varies one setting, not both {vary[0]} and {vary[1]}.")
    setting, values = assignment(vary[0], "--vary", "label-noise=0,0.1,0.2")
    check_writable(out)
    settings, original = options.settings_and_original()
    wanted = Series.of(
        setting, [typed_number(value) for value in values.split(",") if value.strip()], settings
    )
    with sources.services() as services:
        search = services.generator.search(wanted.request, original)
        members = search.series(wanted, run_showing_progress(search))
        names = outlast_outage(lambda: services.series.keep(wanted, members))
        origin = provenance(wanted, options.class_column, file_format)
        manifest = outlast_outage(
            lambda: suite_writing.write_suite(services, names, origin, out, file_format, baselines)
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
    return place | suite_writing.sizes_and_soundness(entry) | {"bayes_error": f"{entry['bayes_error']:.4f}"}
