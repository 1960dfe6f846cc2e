"""A report as Python and the shell hand it over: its page, its tables and its diagram."""

import math
import os
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import product
from pathlib import Path

import pandas as pd
import plotly.graph_objects as go

from isgen._support.files import write_whole
from isgen._support.text import with_spread
from isgen.data.latex_writer import write_latex
from isgen.data.write import write_csv
from isgen.errors import InputError
from isgen.plots import LIGHT
from isgen.plots.report_figures import critical_difference_figure
from isgen.services.experiments.rivals import RivalResults, latex_table
from isgen.space.availability import marked

PAGE_COLUMNS, PAGE_ROWS = 5, 42
TABLE_SUFFIXES = (".csv", ".tex")


@dataclass(frozen=True, repr=False)
class Report:
    """How an algorithm compares with its rivals. A notebook shows it as its page.

    Attributes
    ----------
    html : str
        The page, with every figure inside it.
    unavailable : dict
        Why some of the algorithms cannot run, by name.
    metric : str
        What they are compared by, in words.
    protocol : str
        A paragraph that says how the comparison was made, to paste into a paper.
    dataset_names : tuple of str
        The datasets that count.
    by_dataset : DataFrame
        A row for each of them, with each algorithm's ``mean`` and its ``sd`` over the test folds.
    """

    html: str
    _ranking: RivalResults
    _partial_ranking: RivalResults | None
    unavailable: dict[str, str]
    metric: str
    protocol: str
    dataset_names: tuple[str, ...]
    by_dataset: pd.DataFrame

    @cached_property
    def rivals(self) -> pd.DataFrame:
        """A row for each rival: wins and losses in sources, both tests, and the mean difference.

        A rival that lacks runs which cannot be made has fewer ``datasets``, and so no mean rank here.
        """
        table = _table_of(self._ranking)
        if self._partial_ranking:
            further = _table_of(self._partial_ranking).assign(mean_rank=math.nan)
            table = pd.concat([table, further[~further.rival.isin(table.rival)]], ignore_index=True)
        return table.assign(can_run=~table.rival.isin(list(self.unavailable)))

    @property
    def mean_ranks(self) -> "pd.Series[float]":
        """By algorithm, the best first."""
        return pd.Series(self._ranking.mean_ranks, name="mean_rank").sort_values()

    @property
    def diagram(self) -> go.Figure:
        """The critical-difference diagram, drawn from the verdicts, for ``isgen.save_figure``."""
        shown = self._ranking.diagram(lambda name: marked(name, self.unavailable))
        return go.Figure(critical_difference_figure(*shown, LIGHT))

    def save_table(self, out: str | os.PathLike[str]) -> None:
        """Write ``rivals`` as CSV, or as LaTeX if the file's name ends in .tex."""
        check_table_file(path := Path(out))
        if path.suffix.lower() == ".tex":
            write_whole(path, latex_table(self._ranking, self._labelled(), self.metric))
        else:
            write_whole(path, write_csv([list(self.rivals), *self.rivals.itertuples(index=False)]))

    def save_dataset_table(self, out: str | os.PathLike[str]) -> None:
        """Write ``by_dataset`` as CSV, or as LaTeX if the file's name ends in .tex."""
        check_table_file(path := Path(out))
        table = self.by_dataset
        if path.suffix.lower() == ".tex":
            write_whole(path, _latex_by_dataset(table, self.metric))
        else:
            header = ["dataset", *(key[0] if key[1] == "mean" else f"{key[0]}_sd" for key in table.columns)]
            write_whole(path, write_csv([header, *table.itertuples(name=None)]))

    def _labelled(self) -> pd.DataFrame:
        """A printed table has no room for more columns, so a rival's name says what sets it apart."""
        usual = len(self._ranking.comparison.errors)
        names = [
            marked(name, self.unavailable) + f", on {count:,} datasets" * (count != usual)
            for name, count in zip(self.rivals.rival, self.rivals.datasets, strict=True)
        ]
        return self.rivals.assign(rival=names)

    def __repr__(self) -> str:
        ranking = self._ranking
        name = marked(ranking.name, self.unavailable)
        return f"{name} takes place {ranking.place} of {len(ranking.algorithms)} by mean rank."

    def _repr_html_(self) -> str:
        frame = 'title="Report" sandbox style="width: 100%; height: 720px; border: 0"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'


def _latex_by_dataset(table: pd.DataFrame, metric: str) -> bytes:
    """A large table is cut into several, each of which fits a page."""
    names = list(table.columns.unique(0))
    cells = [list(map(with_spread, row[::2], row[1::2])) for row in table.to_numpy(float).tolist()]
    footer = f"The {metric}, ± its standard deviation over the test folds."
    parts = []
    for left, top in product(range(0, len(names), PAGE_COLUMNS), range(0, len(cells), PAGE_ROWS)):
        across, down = slice(left, left + PAGE_COLUMNS), slice(top, top + PAGE_ROWS)
        rows = [[name, *row[across]] for name, row in zip(table.index[down], cells[down], strict=True)]
        parts.append(write_latex([["Dataset", *names[across]], *rows], tight=True, footer=footer))
    return b"\n".join(parts)


def _table_of(ranking: RivalResults) -> pd.DataFrame:
    return ranking.table().assign(datasets=len(ranking.comparison.errors))


def check_table_file(path: Path) -> None:
    if path.suffix.lower() not in TABLE_SUFFIXES:
        raise InputError(f"Cannot tell the format of {path}. End its name in .csv or .tex.")
