from itertools import permutations

import numpy as np
import pytest

from isgen.space.ranks import UNCLEAR, Comparison, gap_of, rounding_of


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


def test_the_sign_test_is_corrected_for_all_pairs():
    errors = np.tile([0.1, 0.2, 0.3], (10, 1))
    assert [record.p for record in Comparison(errors, np.arange(10)).records(0).values()] == pytest.approx(
        [6 / 1024] * 2
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_diagram_joins_just_the_pairs_without_a_verdict_and_a_pair_has_one_p(seed):
    rng = np.random.default_rng(seed)
    errors = 0.3 + np.linspace(0, 0.08, 8) + rng.normal(0, rng.uniform(0.01, 0.08, 8), (40, 8))
    comparison, verdicts = Comparison(errors, np.arange(40)), set()
    for own, rival in permutations(range(8), 2):
        record, back = comparison.records(own)[rival], comparison.records(rival)[own]
        is_joined = any({own, rival} <= set(group) for group in comparison.groups)
        assert is_joined == (record.verdict == UNCLEAR)
        assert (record.gap.p, record.p, record.wins, record.gap.low) == (
            back.gap.p,
            back.p,
            back.losses,
            -back.gap.high,
        )
        verdicts.add(record.verdict)
    assert verdicts == {"better", "worse", UNCLEAR}


@pytest.mark.parametrize("sources", [3, 5, 20])
def test_the_interval_covers_the_true_mean_difference_in_95_of_100(sources):
    samples = np.random.default_rng(0).normal(0.01, 0.02, (400, sources))
    gaps = [gap_of(sample) for sample in samples]
    assert np.mean([gap.low <= 0.01 <= gap.high for gap in gaps]) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize("decimals", [2, 3, 4, 6])
@pytest.mark.parametrize("cut", [np.floor, np.round, np.ceil])
def test_imported_errors_that_differ_only_by_rounding_tie(decimals, cut):
    own = np.random.default_rng(0).uniform(0.05, 0.4, 60)
    errors = np.c_[cut(own * 10**decimals) / 10**decimals, own, own + 0.02]
    comparison = Comparison(errors, np.arange(60), rounding_of(errors, np.array([True, False, False])))
    same, worse = comparison.records(0).values()
    assert (same[:3], same.gap.p, worse.verdict) == ((0, 60, 0), 1, "better")
    assert comparison.mean_ranks.tolist() == [1.5, 1.5, 3]


def test_failed_runs_keep_an_algorithm_from_being_called_better():
    errors = np.c_[np.linspace(0.1, 0.2, 40), np.full(40, 0.3)]
    assert Comparison(errors, np.arange(40)).records(0)[1].verdict == "better"
    errors[10:, 0] = np.nan
    record = Comparison(errors, np.arange(40)).records(0)[1]
    assert (record.losses, record.gap.p < 0.05, record.verdict) == (30, True, "not clearly different")
