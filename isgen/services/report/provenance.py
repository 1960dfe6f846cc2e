"""What a reader needs in order to repeat a report, and to cite it."""

import json
import math
import re
import shlex
from collections import Counter
from importlib.metadata import version
from typing import NamedTuple

from isgen.experiments.folds import FEWEST_PREDICTIONS, FOLDS, MAX_ROWS, SAMPLE_ROWS
from isgen.learners import learner_named
from isgen.learners.registry import TUNED_VERSIONS, TUNING_ROWS
from isgen.plots.by_performance import METRIC_WORDS
from isgen.services.report.findings import Findings
from isgen.space.ranks import LEVEL
from isgen.text import counted, listed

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
    if found.partial_contest and set(tuned) & set(found.partial_rivals):
        apart = (
            f", and were compared apart, on {len(found.partial_contest.comparison.errors)} of the datasets"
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
