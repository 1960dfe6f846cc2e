import numpy as np
import pytest

from isgen.experiments.folds import fold_sizes, split, split_notes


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
    assert split_notes([50, 10]) == ()
    sample, small, lone = split_notes([30_000, 9_999, 1])
    assert "5,001 of the 40,000 rows" in sample
    assert small.startswith("1 class has fewer than 10")
    assert "single row" in lone
