"""Compare each algorithm's weighted error with the published one, on the all-numeric matched datasets.

Run as ``python -m benchmarks.published_errors FOLDER``. The folder holds matches.csv,
published_metadata.csv and datasets/.
"""

import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold, cross_val_predict

from isgen.data.reader.read import read_dataset
from isgen.learners import ALGORITHMS, learner_named


def weighted_error(name, X, y):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        folds = list(StratifiedKFold(10, shuffle=True, random_state=0).split(X, y))
    predicted = cross_val_predict(learner_named(name).build(), X, y, cv=folds)
    wrong = predicted != y
    shares = np.bincount(y) / len(y)
    return (shares[y[wrong]].sum() + shares[predicted[wrong]].sum()) / len(y)


def numeric_datasets(folder):
    for match in pd.read_csv(folder / "matches.csv").itertuples():
        dataset = read_dataset(folder / "datasets" / match.file)
        if not dataset.label_counts.any():
            complete = ~np.isnan(dataset.values).any(axis=1)
            yield match.published_name, dataset.values[complete], dataset.y[complete]


def is_fill_in(error, y):
    """Where a run failed, the published table holds 1 − Σ p², with p the class shares."""
    return abs(error - (1 - ((np.bincount(y) / len(y)) ** 2).sum())) < 5e-4


def gaps(folder, algorithm, max_rows=np.inf):
    """Each dataset's distance from the published error, NaN where that is a fill-in."""
    published = pd.read_csv(folder / "published_metadata.csv", index_col=0)[f"algo_{algorithm}"]
    found = {
        name: np.nan
        if is_fill_in(published[name], y)
        else abs(weighted_error(algorithm, X, y) - published[name])
        for name, X, y in numeric_datasets(folder)
        if len(y) <= max_rows
    }
    return pd.Series(found)


def main():
    print(f"{'':10}{'datasets':>9}{'median gap':>12}  fill-ins")
    for algorithm in ALGORITHMS:
        found = gaps(Path(sys.argv[1]), algorithm)
        print(
            f"{algorithm:10}{found.count():9}{found.median():12.4f}  {', '.join(found.index[found.isna()])}"
        )


if __name__ == "__main__":
    main()
