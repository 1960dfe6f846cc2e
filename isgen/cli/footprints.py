"""``isgen footprints``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from isgen._support.console import say
from isgen._support.files import check_writable, write_whole
from isgen._support.text import chosen, counted
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json, print_rows
from isgen.cli.runs import MetricName
from isgen.cli.space import BetterOption, FlawedFlag, GeneratedFlag, UnitOption, stated_scale
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.space.footprints import GoodRule
    from isgen.space.metadata import StatedScale
    from isgen.space.study import Study

Summary = dict[str, dict[str, dict[str, float | None]]]


def footprints(
    metadata: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A metadata.csv instead of the database's datasets.")
    ] = None,
    published: Annotated[bool, typer.Option("--published", help="The published layer instead.")] = False,
    threshold: Annotated[float, typer.Option(metavar="T", help="The highest error that is good.")] = 0.2,
    rule: Annotated[
        Literal["baseline", "threshold", "relative", "noise"] | None,
        typer.Option(
            help="'baseline' also asks for a quarter less error than the majority class has, where that is "
            "known. 'relative' takes T as a share above the best error. 'noise' asks for an error within "
            "chance of the best. By default 'relative' for costs, and else 'baseline'."
        ),
    ] = None,
    space: Annotated[str | None, typer.Option(metavar="NAME", help="The space to draw them in.")] = None,
    generated: GeneratedFlag = False,
    flawed: FlawedFlag = False,
    on: Annotated[
        str | None, typer.Option(metavar="NAME", help="Count only the datasets that this algorithm ran on.")
    ] = None,
    metric: MetricName = "error",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Also write the outlines.", readable=False)
    ] = None,
    as_json: JsonFlag = False,
    unit: UnitOption = None,
    better: BetterOption = None,
) -> None:
    """Measure where on the map each algorithm is good, and where it is best."""
    from isgen.services.spaces.spaces import Selection
    from isgen.space.footprints import GoodRule

    GoodRule(threshold=threshold)  # Refuses a bad threshold before any work.
    stated = stated_scale(unit, better, has_file=metadata is not None)
    if metadata and published:
        raise InputError("Give either --metadata or --published.")
    if out is not None:
        check_writable(out)
    if metadata is not None:
        study = _file_study(metadata, space, stated)
    else:
        with sources.services() as services:
            name = space or "paper"
            own = Selection(generated, flawed)
            measurable = services.spaces.get(name).measurable
            study = services.analysis.study(
                name, "published" if published else own if measurable else "table", metric
            )
    if on is not None:
        study = study.on_datasets_of(chosen(on, study.algorithms, "algorithm"))
    if not study.names:
        raise InputError("No dataset has results yet. See `isgen evaluate`.")
    for note in (*study.notes, *study.unavailable.values()):
        say(f"Note: {note}")
    good = GoodRule(rule or study.usual_rule, threshold)
    if rule is None and good.kind == "relative":
        say(f"Note: Good means within {threshold:.0%} of the best algorithm's result. See --rule.")
    if out is not None:
        write_whole(out, study.footprints_csv(good))
    if as_json:
        print_json(_with_conditions(study, good))
        return
    _print_table(study, good)
    for name in study.apart:
        print(f"\n{name} ran on only {counted(study.counts[name], 'dataset')}.")
        if study.counts[name]:
            print("These are all the algorithms' footprints on those:")
            _print_table(study.on_datasets_of(name), good)


def _file_study(path: Path, space: str | None, stated: StatedScale) -> Study:
    """The paper's features lie on the paper's map. Any others get a space of their own, which is not kept."""
    from isgen.data.reader.content import file_content
    from isgen.space import PAPER_SPACE
    from isgen.space.metadata import read_metadata
    from isgen.space.study import Study

    table = read_metadata(file_content(path), stated)
    if space is not None:
        named = sources.space(space)
        if table.feature_set != named.features:
            needed = "the paper's ten features" if named.features == PAPER_SPACE.features else "its features"
            raise InputError(f"--space needs a file with {needed}. Leave it out to fit one.")
        return Study.of(table, named)
    if table.feature_set == PAPER_SPACE.features:
        return Study.of(table, PAPER_SPACE)
    from isgen.space.fitting import fit_space

    return Study.of(table, fit_space(table, path.stem)[0])


def _summary(study: Study, rule: GoodRule) -> Summary:
    from isgen.space.study import KINDS

    summary: Summary = {name: {} for name in study.algorithms}
    for kind in KINDS:
        validated = study.validated_purity(rule, kind)
        for name, found in study.footprints(rule, kind).items():
            figures = {"area": found.area, "density": found.density, "purity": found.purity}
            summary[name][kind] = {**figures, "validated_purity": validated[name]}
    return summary


def _with_conditions(study: Study, rule: GoodRule) -> dict[str, object]:
    conditions = {"rule": rule.kind, "threshold": rule.threshold, "space": study.projection.name}
    return {
        name: {
            kind: figures
            | conditions
            | {"can_run": name not in study.unavailable}
            | {"datasets": study.counts[name], "comparable": name not in study.apart}
            for kind, figures in kinds.items()
        }
        for name, kinds in _summary(study, rule).items()
    }


def _print_table(study: Study, rule: GoodRule) -> None:
    from isgen.space.availability import marked

    rows = [
        {"algorithm": marked(name, study.unavailable), "datasets": study.counts[name], "footprint": kind}
        | {
            key: f"{value:.3f}" if figures["area"] and value is not None else "-"
            for key, value in figures.items()
        }
        for name, kinds in _summary(study, rule).items()
        if name not in study.apart
        for kind, figures in kinds.items()
    ]
    print_rows(rows, as_json=False, empty="No algorithms.")
