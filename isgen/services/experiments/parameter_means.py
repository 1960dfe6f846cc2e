"""A parameter's mean score at each of its values, over runs that differ in nothing else."""

from typing import NamedTuple

import pandas as pd

from isgen.text import counted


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
    keys = ["source", "did", "others", "value"]
    cells = cells.astype({"score": float}).groupby(keys).score.mean(skipna=False).reset_index()
    by_value = cells.assign(failed=cells.score.isna()).groupby("value")
    support = pd.DataFrame(
        {"datasets": cells.dropna().groupby("value").did.nunique(), "finished": 1 - by_value.failed.mean()}
    )
    values = list(support.dropna().sort_values(["datasets", "finished"], ascending=False).index)
    for count in range(len(values), 1, -1):
        found = _over_common_datasets(cells[cells.value.isin(values[:count])], count)
        if found.datasets:
            return found
    return ParameterMeans({}, 0, False)


def _over_common_datasets(cells: pd.DataFrame, values: int) -> ParameterMeans:
    cells = cells[cells.groupby("did").value.transform("nunique") == values]
    scored = cells.score.notna()
    matched = scored.groupby([cells.did, cells.others]).transform("sum") == values
    # A random design seldom repeats the other settings, and need not: it is fair if every run finished.
    fewest = scored.groupby([cells.did, cells.value]).transform("sum").groupby(cells.did).transform("min")
    is_random = 2 * matched.groupby(cells.did).transform("sum") < values * fewest
    used = matched | (is_random & scored.groupby(cells.did).transform("all"))
    by_dataset = cells[used].groupby(["value", "source", "did"]).score.mean()
    means = by_dataset.groupby(["value", "source"]).mean().groupby("value").mean()
    kept = cells.did[used].unique()
    return ParameterMeans(means.to_dict(), len(kept), not used[cells.did.isin(kept)].all())
