import numpy as np
import pytest

from isgen.generator.model.mixture import Mixture, Size, apportion
from isgen.generator.model.sampling import Draws
from isgen.generator.model.table import draw_table

MODEL = Mixture(
    class_shares=np.array([0.75, 0.25]),
    owners=np.array([0, 1, 0]),
    weights=np.array([0.2, 1.0, 0.8]),
    means=np.array([[-100.0, 0.0], [0.0, 5.0], [100.0, 0.0]]),
    factors=np.array([np.eye(2), [[2.0, 1.0], [0.0, 3.0]], np.eye(2)]),
    label_counts=np.array([3]),
    label_probabilities=np.array([[[1.0, 0.0, 0.0]], [[0.3, 0.7, 0.0]], [[1.0, 0.0, 0.0]]]),
)


@pytest.fixture(scope="module")
def frame():
    draws = Draws.of(Size(40_000, 2, 1, 2, 3, (3, 3), 1), np.random.default_rng(0))
    return draw_table(MODEL, draws).to_frame()


def test_rows_follow_the_class_shares_and_component_weights(frame):
    assert frame["class"].value_counts().to_dict() == {"A": 30_000, "B": 10_000}
    assert (frame[frame["class"] == "A"].x1 < 0).mean() == pytest.approx(0.2, abs=0.01)


def test_a_component_has_its_mean_covariance_and_label_probabilities(frame):
    rows = frame[frame["class"] == "B"]
    assert rows[["x1", "x2"]].mean().tolist() == pytest.approx([0, 5], abs=0.1)
    assert rows[["x1", "x2"]].cov().to_numpy() == pytest.approx(np.array([[4, 2], [2, 10]]), abs=0.3)
    assert (rows.c1 == "b").mean() == pytest.approx(0.7, abs=0.02)


def test_a_label_that_is_never_drawn_still_gets_one_row(frame):
    assert (frame.c1 == "c").sum() == 1


@pytest.mark.parametrize("seed", range(20))
def test_apportioning_keeps_the_total_and_the_minimum(seed):
    counts = apportion(np.random.default_rng(seed).dirichlet([0.1] * 7), 101, 5)
    assert counts.sum() == 101
    assert counts.min() >= 5
    assert apportion(counts / 101, 101, 0).tolist() == counts.tolist()
