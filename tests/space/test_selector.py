from dataclasses import replace

import numpy as np
import pytest

from isgen.space import PAPER_SPACE
from isgen.space.metadata import read_metadata
from isgen.space.study import Study
from tests.needs import reference
from tests.space.tables import frame, read


def selector_of(table):
    return Study.of(table, PAPER_SPACE).selector


def test_it_learns_which_algorithm_suits_a_dataset():
    selector = selector_of(read(frame(300)))
    low, high = (
        selector.for_features(PAPER_SPACE.standardise(np.r_[np.full(9, 0.5), last])) for last in (0.1, 0.9)
    )
    assert (low.algorithm, high.algorithm) == ("A", "B")
    assert low.predictions[0].error == pytest.approx(0.04, abs=0.08)
    assert 0 < low.predictions[0].low < low.predictions[0].high < 0.1
    assert low.score.closed_interval[0] <= low.score.closed <= low.score.closed_interval[1] <= 1
    assert low.score.oracle_error <= low.score.error < low.score.best_single_error
    assert "beats" in low.score.verdict
    assert (
        selector.for_point((1e200, 0)).predicted == selector.for_point((selector.z[:, 0].max(), 0)).predicted
    )


def test_its_intervals_hold_nine_in_ten_errors_of_new_datasets():
    table = frame(500)
    table[["algo_A", "algo_B", "algo_C"]] *= np.random.default_rng(1).uniform(0.7, 1.3, (500, 3))
    study, new = Study.of(read(table[:300]), PAPER_SPACE), read(table[300:])
    found = [
        study.recommend(dict(zip(new.feature_names, row, strict=True))).intervals for row in new.features
    ]
    low, high = np.array([[each[name] for name in new.algorithms] for each in found]).transpose(2, 0, 1)
    assert np.mean((low <= new.errors) & (new.errors <= high)) == pytest.approx(0.9, abs=0.05)


def test_copies_of_a_dataset_cannot_give_its_answer_away():
    table = frame(60)
    table[["algo_A", "algo_B", "algo_C"]] = np.random.default_rng(1).uniform(size=(60, 3))
    copies = read(table.loc[table.index.repeat(8)].assign(Source=lambda rows: rows.Instances))
    honest = selector_of(copies).feature_score
    leaky = selector_of(replace(copies, sources=tuple(map(str, range(480))))).feature_score
    assert leaky.error < 0.35
    assert honest.error > 0.42
    assert "beats" not in honest.verdict


def test_an_algorithm_gains_nothing_by_failing():
    table = frame().assign(algo_D=[0.0] * 6 + [np.nan] * 54)
    assert selector_of(read(table)).point_score.best_single in ("A", "B")


@pytest.mark.parametrize("rows", [2, 9])
def test_there_is_none_for_a_few_datasets(rows):
    assert selector_of(read(frame(rows))) is None


def test_the_baselines_on_the_published_table():
    score = selector_of(read_metadata(reference("published_metadata.csv").read_bytes())).feature_score
    assert (score.best_single_error, score.oracle_error) == pytest.approx((0.127, 0.093), abs=5e-4)
    assert score.error < 0.132
