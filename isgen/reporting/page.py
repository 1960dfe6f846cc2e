"""The findings as HTML, with every figure inside it and no script."""

import json
import math
import re
import shlex
from collections import Counter
from functools import partial
from importlib.metadata import version
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from jinja2 import Environment
from markupsafe import Markup

from isgen._support.text import counted, listed
from isgen.evaluation.folds import FEWEST_PREDICTIONS, FOLDS, MAX_ROWS, SAMPLE_ROWS
from isgen.learners import learner_named
from isgen.learners.registry import TUNED_VERSIONS, TUNING_ROWS
from isgen.plots import LIGHT
from isgen.plots.by_performance import METRIC_WORDS
from isgen.plots.layers import caption_of, footprint_colour, rings_of, small_maps
from isgen.plots.report_figures import OWN_COLOUR, critical_difference_svg, scatter_svg
from isgen.plots.small_maps import Frame, SmallMap, small_map_svg
from isgen.reporting.document import Report
from isgen.reporting.findings import Findings
from isgen.services.experiments.rivals import RivalResults
from isgen.space.footprints import GoodRule, footprint
from isgen.space.ranks import LEVEL
from isgen.space.study import KINDS

_DIGEST = re.compile(r"( with)? [0-9a-f]{8,}\b")
_MOST_SETTINGS_LENGTH = 600


class Edition(NamedTuple):
    """An algorithm's version, in words."""

    algorithm: str
    release: str
    fingerprints: str = ""
    """Of a user's code, by which an edited copy is told from it."""
    settings: str = ""


def editions(found: Findings) -> list[Edition]:
    """The algorithm's own first."""
    return [_edition(found, name) for name in (found.name, *found.rivals)]


def command(found: Findings) -> str:
    flags = ["--rivals", ",".join(found.rivals), "--metric", found.metric]
    chosen = found.selection
    flags += ["--threshold", f"{found.rule.threshold:g}"]
    flags += ["--generated"] * chosen.generated + ["--flawed"] * chosen.flawed
    flags += ["--min-rows", str(chosen.min_rows)] * bool(chosen.min_rows)
    flags += [word for name in chosen.names for word in ("--dataset", name)]
    return shlex.join(["isgen", "report", found.name, *flags])


def protocol(found: Findings) -> str:
    """How the comparison was made, in a paragraph for a paper."""
    table, chosen, count = found.datasets, found.selection, len(found.algorithms)
    left_out = " and ".join(
        ["generated datasets"] * (not chosen.generated) + ["tables with a known flaw"] * (not chosen.flawed)
    )
    external = [name for name in found.algorithms if name in found.study.external]
    repeats = [each.repeats for each in found.foldings]
    repeated, grouped = sum(each > 1 for each in repeats), sum(each.grouped for each in found.foldings)
    taken = "averaged over them" if found.metric == "auc" else "over all test rows"
    sentences = [
        f"We compared {found.name} with {counted(count - 1, 'other classifier')} on "
        f"{counted(len(table), 'dataset')} from {counted(found.comparison.sources, 'source')}, with "
        f"{table.rows.min():,} to {table.rows.max():,} rows, using {software()}.",
        f"We left out {left_out}." * bool(left_out and not chosen.names),
        _tuning(found),
        f"The metric is the {METRIC_WORDS[found.metric]} in stratified {FOLDS}-fold cross-validation, on the "
        f"same folds for every classifier, {taken}.",
        f"It was repeated up to {max(repeats)} times on the {counted(repeated, 'dataset')} of fewer than "
        f"{FEWEST_PREDICTIONS} rows." * bool(repeated),
        f"On {counted(grouped, 'dataset')}, copies of a row, or the rows of one group, were kept in one fold."
        * bool(grouped),
        f"The results of {listed(external)} were made elsewhere and imported." * bool(external),
        f"A table of more than {MAX_ROWS:,} rows was cut to a stratified sample of {SAMPLE_ROWS:,}."
        * bool(table.rows.max() > MAX_ROWS),
        "Datasets from one source count once in every statistic, and a failed run ranks last.",
        f"Each pair of classifiers was compared by Wilcoxon's two-sided signed-rank test at the {LEVEL} "
        f"level, with Holm's correction for {counted(math.comb(count, 2), 'pair')}.",
    ]
    return " ".join(filter(None, sentences))


def _tuning(found: Findings) -> str:
    fixed = "ran with one setting on all datasets, and the built-in ones with their defaults."
    built_in = [name for name in (found.name, *found.rivals) if name not in found.added]
    if not (tuned := [name for name in built_in if name in TUNED_VERSIONS.values()]):
        return f"No classifier was tuned by isgen: each {fixed}"
    apart = ""
    if found.partial_ranking and set(tuned) & set(found.partial_rivals):
        apart = (
            f", and were compared apart, on {len(found.partial_ranking.comparison.errors)} of the datasets"
        )
    return (
        f"{', '.join(tuned)} chose among three to six settings inside each training fold, on up to "
        f"{TUNING_ROWS:,} of its rows{apart}. "
        f"Every other classifier {fixed}"
    )


def software() -> str:
    return f"isgen {version('isgen')}"


def _edition(found: Findings, name: str) -> Edition:
    if name not in found.added:
        learner = learner_named(name)
        used = found.versions[name] or {learner.version: 0}
        releases: Counter[str] = Counter()
        for stored, runs in used.items():
            releases[software() if stored.startswith("isgen") else stored.partition(",")[0]] += runs
        counts = [f"{release} ({counted(runs, 'dataset')})" for release, runs in releases.most_common()]
        release = ", ".join(counts if len(counts) > 1 else releases)
        return Edition(name, release, settings=_spelt(learner.defaults))
    info = found.added[name].learner
    if info.origin == "external":
        return Edition(name, "results made elsewhere")
    sources = dict.fromkeys(_DIGEST.sub("", info.version).replace("sklearn", "scikit-learn").split(", "))
    release = ", ".join(each.replace("__main__", "a script or notebook") for each in sources)
    digests = ", ".join(each[0].split()[-1][:8] for each in _DIGEST.finditer(info.version))
    return Edition(name, f"{info.title} from {release}", digests, _spelt(dict(info.defaults)))


def _spelt(settings: dict[str, object] | dict[str, bool | int | float | str | None]) -> str:
    text = ", ".join(f"{key}={json.dumps(value)}" for key, value in settings.items() if value is not None)
    return text if len(text) <= _MOST_SETTINGS_LENGTH else f"{text[:_MOST_SETTINGS_LENGTH]}…"


PLOTTED_CAUSES = 3


class Panel(NamedTuple):
    title: str
    caption: str
    drawing: Markup


def report_of(found: Findings) -> Report:
    words = protocol(found)
    return Report(
        _html(found, words),
        found.ranking,
        found.partial_ranking,
        dict(found.study.unavailable),
        METRIC_WORDS[found.metric],
        words,
        found.dataset_names,
        found.by_dataset,
    )


def _html(found: Findings, protocol: str) -> str:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"signed": _signed, "p": _p}
    template = environment.from_string(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    comparison, ranking = found.comparison, found.ranking
    return template.render(
        found=found,
        ranking=ranking,
        editions=editions(found),
        command=command(found),
        protocol=protocol,
        software=software(),
        error=METRIC_WORDS[found.metric],
        level=LEVEL,
        style=Markup(files("isgen.plots").joinpath("report.css").read_text(encoding="utf-8")),
        diagram=partial(_diagram, found),
        footprints=_footprints(found),
        rivals=[_against(found, rival) for rival in ranking.records],
        causes=[
            Panel(
                cause.title,
                f"ρ = {_signed(cause.rho, 2)}",
                Markup(scatter_svg(comparison.by_source(np.c_[cause.values, found.shortfalls]))),
            )
            for cause in found.causes[:PLOTTED_CAUSES]
        ],
    )


def _diagram(found: Findings, ranking: RivalResults) -> Markup:
    return Markup(critical_difference_svg(*ranking.diagram(found.label)))


def _footprints(found: Findings) -> list[Panel]:
    study = found.study.on_datasets_of(found.name)
    shown = small_maps(study, GoodRule("noise"), "good")[study.algorithms.index(found.name)]
    drawing = _drawn(found, shown, footprint_colour("good", LIGHT))
    panels = [Panel("Where it keeps up with the best", shown.caption, drawing)]
    for kind in KINDS:
        shown = small_maps(study, found.rule, kind)[study.algorithms.index(found.name)]
        own = study.footprints(found.rule, kind)[found.name]
        caption = (
            shown.caption
            if own.empty
            else f"{shown.caption}, density {own.density:.2f}, purity {own.purity:.0%}"
        )
        panels.append(
            Panel(f"Where it is {kind}", caption, _drawn(found, shown, footprint_colour(kind, LIGHT)))
        )
    return panels


def _against(found: Findings, rival: str) -> Panel:
    signs = found.comparison.signs(found.own, found.algorithms.index(rival))
    z, decided = found.study.z[found.rows], signs != 0
    won = footprint(z[decided], signs[decided] > 0, found.comparison.source_ids[decided])
    shown = SmallMap(rival, caption_of(won), rings_of(won), z[signs > 0], z[signs < 0])
    return Panel(found.label(rival), shown.caption, _drawn(found, shown, OWN_COLOUR))


def _drawn(found: Findings, shown: SmallMap, colour: str) -> Markup:
    return Markup(small_map_svg(shown, Frame.around(found.study.z), colour, LIGHT))


def _signed(value: float, decimals: int = 3) -> str:
    return "–" if np.isnan(value) else f"{value:+z.{decimals}f}".replace("-", "−")


def _p(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
