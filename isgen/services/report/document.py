"""A report as Python and the shell hand it over: its page, its tables and its diagram."""

import os
from dataclasses import dataclass
from functools import cached_property
from html import escape
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go

from isgen.data.csv_writer import write_csv
from isgen.errors import InputError
from isgen.output_files import write_whole
from isgen.plots import LIGHT
from isgen.plots.critical_difference import critical_difference_figure
from isgen.services.experiments.rivals import HEADINGS, Contest

TABLE_SUFFIXES = (".csv", ".tex")


@dataclass(frozen=True, repr=False)
class Report:
    """How an algorithm compares with its rivals. A notebook shows it as its page.

    Attributes
    ----------
    html : str
        The page, with every figure inside it.
    """

    html: str
    _contest: Contest

    @cached_property
    def rivals(self) -> pd.DataFrame:
        """A row for each rival: wins and losses in sources, both tests, and the mean difference."""
        return self._contest.table()

    @property
    def mean_ranks(self) -> "pd.Series[float]":
        """By algorithm, the best first."""
        return pd.Series(self._contest.mean_ranks, name="mean_rank").sort_values()

    @property
    def diagram(self) -> go.Figure:
        """The critical-difference diagram, for ``isgen.save_figure``."""
        contest = self._contest
        critical = contest.comparison.critical_difference
        return go.Figure(critical_difference_figure(contest.mean_ranks, critical, contest.name, LIGHT))

    def save_table(self, out: str | os.PathLike[str]) -> None:
        """Write ``rivals`` as CSV, or as LaTeX if the file's name ends in .tex."""
        check_table_file(path := Path(out))
        if path.suffix.lower() == ".tex":
            write_whole(path, self._contest.latex())
        else:
            write_whole(path, write_csv([HEADINGS, *self.rivals.itertuples(index=False)]))

    def __repr__(self) -> str:
        contest = self._contest
        return f"{contest.name} takes place {contest.place} of {len(contest.algorithms)} by mean rank."

    def _repr_html_(self) -> str:
        frame = 'title="Report" sandbox style="width: 100%; height: 720px; border: 0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def check_table_file(path: Path) -> None:
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"Cannot tell the format of {path}. End its name in .csv or .tex.")
