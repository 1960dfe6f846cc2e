"""Seeded tables of many shapes, and awkward ones."""

import numpy as np
import pandas as pd


def random_table(seed):
    """Continuous, whole-number and categorical columns, with classes that overlap to a random degree."""
    rng = np.random.default_rng(seed)
    rows, classes = rng.choice([9, 27, 64, 125, 150, 270]), rng.integers(2, 6)
    y = rng.permutation(np.r_[:classes, rng.choice(classes, rows - classes, p=rng.dirichlet([2] * classes))])
    columns = {}
    for index in range(rng.integers(1, 10)):
        values = rng.normal(size=rows) + rng.choice([0, 1, 4]) * rng.normal(size=classes)[y]
        kind = rng.choice(["continuous", "whole", "categorical"], p=[0.5, 0.25, 0.25])
        if kind == "categorical":
            columns[f"a{index}"] = pd.cut(values, 4, labels=list("wxyz"))
        else:
            columns[f"a{index}"] = np.rint(2 * values) if kind == "whole" else values
    return pd.DataFrame(columns), y


def awkward_tables():
    rng = np.random.default_rng(0)
    cloud, halves = rng.normal(size=(40, 3)), np.arange(40) % 2
    return {
        "two rows": (np.array([[0.0], [1.0]]), [0, 1]),
        "one row apart from identical ones": (np.r_[np.zeros((9, 2)), [[1, 1]]], [0] * 6 + [1] * 4),
        "a class of one row": (cloud, np.r_[2, halves[1:]]),
        "a far outlier": (np.r_[cloud[1:], [[1e4, 1e4, 1e4]]], halves),
        "doubled rows": (np.r_[cloud, cloud], np.r_[halves, halves]),
        "separable": (cloud + 50 * halves[:, None], halves),
        "more attributes than rows": (rng.normal(size=(12, 70)), halves[:12]),
    }
