import numpy as np
import pytest

from isgen.plots.critical_difference import tied_groups
from isgen.space.ranks import Comparison


def test_the_critical_difference_is_demsars():
    # His example has four algorithms on fourteen datasets, and a critical difference of 1.25.
    comparison = Comparison(np.random.default_rng(0).random((14, 4)), np.arange(14))
    assert comparison.critical_difference == pytest.approx(1.25, abs=0.005)
    assert comparison.mean_ranks.sum() == pytest.approx(10)


def test_variants_count_once_and_failures_rank_last():
    errors = np.array([[0.1, 0.2, 0.3]] * 50 + [[np.nan, 0.2, 0.1], [0.3, 0.3, 0.1]])
    comparison = Comparison(errors, np.array([0] * 50 + [1, 2]))
    assert comparison.mean_ranks == pytest.approx([(1 + 3 + 2.5) / 3, (2 + 2 + 2.5) / 3, (3 + 1 + 1) / 3])
    assert [record[:3] for record in comparison.records(0).values()] == [(1, 1, 1), (1, 0, 2)]


def test_the_sign_test_is_corrected_for_the_rivals():
    errors = np.tile([0.1, 0.2, 0.3], (10, 1))
    assert [record.p for record in Comparison(errors, np.arange(10)).records(0).values()] == [4 / 1024] * 2


def test_bars_join_only_the_longest_runs():
    assert tied_groups([1.0, 1.5, 2.0, 2.6, 5.0], 1.1) == [(0, 2), (1, 3)]


def test_failed_runs_keep_an_algorithm_from_being_called_better():
    errors = np.c_[np.linspace(0.1, 0.2, 40), np.full(40, 0.3)]
    assert Comparison(errors, np.arange(40)).records(0)[1].verdict == "better"
    errors[10:, 0] = np.nan
    record = Comparison(errors, np.arange(40)).records(0)[1]
    assert (record.losses, record.gap.p < 0.05, record.verdict) == (30, True, "not clearly different")
