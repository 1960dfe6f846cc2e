import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from benchmarks.published_errors import gaps
from isgen.errors import InputError
from isgen.evaluation.setups import check_settings
from isgen.learners import ALGORITHMS, LEARNERS, learner_named
from isgen.learners.packages import is_missing
from tests.needs import reference

pytestmark = pytest.mark.slow

every_learner = pytest.mark.parametrize(
    "learner", [each for each in LEARNERS if not is_missing(each.package)], ids=lambda learner: learner.name
)


@every_learner
def test_an_awkward_mixed_table(learner):
    y = np.array([0] * 30 + [1] * 30 + [3])
    X = pd.DataFrame(
        {
            "signal": np.where(np.arange(61) % 20, y + np.linspace(0, 0.3, 61), np.nan),
            "constant": 0.1,
            "empty": np.nan,
            "label": pd.Categorical([*["a"] * 29, None, *["b"] * 31], ["unseen", "a", "b"]),
        }
    )
    model = learner.build().fit(X, y)
    assert model.score(X, y) > 0.9
    assert list(model.predict(X.assign(label="new"))) == list(model.predict(X.assign(label=None)))
    assert set(model.predict(X.assign(label="unseen"))) <= set(y)


@every_learner
def test_more_attributes_than_rows(learner):
    y = np.arange(40) % 2
    X = np.random.default_rng(0).normal(size=(40, 300)) + 4 * y[:, None]
    small_leaves = {
        name: 2 for name in ("min_samples_leaf", "min_child_samples") if learner.defaults.get(name) == 20
    }
    assert learner.build(small_leaves).fit(X[:30], y[:30]).score(X[30:], y[30:]) >= 0.8


@every_learner
def test_suggested_values_are_accepted(learner):
    for name, default, suggested in learner.parameters:
        assert default in suggested
        for value in suggested:
            estimator = learner.build({name: value})[-1]
            check_settings(learner.name, lambda built=estimator: built)
            assert estimator.get_params()[name] == value


def test_unknown_names_are_refused():
    with pytest.raises(InputError, match="Choose from NB"):
        learner_named("SVM")
    with pytest.raises(InputError, match="no parameter 'depth'"):
        learner_named("j48").build({"depth": 3})


def test_the_registry_loads_without_scikit_learn():
    code = "import sys, isgen.learners; print('sklearn' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.exhaustive
def test_errors_are_near_the_published_ones(algorithm):
    """On the smaller datasets. benchmarks.published_errors takes them all."""
    found = gaps(reference("matches.csv").parent, algorithm, max_rows=220 if algorithm == "RandF" else 400)
    assert found.count() >= 4
    assert found.median() <= 0.02
