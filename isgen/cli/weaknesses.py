"""``isgen weaknesses``."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from isgen._support.console import say, share_bar
from isgen._support.files import check_writable
from isgen.cli import sources, suite_writing
from isgen.cli.output import JsonFlag, duel_lines, print_json
from isgen.cli.request import with_setting_flags


@with_setting_flags
def weaknesses(
    *,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A built-in algorithm, or one that you added.")],
    rivals: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="LightGBM, LogReg and RBF_SVM by default.")
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="The most tables to find.")] = 5,
    strengths: Annotated[bool, typer.Option("--strengths", help="Find where it wins instead.")] = False,
    settings: dict[str, Any],
    author: suite_writing.Author = None,
    file_format: suite_writing.SuiteFormat = "csv",
    out: suite_writing.SuiteOut,
    as_json: JsonFlag = False,
) -> None:
    """Find tables on which an algorithm loses to the best of its rivals, each for another cause.

    They are written as a suite, and kept on the map. After Ctrl-C, the suite has those found so far.
    """
    from isgen.generator import GeneratorSettings
    from isgen.suites.writing import Provenance, check_author

    check_writable(out)
    origin, checked = Provenance(None, author=check_author(author)), GeneratorSettings.of(**settings)
    with sources.services() as services:
        name = services.algorithms.runnable(name).learner.name
        request = services.weaknesses.request(name, rivals or (), checked, count, strengths=strengths)
        say(f"Setting {name} against {', '.join(request.rivals)}, with seed {request.settings['seed']}.")
        ids: list[int] = []
        try:
            with share_bar("Searching") as show:
                notes = services.weaknesses.find(
                    request,
                    lambda share, _doing: show(share),
                    lambda dataset_id, _made: ids.append(dataset_id),
                )
        except KeyboardInterrupt:
            notes = ["The search was interrupted, so there may be more to find."]
        found = services.weaknesses.found(ids)
        names = services.suites.names([each.record.id for each in found])
        origin = origin._replace(
            about=request.summary(len(found)), evidence=[each.real.words for each in found]
        )
        baselines = (name, *request.rivals)
        manifest = (
            suite_writing.write_suite(services, names, origin, out, file_format, baselines) if found else []
        )
    if as_json:
        datasets = [
            entry | {"duel": asdict(each.duel), "real": each.real._asdict(), "notes": each.record.notes}
            for entry, each in zip(manifest, found, strict=True)
        ]
        print_json({"algorithm": name, "rivals": request.rivals, "datasets": datasets, "notes": notes})
    for number, each in enumerate(() if as_json else found, 1):
        lines = (*duel_lines(each.duel), each.real.words, *each.record.notes)
        print(f"{number}. {each.title} ({each.record.name})", *(f"   {line}" for line in lines), "", sep="\n")
    written = f"Wrote {out}, and kept its tables on the map." if found else "No suite was written."
    say(" ".join([request.summary(len(found)), *notes, written]))
