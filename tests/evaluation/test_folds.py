import numpy as np
import pandas as pd
import pytest

from isgen.data import from_arrays, from_frame
from isgen.evaluation.folds import PLAIN, Folding, fold_sizes, split, split_notes, standard_splits


@pytest.mark.parametrize("counts", [(50, 50, 50), (97, 3, 1), (2, 2), (9000, 1000), (30_000, 4_000, 1)])
def test_folds_are_even_and_stratified(counts):
    y = np.random.default_rng(0).permutation(np.repeat(np.arange(len(counts)), counts))
    made = split(y, 3)
    assert np.all(np.diff(made.rows) > 0)
    assert np.bincount(made.folds).tolist() == fold_sizes(len(made.rows))
    for label in range(len(counts)):
        assert np.ptp(np.bincount(made.folds[y[made.rows] == label], minlength=10)) <= 1


def test_folds_depend_on_the_seed_alone_and_never_change():
    y = np.arange(200) % 3
    assert split(y, 0).folds[:12].tolist() == [3, 0, 5, 0, 6, 8, 2, 9, 2, 4, 3, 4]
    assert not np.array_equal(split(y, 0).folds, split(y, 1).folds)


def test_only_a_large_table_is_sampled_and_keeps_its_rarest_class():
    assert len(split(np.arange(10_000) % 2, 0).rows) == 10_000
    y = np.repeat([0, 1, 2], [30_000, 9_999, 1])
    assert np.bincount(y[split(y, 0).rows]).tolist() == [3750, 1250, 1]


def test_notes_name_the_sample_and_the_small_classes():
    assert split_notes([50, 10], PLAIN) == ()
    sample, small, lone = split_notes([30_000, 9_999, 1], PLAIN)
    assert "5,001 of the 40,000 rows" in sample
    assert small.startswith("1 class has fewer than 10")
    assert "single row" in lone


def folds_of_each(keys, made):
    return pd.Series(made.folds).groupby(np.asarray(keys)[made.rows]).nunique()


@pytest.mark.parametrize(("rows", "repeats"), [(20, 5), (60, 5), (100, 3), (299, 2), (300, 1)])
def test_a_small_table_is_split_again_in_other_ways(rows, repeats):
    splits = standard_splits(from_arrays(np.arange(rows)[:, None] / 7, np.arange(rows) % 2))
    assert len({each.folds.tobytes() for each in splits}) == len(splits) == repeats


@pytest.mark.parametrize("levels", [10, 10**6])
@pytest.mark.parametrize("seed", range(3))
def test_copies_of_a_row_share_a_fold_and_the_folds_stay_stratified(levels, seed):
    random = np.random.default_rng(seed)
    X, y, copied = (
        random.integers(levels, size=(100, 3)) / 2,
        np.arange(100) % 2,
        random.permutation(300) % 100,
    )
    X[0, 0] = np.nan
    table = from_arrays(X[copied], y[copied])
    (made,) = standard_splits(table, seed)
    assert folds_of_each(copied, made).max() == 1
    assert np.ptp(pd.crosstab(made.folds, table.y).to_numpy()) <= 6


@pytest.mark.parametrize("attributes", [2, 4, 7])
def test_rows_that_repeat_for_want_of_combinations_are_not_grouped(attributes):
    X = np.random.default_rng(0).integers(3, size=(600, attributes))
    assert Folding.of(from_arrays(X, X.sum(axis=1) % 2)) == PLAIN


def test_groups_that_share_a_copied_row_share_a_fold_and_rows_without_a_group_are_free():
    frame = pd.DataFrame({"a": np.arange(400) / 7, "who": np.arange(400) // 10, "class": np.arange(400) % 2})
    frame.loc[10, "a"], frame.loc[300:, "who"] = 0, np.nan
    frame["b"] = frame.a**2
    (made,) = standard_splits(from_frame(frame, group_column="who"))
    assert folds_of_each(frame.who.replace(1, 0), made).max() == 1
    assert len(set(made.folds[300:])) == 10
