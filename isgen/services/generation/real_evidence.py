"""Whether a weakness or a strength also shows on the real datasets that share its trait."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from isgen.data.corpus import catalogue
from isgen.generator import DuelReport
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.results import Results
from isgen.space.rivalry import gap_of
from isgen.text import counted

TRAITS_FILE = Path(__file__).with_name("traits.json")
"""The names of the corpus's tables by the key of a cause. ``python -m tools.list_traits`` rebuilds it."""
NAMED, FEWEST_SOURCES = 3, 3


class RealEvidence(NamedTuple):
    datasets: tuple[str, ...]
    """Those of the corpus that share the trait, with the largest gap first where that is known."""
    confirms: bool | None
    """Whether the duel's loser clearly loses there too. None for lack of runs."""
    words: str


@cache
def _traits() -> dict[str, list[str]]:
    return dict(json.loads(TRAITS_FILE.read_bytes()))


def real_evidence(duel: DuelReport, datasets: Datasets, results: Results) -> RealEvidence:
    sharing = _traits()[duel.cause or ""]
    gaps = _corpus_gaps(duel, datasets, results)
    theirs = gaps[gaps.index.isin(sharing)].sort_values("gap", ascending=False)
    names = tuple(dict.fromkeys((*theirs.index, *sharing)))
    examples = ", ".join(list(theirs.drop_duplicates("source").index if len(theirs) else names)[:NAMED])
    have = counted(len(names), "real dataset has", "real datasets have")
    shared = f"{have} this trait, such as {examples}."
    if theirs.source.nunique() < FEWEST_SOURCES:
        return RealEvidence(names, None, f"{shared} {duel.over} and {duel.favour} have not both run on them.")
    there, elsewhere = (
        gap_of(each.groupby("source").gap.mean().to_numpy()) for each in (theirs, gaps.drop(theirs.index))
    )
    verdict = f"{duel.over} {'loses there too' if there.low > 0 else 'does not clearly lose there'}"
    lost = np.count_nonzero(theirs.gap > 0)
    figures = (
        f"it errs more than {duel.favour} on {lost} of {len(theirs)}, and the mean gap is {there.mean:z.3f}"
    )
    others = "" if np.isnan(elsewhere.mean) else f", against {elsewhere.mean:z.3f} on the other real datasets"
    return RealEvidence(names, there.low > 0, f"{shared} {verdict}: {figures}{others}.")


def _corpus_gaps(duel: DuelReport, datasets: Datasets, results: Results) -> pd.DataFrame:
    """By name, the source of each table without a flaw, and the loser's error less the winner's."""
    table, points = results.table("error", (duel.favour, duel.over)), datasets.points()
    gaps = dict(zip(table.dataset_ids.tolist(), np.diff(table.errors)[:, 0], strict=True))
    sources = {entry.name: entry.source for entry in catalogue() if not entry.flaw}
    rows = {
        name: (sources[name], gaps.get(did, np.nan))
        for did, name, origin in zip(points.ids.tolist(), points.names, points.origins, strict=True)
        if origin == "corpus" and name in sources
    }
    return pd.DataFrame.from_dict(rows, orient="index", columns=["source", "gap"]).dropna()
