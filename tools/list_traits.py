"""List the corpus's tables that have each ingredient of a duel: ``python -m tools.list_traits``."""

import json
import warnings

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency

from isgen.data import Dataset, complete
from isgen.data.corpus import ShippedMeasurement, catalogue, load_table, shipped_measurements
from isgen.services.generation.weaknesses import TRAITS_FILE

MOST_ROWS, MOST_CORRELATED, BINS = 2000, 100, 6
LEAD = 0.02
"""In the error of one landmarker over another."""


def chances_of_no_link(table: Dataset) -> np.ndarray:
    """For each attribute, the p-value of its independence from the class."""
    chances = []
    for column, labels in zip(table.values.T, table.label_counts, strict=True):
        bins = column if labels else np.searchsorted(np.quantile(column, np.arange(1, BINS) / BINS), column)
        counts = np.zeros((int(bins.max()) + 1, table.n_classes))
        np.add.at(counts, (bins.astype(int), table.y), 1)
        chances.append(chi2_contingency(counts[counts.any(axis=1)][:, counts.any(axis=0)]).pvalue)
    return np.array(chances)


def traits_of(figures: ShippedMeasurement) -> dict[str, bool]:
    """docs/weaknesses.md gives these rules in words."""
    table = complete(load_table(figures.name))
    table = table.take(np.random.default_rng(0).permutation(table.n_rows)[:MOST_ROWS])
    numbers = pd.DataFrame(table.values[:, table.label_counts == 0]).loc[:, lambda each: each.nunique() > 2]
    correlations = numbers.iloc[:, :MOST_CORRELATED].corr().abs()
    np.fill_diagonal(correlations := correlations.to_numpy(copy=True), np.nan)
    middle_half = numbers.quantile(0.75) - numbers.quantile(0.25)
    is_far = ((numbers - numbers.median()).abs() > 5 * middle_half).loc[:, middle_half > 0]
    chances = chances_of_no_link(table)
    error = {key.removeprefix("lm_"): value for key, value in figures.landmarkers.items()}
    linear = min(error["linear"], error["lda"])
    return {
        "scales": numbers.std().max() >= 100 * numbers.std().min(),
        "order": table.n_attributes >= 10 and chances[:5].min() > chances.min(),
        "labels": 2 * np.count_nonzero(table.label_counts > 2) >= table.n_attributes,
        "imbalance": figures.majority_share >= 0.8,
        "irrelevant": table.n_attributes >= 8 and np.mean(chances > 0.05) >= 0.5,
        "skew": numbers.skew().abs().median() >= 2,
        "outliers": is_far.any(axis=1).mean() >= 0.05,
        "missing": figures.missing_values > 0,
        "noise": min(error.values()) >= 0.25,
        "interactions": min(error["kernel"], error["forest"]) <= min(linear, error["bayes"]) - LEAD,
        "thresholds": min(error["forest"], error["tree"]) <= min(linear, error["kernel"]) - LEAD,
        "spread": min(error["qda"], error["bayes"]) <= linear - LEAD,
        "rotation": numbers.shape[1] >= 5 and np.nanmean(correlations) >= 0.35,
        "classes": figures.classes >= 5,
        "few_rows": figures.rows < 15 * figures.attributes,
    }


def main() -> None:
    warnings.simplefilter("ignore")
    sound = {entry.name for entry in catalogue() if not entry.flaw}
    traits = pd.DataFrame(
        {each.name: traits_of(each) for each in shipped_measurements() if each.name in sound}
    )
    lines = (f'"{key}": {json.dumps(list(has.index[has]))}' for key, has in traits.astype(bool).iterrows())
    TRAITS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    print(traits.sum(axis=1).to_string())


if __name__ == "__main__":
    main()
