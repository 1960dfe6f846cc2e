import numpy as np
import pytest

import isgen
from tests.features.tables import random_table

seeds = pytest.mark.parametrize("seed", range(100, 140))


@seeds
def test_features_stay_in_their_ranges(seed):
    measured = isgen.measure(*random_table(seed))
    features = dict(measured.features)
    assert 0 <= features.pop("mi") <= np.log(measured.classes) + 1e-12
    assert 0 <= features.pop("sd_v") < np.sqrt(measured.rows)
    assert all(0 <= value <= 1 for value in features.values())
    assert features["f3"] <= features["f4"] + 1e-12
    assert np.isfinite(measured.z).all()


@seeds
def test_renaming_classes_changes_nothing(seed):
    X, y = random_table(seed)
    names = np.random.default_rng(seed).permutation(["ant", "Bee", "cat", "10", "9"])
    assert isgen.measure(X, names[y]).features == isgen.measure(X, y).features


@seeds
def test_scaling_and_shifting_columns_changes_nothing(seed):
    X, y = random_table(seed)
    rng = np.random.default_rng(seed)
    moved = X.copy()
    for name in X.select_dtypes("number"):
        moved[name] = (X[name] + rng.normal()) * 10 ** rng.uniform(-6, 6)
    assert isgen.measure(moved, y).features == pytest.approx(isgen.measure(X, y).features, abs=1e-6)


@seeds
def test_the_declared_order_of_labels_changes_nothing(seed):
    X, y = random_table(seed)
    redeclared = X.copy()
    for name in X.select_dtypes("category"):
        redeclared[name] = X[name].cat.set_categories(["z", "unused", "w", "y", "x"])
    assert isgen.measure(redeclared, y).features == isgen.measure(X, y).features


def test_values_near_the_largest_float_do_not_overflow():
    X = np.random.default_rng(0).uniform(-1, 1, (30, 2))
    y = np.arange(30) % 2
    assert isgen.measure(X * 1.7e308, y).features == pytest.approx(isgen.measure(X, y).features, abs=1e-6)
