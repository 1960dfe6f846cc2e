import numpy as np
import pandas as pd
import pytest

from isgen.services.experiments.questions import parameter_means


def means(*cells):
    return parameter_means(pd.DataFrame(cells, columns=["source", "did", "others", "value", "score"]))


def test_a_hard_dataset_that_timed_out_makes_no_peak():
    easy = [("easy", 1, "", value, 0.9) for value in (1, 2, 3)]
    found = means(*easy, ("hard", 2, "", 1, 0.5), ("hard", 2, "", 2, np.nan), ("hard", 2, "", 3, 0.5))
    assert (found.means, found.datasets) == ({1: 0.9, 2: 0.9, 3: 0.9}, 1)


def test_settings_tried_at_the_default_alone_make_no_dip():
    found = means(("a", 1, "usual", 1, 0.8), ("a", 1, "usual", 2, 0.8), ("a", 1, "poor", 2, 0.2))
    assert (found.means, found.is_matched) == ({1: 0.8, 2: 0.8}, True)


def test_a_source_counts_once_and_a_value_without_results_has_no_mean():
    scores = [("a", 1, 0.2), ("a", 2, 0.4), ("b", 3, 0.9)]
    cells = [(source, did, "", value, score) for source, did, score in scores for value in (1, 2)]
    found = means(*cells, ("a", 1, "", 3, np.nan))
    assert found.means == pytest.approx({1: 0.6, 2: 0.6})
    assert "No mean for 1 value" in found.basis(values=3, datasets=3)


def test_a_random_design_keeps_all_its_runs():
    found = means(*[("a", 1, f"draw {draw}", draw % 2, draw / 10) for draw in range(6)])
    assert found.means == pytest.approx({0: 0.2, 1: 0.3})


def test_settings_in_which_the_parameter_is_unused_make_no_dip_at_its_default():
    matched = [("a", 1, f"pruned {each}", value, 0.8) for each in range(10) for value in (1, 2)]
    unmatched = [("a", 1, f"partly {each} {value}", value, 0.8) for each in range(30) for value in (1, 2)]
    unused = [("a", 1, f"unpruned {each}", 2, 0.2) for each in range(30)]
    assert means(*matched, *unmatched, *unused).means == pytest.approx({1: 0.8, 2: 0.8})
