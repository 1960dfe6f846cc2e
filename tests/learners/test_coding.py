"""What a pipeline's coding must not change, and how large it may grow."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from isgen.data import from_frame, read_dataset
from isgen.data.corpus import load_table
from isgen.evaluation.folds import PLAIN
from isgen.evaluation.naming import setups_named
from isgen.evaluation.validation import Trial, cross_validate
from isgen.learners import ALGORITHMS, J48, LEARNERS, label_limit, learner_named
from isgen.learners.encoder import Encoder
from isgen.learners.spacing import Spacing
from isgen.services.datasets.figures import figures_of
from isgen.space import measure_dataset

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
TREES = [each.name for each in LEARNERS if each.family in ("tree", "ensemble") and not each.trouble]
CHANGES = {
    "tiny": lambda X: X * 1e-9,
    "huge": lambda X: X * 1e40,
    "shifted": lambda X: X + 1e9,
    "mixed": lambda X: X * np.logspace(-12, 12, X.shape[1]) - np.logspace(-9, 15, X.shape[1]),
}


def few_trees(name):
    return {"n_estimators": 5} if "n_estimators" in learner_named(name).defaults else {}


@pytest.mark.parametrize("name", [*dict.fromkeys([*TREES, "GaussNB", "LogReg", "MLP", *ALGORITHMS])])
def test_a_shift_or_another_unit_changes_no_prediction(name):
    table = load_table("pima")
    X, y = table.values.copy(), table.y
    X[::17, 1] = np.nan

    def predicted(X):
        return learner_named(name).build(few_trees(name)).fit(X[:300], y[:300]).predict(X[300:]).tolist()

    expected = predicted(X)
    for change in CHANGES.values():
        assert predicted(change(X)) == expected


@pytest.mark.parametrize("name", ["CART", "J48", "RandF"])
def test_a_tiny_file_gets_the_scores_of_the_clean_one(name):
    (setup,) = setups_named([name], few_trees(name))
    tiny, clean = (read_dataset(INPUTS / file) for file in ("tiny-scale.csv", "clean.csv"))
    scores = [
        cross_validate(Trial(setup.build, each, PLAIN.splits(each, 0), 60)).scores for each in (tiny, clean)
    ]
    assert scores[0] == scores[1]


@pytest.mark.parametrize("name", ["CART", "J48"])
@pytest.mark.parametrize("others", [[1e300], np.logspace(-30, 30, 150), 1e12 + np.arange(150.0)])
def test_far_values_do_not_hide_small_differences(name, others):
    near = 1 + np.arange(100) * 1e-9
    X, y = np.r_[near, others][:, None], np.r_[np.arange(100) // 50, np.asarray(others) > 1]
    assert learner_named(name).build().fit(X, y).score(X, y) == 1


def test_decimals_keep_their_proportions_and_so_their_tree():
    X, y = (table := load_table("iris")).values, table.y
    np.testing.assert_allclose(Spacing.of(X).spaced(X), (X - X.min(axis=0)) * 120)
    assert learner_named("J48").build().fit(X, y)[-1].to_text() == J48().fit(X, y).to_text()
    cart = learner_named("CART").build().fit(X, y)
    plain = DecisionTreeClassifier(**cart[-1].get_params()).fit(X, y)
    assert cart[-1].tree_.feature.tolist() == plain.tree_.feature.tolist()


def test_j48_itself_keeps_wekas_smallest_gap():
    X, y = np.arange(20.0)[:, None] * 1e-9, np.arange(20) // 10
    assert (J48().fit(X, y).n_leaves_, learner_named("J48").build().fit(X, y)[-1].n_leaves_) == (1, 2)


def test_the_coding_of_very_many_labels_is_bounded():
    counts = np.full(40, 2800)
    assert label_limit.most_columns(9000, counts) == 55
    assert label_limit.most_columns(9000, np.array([2, 0, 2000])) == 2000
    assert label_limit.most_columns(10_000, np.full(20_000, 4)) == 4


def test_rare_labels_share_a_column_and_a_note_says_so(monkeypatch):
    monkeypatch.setattr(label_limit, "MOST_FLAGS", 16 * 7)
    X = pd.DataFrame({"many": list("aaaaabbbbccddefg"), "few": list("xy" * 8)})
    new = pd.DataFrame({"many": ["a", "d", "e", "g", None], "few": ["x"] * 5})
    assert Encoder().fit(X).transform(new)[:, :5].argmax(axis=1).tolist() == [0, 3, 4, 4, 0]
    table = from_frame(X.assign(kind=list("ppqq" * 4)))
    assert "1 attribute has too many labels" in figures_of(table, measure_dataset(table)).notes[-1]
