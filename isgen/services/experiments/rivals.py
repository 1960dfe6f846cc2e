"""One algorithm against its rivals, as the report and the Experiments page both show it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from isgen._support.text import counted
from isgen.data.latex_writer import write_latex
from isgen.errors import InputError
from isgen.space.ranks import UNCLEAR, Comparison, HeadToHead, rounding_of
from isgen.space.sources import numbered

FEWEST_SOURCES = 3
HEADINGS = {
    "rival": "Rival",
    "mean_rank": "Its mean rank",
    "wins": "Wins",
    "ties": "Ties",
    "losses": "Losses",
    "sign_p": "Sign test p",
    "mean_difference": "Mean difference",
    "low": "95% from",
    "high": "95% to",
    "wilcoxon_p": "Wilcoxon p",
    "verdict": "Verdict",
}
_NARROW_HEADINGS = ("Algorithm", "Rank", "W/T/L", "Sign p", "Difference [95%]", "Wilcoxon p", "Verdict")


@dataclass(frozen=True)
class RivalResults:
    name: str
    algorithms: Sequence[str]
    """It and its rivals, in the order of the comparison's columns."""
    comparison: Comparison
    higher_is_better: bool = False
    """Whether the comparison has the scores negated."""

    def __post_init__(self) -> None:
        if self.comparison.sources < FEWEST_SOURCES or len(self.algorithms) < 2:
            raise InputError(
                f"{self.name} and its rivals have results on {counted(self.comparison.sources, 'source')}, "
                f"and a comparison needs {FEWEST_SOURCES}."
            )

    @classmethod
    def of(cls, name: str, runs: pd.DataFrame, external: Sequence[str], *, higher_is_better: bool) -> Self:
        """From the columns source, dataset, algorithm and score, on the datasets that all have run on."""
        if name not in set(runs.algorithm):
            raise InputError(f"{name} has no runs at its defaults with this metric.")
        runs = runs[runs.groupby("dataset").algorithm.transform("size") == runs.algorithm.nunique()]
        scores = runs.pivot(index=["source", "dataset"], columns="algorithm", values="score").astype(float)
        errors = scores.to_numpy() * (-1 if higher_is_better else 1)
        rounding = rounding_of(errors, scores.columns.isin(external))
        comparison = Comparison(errors, numbered(scores.index.get_level_values("source")), rounding)
        return cls(name, list(scores.columns), comparison, higher_is_better)

    @cached_property
    def mean_ranks(self) -> dict[str, float]:
        return dict(zip(self.algorithms, self.comparison.mean_ranks.tolist(), strict=True))

    def diagram(self, label: Callable[[str], str] = str) -> tuple[dict[str, float], list[list[str]], str]:
        """The mean ranks, the groups that no verdict parts, and its own name, all under these labels."""
        groups = [[label(self.algorithms[column]) for column in group] for group in self.comparison.groups]
        return {label(name): rank for name, rank in self.mean_ranks.items()}, groups, label(self.name)

    @property
    def place(self) -> int:
        return 1 + sum(rank < self.mean_ranks[self.name] for rank in self.mean_ranks.values())

    @cached_property
    def records(self) -> dict[str, HeadToHead]:
        """The strongest rival first."""
        found = self.comparison.records(self.algorithms.index(self.name))
        named = {self.algorithms[column]: record for column, record in found.items()}
        return dict(sorted(named.items(), key=lambda entry: self.mean_ranks[entry[0]]))

    def table(self) -> pd.DataFrame:
        """A row for each rival. A difference is the algorithm's score less the rival's."""
        rows = []
        for rival, each in self.records.items():
            sign = -1 if self.higher_is_better else 1
            low, high = np.sort([sign * each.gap.low, sign * each.gap.high])
            tally = each.wins, each.ties, each.losses, each.p
            size = sign * each.gap.mean, low, high, each.gap.p
            rows.append((rival, self.mean_ranks[rival], *tally, *size, each.verdict))
        return pd.DataFrame(rows, columns=list(HEADINGS))


def latex_table(ranking: RivalResults, table: pd.DataFrame, metric: str) -> bytes:
    """A ranking's table in fewer columns, which fit a paper's page, under a row for the algorithm itself."""
    comparison = ranking.comparison
    own = (ranking.name, f"{ranking.mean_ranks[ranking.name]:.2f}", *[""] * (len(_NARROW_HEADINGS) - 2))
    footer = (
        f"{metric[0].upper()}{metric[1:]} on {counted(len(comparison.errors), 'dataset')} from "
        f"{counted(comparison.sources, 'source')}. Each row is {ranking.name} against that rival."
    )
    rows = (
        (
            row["rival"],
            "-" if np.isnan(row["mean_rank"]) else f"{row['mean_rank']:.2f}",
            "{wins}/{ties}/{losses}".format_map(row),
            _printed_p(row["sign_p"]),
            "{mean_difference:+z.3f} [{low:z.3f}, {high:z.3f}]".format_map(row).replace("-", "−"),
            _printed_p(row["wilcoxon_p"]),
            "unclear" if row["verdict"] == UNCLEAR else row["verdict"],
        )
        for _, row in table.iterrows()
    )
    return write_latex([_NARROW_HEADINGS, own, *rows], tight=True, footer=footer)


def _printed_p(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
