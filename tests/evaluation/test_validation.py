import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict, cross_val_score

from isgen.data import from_arrays
from isgen.data.corpus import load_table
from isgen.errors import InputError
from isgen.evaluation.folds import PLAIN, split, standard_splits
from isgen.evaluation.naming import setups_named
from isgen.evaluation.validation import Trial, cross_validate


def run(name, table, time_limit=300, **params):
    (setup,) = setups_named([name], params)
    return cross_validate(Trial(setup.build, table, PLAIN.splits(table, 0), time_limit))


def test_predictions_are_those_of_scikit_learn_on_the_same_folds():
    table = load_table("iris")
    folds = PredefinedSplit(split(table.y, 0).folds)
    estimator = setups_named(["KNN"])[0].build()
    expected = cross_val_predict(estimator, table.values, table.y, cv=folds, method="predict_proba")
    (predictions,) = run("KNN", table).predictions
    np.testing.assert_allclose(predictions.probabilities, expected)
    assert predictions.predicted.tolist() == expected.argmax(axis=1).tolist()


@pytest.mark.parametrize("name", ["NB", "LDA", "RBF_SVM", "sklearn.linear_model:LogisticRegression"])
@pytest.mark.parametrize("counts", [(1, 30), (1, 20, 20)])
def test_a_class_of_one_row_is_never_predicted_for_that_row(name, counts):
    y = np.repeat(np.arange(len(counts)), counts)
    table = from_arrays(np.random.default_rng(0).normal(size=(len(y), 2)) + 9 * y[:, None], y)
    (predictions,) = run(name, table).predictions
    assert predictions.probabilities[0, table.y[0]] == 0
    assert (predictions.predicted == table.y)[1:].mean() > 0.9
    np.testing.assert_allclose(predictions.probabilities.sum(axis=1), 1)


def test_a_classifier_without_probabilities_gets_its_auc_from_its_margins():
    outcome = run("RBF_SVM", load_table("iris"))
    assert outcome.scores.auc > 0.99
    assert set(outcome.predictions[0].probabilities.flat) == {0, 1}


def test_a_users_classifier_copes_with_labels_and_missing_values():
    table = load_table("hypothyroid")
    assert np.isnan(table.values).any()
    assert run("sklearn.linear_model:RidgeClassifier", table).scores.accuracy > 0.9


def test_a_hopeless_run_is_given_up_after_one_fold():
    outcome = run("RandF", load_table("iris"), time_limit=1e-3)
    assert outcome.status == "timeout"
    assert "1 of 10 folds" in outcome.reason


def test_a_parameter_goes_to_the_algorithms_that_have_it():
    bayes, svm, forest = setups_named(["nb", "L_SVM", "RandF"], {"C": 10}, seed=4)
    assert (bayes.is_default, svm.is_default, svm.build()[-1].C) == (True, False, 10)
    assert (bayes.seed, forest.seed, forest.build()[-1].random_state) == (0, 4, 4)
    assert setups_named(["L_SVM"], {"C": 1})[0].is_default


@pytest.mark.parametrize(
    ("name", "params", "cause"),
    [
        ("Oracle", {}, "no algorithm named 'Oracle'"),
        ("KNN", {"k": 3}, "n_neighbors"),
        ("L_SVM", {"C": -1}, "'C' parameter"),
        ("nowhere:Thing", {}, "No module named 'nowhere'"),
        ("pathlib:Path", {}, "not a classifier"),
    ],
)
def test_a_mistake_is_named(name, params, cause):
    with pytest.raises(InputError, match=cause):
        setups_named([name], params)


@pytest.mark.parametrize("name", ["J48", "NB", "OneR", "CART", "Ridge"])
def test_shared_folds_give_the_whole_pipelines_predictions(name):
    """Tables and seeds take turns, and a learner that writes to its input runs first."""
    for table, seed in [("hepatitis", 0), ("hepatitis", 0), ("hepatitis", 1), ("tae", 1)]:
        dataset = load_table(table)
        folds = standard_splits(dataset, seed)
        (scribbler,), (setup,) = setups_named(["Ridge"], {"copy_X": False}), setups_named([name])
        cross_validate(Trial(scribbler.build, dataset, folds, 600))
        shared, whole = (
            cross_validate(Trial(build, dataset, folds, 600)) for build in (setup.build, setup.build.__call__)
        )
        assert (shared.predictions[1].probabilities == whole.predictions[1].probabilities).all()
        assert shared.scores == whole.scores


def standard_run(name, table):
    return cross_validate(Trial(setups_named([name])[0].build, table, standard_splits(table), 300))


@pytest.mark.parametrize(("metric", "scoring"), [("error", "accuracy"), ("auc", "roc_auc")])
def test_a_small_tables_scores_and_spread_are_those_of_all_its_repeats(metric, scoring):
    random = np.random.default_rng(0)
    y = np.arange(60) % 2
    table = from_arrays(random.normal(size=(60, 3)) + y[:, None], y)
    folds = [pair for each in standard_splits(table) for pair in PredefinedSplit(each.folds).split()]
    each = cross_val_score(setups_named(["LDA"])[0].build(), table.values, table.y, cv=folds, scoring=scoring)
    scores = standard_run("LDA", table).scores
    assert len(each) == 50
    assert getattr(scores, scoring.removeprefix("roc_")) == pytest.approx(each.mean())
    assert scores.spread[metric] == pytest.approx(each.std(ddof=1))


def test_knowing_only_the_class_shares_gives_an_auc_of_a_half():
    assert standard_run("sklearn.dummy:DummyClassifier", load_table("zoo-3")).scores.auc == 0.5


def test_tuning_finds_a_setting_that_the_default_lacks():
    X = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    table = from_arrays(X, (np.floor(2 * X).sum(axis=1) % 2).astype(int))
    assert run("RBF_SVM_tuned", table).scores.error < run("RBF_SVM", table).scores.error - 0.1


@pytest.mark.parametrize("name", ["HistGB", "LightGBM", "LightGBM_tuned"])
def test_a_booster_learns_from_a_gap_itself(name):
    """Filling with the median would hide the gaps among the many values that equal it."""
    y = np.arange(200) % 2
    numbers = np.where(y, np.nan, np.random.default_rng(0).choice([0, 1, 2], 200, p=[0.05, 0.9, 0.05]))
    table = from_arrays(np.array([numbers, ["a", "a", "b", "b"] * 50], dtype=object).T, y)
    assert run(name, table).scores.error == 0
