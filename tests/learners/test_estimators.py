import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, check_estimator

from isgen.errors import InputError
from isgen.learners import J48, OneR
from isgen.learners.bayes import NaiveBayes
from isgen.learners.encoder import Encoder
from isgen.learners.quadratic import RegularisedQDA


@pytest.mark.parametrize(
    "estimator", [J48(), J48(reduced_error_pruning=True), OneR(), NaiveBayes(), RegularisedQDA()], ids=repr
)
def test_scikit_learns_checks(estimator):
    results = check_estimator(estimator, on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 45
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


def test_naive_bayes_multiplies_gaussian_and_categorical_evidence():
    rng = np.random.default_rng(0)
    y, numbers, codes = rng.integers(3, size=90), rng.normal(size=(90, 2)), rng.integers(4, size=(90, 1))
    frame = pd.DataFrame({"a": numbers[:, 0], "b": numbers[:, 1], "c": pd.Categorical(codes[:, 0])})
    odds = GaussianNB().fit(numbers, y).predict_proba(numbers) / np.bincount(y)
    odds *= CategoricalNB().fit(codes, y).predict_proba(codes)
    assert NaiveBayes().fit(frame, y).predict_proba(frame) == pytest.approx(odds / odds.sum(1, keepdims=True))


def test_qda_agrees_with_scikit_learn():
    X, y = np.random.default_rng(0).normal(size=(3000, 3)), np.arange(3000) % 3
    expected = QuadraticDiscriminantAnalysis(reg_param=0.1).fit(X, y).predict_proba(X)
    assert RegularisedQDA(reg_param=0.1).fit(X, y).predict_proba(X) == pytest.approx(expected, abs=2e-3)


def test_qda_on_a_wide_table_is_the_full_gaussian():
    rng = np.random.default_rng(0)
    X, y, new = rng.normal(size=(8, 12)), np.arange(8) % 2, rng.normal(size=(5, 12))
    scores = [
        multivariate_normal(X[y == k].mean(0), (np.cov(X[y == k].T) + np.eye(12)) / 2).pdf(new)
        for k in (0, 1)
    ]
    found = RegularisedQDA(reg_param=0.5).fit(X, y).predict_proba(new)
    assert found[:, 0] == pytest.approx(scores[0] / sum(scores))


def test_the_encoder_uses_only_what_training_showed_it():
    train = pd.DataFrame({"n": [1, 1, 5, 5, np.nan], "c": pd.Categorical(list("bbbaa"), list("abz"))})
    test = pd.DataFrame({"n": [np.nan, 1003.0], "c": ["z", "a"]})
    expected = np.array([[0, 1, 0], [1000 / np.sqrt(3.2), 0, 1]])
    assert Encoder().fit(train).transform(test) == pytest.approx(expected)


@pytest.mark.parametrize("cell", [np.inf, "tall"])
def test_a_bad_number_is_refused_by_name(cell):
    model = OneR().fit(pd.DataFrame({"height": [1.0, 2.0]}), [0, 1])
    with pytest.raises(InputError, match="height"):
        model.predict(pd.DataFrame({"height": [cell]}))


def test_one_r_treats_missing_as_a_value():
    X = np.array([[np.nan]] * 6 + [[1.0]] * 7 + [[2.0]] * 6)
    model = OneR().fit(X, ["gone"] * 6 + ["low"] * 7 + ["high"] * 6)
    assert list(model.predict([[np.nan], [1.4], [1.6]])) == ["gone", "low", "high"]
