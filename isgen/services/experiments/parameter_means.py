"""A parameter's mean score at each of its values, over runs that differ in nothing else."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from isgen.lazy import pd
from isgen.text import counted

ENOUGH_MATCHES = 10
"""With so many other settings that were run at every value, the rest are not needed."""


class ParameterMeans(NamedTuple):
    means: dict[object, float]
    """By value."""
    datasets: int
    is_matched: bool
    """Whether runs were left out because their other settings lack a result at some value."""

    def basis(self, values: int, datasets: int) -> str:
        """What the means are over, and what they leave out of so many values and datasets."""
        if not self.means:
            return "There is no mean, since no two values have results that compare."
        sentences = []
        if datasets > 1:
            sentences.append(
                f"The mean is over the {counted(self.datasets, 'dataset')} with a result at every value, "
                "and each source counts once."
            )
        if self.is_matched:
            sentences.append("The mean leaves out other settings that lack a result at some value.")
        if left := values - len(self.means):
            sentences.append(f"No mean for {counted(left, 'value')}, for lack of results that compare.")
        return " ".join(sentences)


def parameter_means(cells: pd.DataFrame) -> ParameterMeans:
    """``cells`` has the columns source, did, others (the other settings), value and score, or NaN for none.

    Where no dataset has all the values, those with the fewest results go without a mean.
    """
    if cells.empty:
        return ParameterMeans({}, 0, False)
    groups = cells.astype({"score": float}).groupby(["did", "others", "value"], sort=False)
    tried = groups.score.mean(skipna=False).fillna(np.inf).unstack()
    grid, is_tried = tried.where(tried != np.inf), tried.notna()
    has_result = grid.notna()
    support = pd.DataFrame(
        {"datasets": has_result.groupby("did").any().sum(), "finished": has_result.sum() / is_tried.sum()}
    ).query("datasets > 0")
    values = list(support.sort_values(["datasets", "finished"], ascending=False).index)
    sources = cells.groupby("did").source.first()
    for count in range(len(values), 1, -1):
        found = _over_common_datasets(grid[values[:count]], is_tried[values[:count]], sources)
        if found.datasets:
            return found
    return ParameterMeans({}, 0, False)


def _over_common_datasets(grid: pd.DataFrame, is_tried: pd.DataFrame, sources: pd.Series) -> ParameterMeans:
    """``grid`` has a row for each dataset and other settings, and a column for each value."""
    has_result, dids = grid.notna(), grid.index.get_level_values("did")
    is_matched = has_result.all(axis=1)
    matches, results = is_matched.groupby("did").sum(), has_result.groupby("did").sum()
    # A random design seldom repeats the other settings, and need not: it is fair if every run finished.
    is_random = (2 * matches < results.min(axis=1)) & (matches < ENOUGH_MATCHES)
    is_fair = is_random & (results == is_tried.groupby("did").sum()).all(axis=1)
    used = is_matched.to_numpy() | is_fair[dids].to_numpy()
    by_dataset = grid[used].groupby("did").mean()
    means = by_dataset.groupby(sources).mean().mean()
    left_out = is_tried[~used & dids.isin(by_dataset.index)]
    return ParameterMeans(dict(means.items()), len(by_dataset), bool(left_out.any(axis=None)))
