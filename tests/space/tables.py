"""Made-up metadata."""

import numpy as np
import pandas as pd

from isgen.features import FEATURE_KEYS
from isgen.space.metadata import read_metadata


def frame(rows=60, features=FEATURE_KEYS):
    """A wins where the last feature is low, B where it is high, and C never."""
    values = np.random.default_rng(0).uniform(0.05, 0.95, (rows, len(features)))
    last = values[:, -1]
    columns = {f"feature_{name}": column for name, column in zip(features, values.T, strict=True)}
    errors = {"algo_A": 0.4 * last, "algo_B": 0.4 * (1 - last), "algo_C": 0.4 + values[:, 0] / 10}
    return pd.DataFrame({"Instances": [f"d{row}" for row in range(rows)], **columns, **errors})


def content(table, **options):
    return table.to_csv(index=False, **options).encode()


def read(table, **options):
    return read_metadata(content(table, **options))
