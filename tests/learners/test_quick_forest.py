import numpy as np
import pytest
import sklearn
from sklearn.ensemble import RandomForestClassifier

from isgen.learners import learner_named
from isgen.learners.quick_forest import QuickForest, quickened


@pytest.mark.parametrize("seed", range(12))
def test_it_gives_the_very_probabilities_of_scikit_learns_forest(seed):
    rng = np.random.default_rng(seed)
    rows, attributes, classes = rng.integers((5, 1, 2), (200, 30, 7))
    X = rng.normal(size=(rows + 50, attributes)).round(seed % 3)
    y = 2 * rng.integers(classes, size=rows)
    forest = RandomForestClassifier(20, random_state=seed)
    quick = quickened(forest, threads=1 + seed % 4).fit(X[:rows], y)
    assert isinstance(quick, QuickForest)
    assert np.array_equal(quick.predict_proba(X), forest.fit(X[:rows], y).predict_proba(X))
    assert np.array_equal(quick.predict(X), forest.predict(X))


def test_only_a_forest_of_the_usual_kind_is_stood_in_for(monkeypatch):
    forest = learner_named("RandF")
    assert isinstance(quickened(forest.build()[-1]), QuickForest)
    for other in (forest.build({"min_samples_leaf": 2})[-1], learner_named("CART").build()[-1]):
        assert quickened(other) is other
    monkeypatch.setattr(sklearn, "__version__", "1.90.0")
    assert isinstance(quickened(forest.build()[-1]), RandomForestClassifier)
