import numpy as np
import pytest

from isgen.data import Attribute, Dataset
from isgen.generator.duel.scoring import fit_predict_named


@pytest.mark.slow
@pytest.mark.parametrize("name", ["FIGS", "RuleList"])
def test_a_learner_without_a_seed_breaks_ties_alike_and_leaves_the_callers_numbers(name):
    pytest.importorskip("imodels")
    y, rng = np.arange(40) % 2, np.random.default_rng(0)
    attributes = tuple(Attribute(f"x{number}") for number in range(30))
    train, between = (
        Dataset(values, attributes, y, ("a", "b"), "class")
        for values in (rng.normal(size=(40, 30)) + 8 * y[:, None], rng.normal(4, 4, size=(40, 30)))
    )
    predictions = []
    for seed in (1, 2):
        np.random.seed(seed)  # noqa: NPY002
        predictions.append(fit_predict_named(name)(train, between, 0).tolist())
        assert np.random.random() == np.random.RandomState(seed).random()  # noqa: NPY002
    assert predictions[0] == predictions[1]
