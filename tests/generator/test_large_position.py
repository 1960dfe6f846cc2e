"""Searches that measure only a few of their tables in full."""

import math

import numpy as np
import pytest

import isgen
from isgen.features import FEATURE_KEYS, measure_columns
from isgen.generator.large_position import LARGE_ROWS, PAIR_ROWS

pytestmark = pytest.mark.slow


def test_an_estimate_is_near_in_two_features_and_exact_in_the_others():
    rng = np.random.default_rng(0)
    y = np.arange(LARGE_ROWS) % 2
    table = rng.normal(size=(4, LARGE_ROWS)) + y, np.zeros(4, dtype=np.int64), y
    exact, estimate = measure_columns(*table), measure_columns(*table, pair_rows=PAIR_ROWS)
    is_estimated = np.isin(FEATURE_KEYS, ("sd_v", "n1"))
    assert estimate[~is_estimated].tolist() == exact[~is_estimated].tolist()
    assert estimate[is_estimated] == pytest.approx(exact[is_estimated], rel=0.08)


def test_a_hit_is_reported_where_its_file_lies():
    made = isgen.generate((1.5, -0.8), rows=LARGE_ROWS, seed=0)
    assert (made.reached, made.quality.sound) == (True, True)
    assert isgen.measure(made.frame).features == made.features


def test_so_is_a_miss_which_the_search_had_only_estimated():
    made = isgen.generate((1, 1), rows=LARGE_ROWS, continuous=4, classes=2, seed=0, max_evals=3)
    measured = isgen.measure(made.frame)
    assert (made.reached, made.features) == (False, measured.features)
    assert f"{math.dist(measured.z, (1, 1)):.2f} from the target" in made.notes[0]
