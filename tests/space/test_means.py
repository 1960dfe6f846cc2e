from dataclasses import replace

import numpy as np
import pytest

from isgen.space import PAPER_SPACE
from isgen.space.footprints import GoodRule
from isgen.space.study import Study
from tests.space.tables import frame, read


def study_with(errors, failed):
    return Study.of(replace(read(frame(200)), errors=errors, failed=failed), PAPER_SPACE)


def test_means_are_on_common_datasets_and_agree_with_the_selectors():
    errors, failed = read(frame(200)).errors.copy(), np.zeros((200, 3), bool)
    errors[150:, 0] = errors[0, 1] = np.nan
    failed[0, 1] = True
    study = study_with(errors, failed)
    charged = errors[:150].copy()
    charged[0, 1] = np.nanmax(errors[0])
    assert study.mean_errors == pytest.approx(charged.mean(axis=0))
    score = study.selector.feature_score
    assert score.oracle_error <= study.mean_errors.min() == pytest.approx(score.best_single_error)
    assert "the same 150 datasets" in study.common.basis
    assert "Left out: 50 datasets" in study.common.basis


def test_an_area_is_a_share_of_the_whole_map():
    whole = study_with(np.zeros((200, 3)), np.zeros((200, 3), bool))
    errors = np.zeros((200, 3))
    errors[np.argsort(np.linalg.norm(whole.z - whole.z.mean(axis=0), axis=1))[40:], 0] = np.nan
    study = study_with(errors, whole.failed)
    found = study.footprints(GoodRule(), "good")
    assert 0 < found["A"].area < 0.2 < found["B"].area
    assert np.isnan(study.mean_errors[0])
    assert "No mean for 'A'" in study.common.basis


def study_lacking_a_on_own_datasets(**why):
    """Of 200 datasets the first 60 are the corpus, and A has run on those only."""
    table = read(frame(200))
    errors = table.errors.copy()
    errors[60:, 0] = np.nan
    return Study.of(replace(table, errors=errors, in_corpus=np.arange(200) < 60, **why), PAPER_SPACE)


def test_no_number_of_datasets_takes_a_mean_from_an_algorithm_with_shipped_runs():
    study = study_lacking_a_on_own_datasets()
    assert study.mean_errors == pytest.approx(study.errors[:60].mean(axis=0))
    assert study.selector.algorithms == ("A", "B", "C")


@pytest.mark.parametrize("why", [{"unavailable": {"A": "A cannot run."}}, {"added": ("A",)}])
def test_no_dataset_waits_for_a_run_that_cannot_be_made_and_no_figure_holds_an_estimate(why):
    study = study_lacking_a_on_own_datasets(**why)
    errors, score = study.errors, study.selector.feature_score
    assert study.mean_errors == pytest.approx(np.nanmean(errors, axis=0))
    assert study.common.counts == {"A": 60, "B": 200, "C": 200}
    assert score.oracle_error == pytest.approx(np.nanmin(errors, axis=1).mean())
    # Only B and C can be chosen where A has not run, and B is always the better.
    assert errors[60:, 1].sum() / 200 < score.oracle_error <= score.error <= score.best_single_error
    low, high = ({**dict.fromkeys(study.feature_names, 0.5), "n4": value} for value in (0.1, 0.9))
    assert (study.recommend(low).algorithm, study.recommend(high).algorithm) == ("A", "B")
