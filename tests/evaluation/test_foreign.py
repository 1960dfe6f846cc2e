"""Somebody's estimator: its identity, its seeds, and the text from which a worker builds it."""

import sys
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from scipy.stats import loguniform, randint
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.feature_selection import SelectKBest, f_classif, mutual_info_classif
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF, WhiteKernel
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import fbeta_score, make_scorer
from sklearn.model_selection import GridSearchCV, KFold, RandomizedSearchCV, RepeatedStratifiedKFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import ExtraTreeClassifier

from isgen.data.corpus import load_table
from isgen.evaluation.folds import PLAIN
from isgen.evaluation.foreign import class_setup, estimator_setup
from isgen.evaluation.naming import setups_named
from isgen.evaluation.outcome import UnavailableError
from isgen.evaluation.validation import Trial, cross_validate
from isgen.evaluation.versions import version_of


def set_up(estimator):
    return estimator_setup(estimator, "Mine", takes_frame=False)


def identity(estimator):
    setup, _ = set_up(estimator)
    return setup.learner.version, setup.settings_text


def scores(build, name="iris"):
    table = load_table(name)
    return cross_validate(Trial(build, table, PLAIN.splits(table, 0), 300)).scores


def through(function):
    return make_pipeline(FunctionTransformer(function), LogisticRegression())


def in_a_notebook(code):
    cell = {"__name__": "__main__", "np": np}
    exec(code, cell)
    return cell["it"]


def grid(values, **options):
    return GridSearchCV(SVC(), {"C": values}, **options)


VARIED = {
    "a lambda's body": lambda n: through(in_a_notebook(f"it = lambda X: X ** {n}")),
    "a closure": lambda n: through(lambda X: X * n),
    "a default": lambda n: through(lambda X, factor=n: X * factor),
    "a global": lambda n: through(
        in_a_notebook(f"keep = [0, {n}]\ndef it(X): return [row[keep] for row in X]")
    ),
    "a helper": lambda n: through(in_a_notebook(f"def help(X): return X + {n}\ndef it(X): return help(X)")),
    "a partial": lambda n: through(partial(np.multiply, np.r_[np.ones(600), n, np.ones(600)])),
    "a distribution": lambda n: RandomizedSearchCV(SVC(), {"C": loguniform(0.1, n)}),
    "a long array": lambda n: grid(np.r_[np.ones(600), n, np.ones(600)]),
    "a last digit": lambda n: grid(np.array([1 + n * 1e-12])),
    "a candidate": lambda n: GridSearchCV(through(abs), {"functiontransformer__func": [lambda X: X * n]}),
    "a splitter": lambda n: grid([1], cv=KFold(n + 1)),
    "a scorer": lambda n: grid([1], scoring=make_scorer(lambda y, named: n)),
    "a selector": lambda n: make_pipeline(
        ColumnTransformer([("a", "drop", make_column_selector(str(n)))]), SVC()
    ),
}


@pytest.mark.parametrize("make", VARIED.values(), ids=VARIED)
def test_another_estimator_is_another_setup_and_an_equal_one_is_the_same(make):
    first = identity(make(1))
    loguniform(1, 2).rvs()  # This moves the global generator, of which every distribution holds a copy.
    assert first == identity(make(1)) != identity(make(2))


def test_a_class_changes_version_with_the_files_that_it_imports(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "its_base.py").write_text("from sklearn.svm import SVC\nclass Base(SVC): pass\n")
    (tmp_path / "its_class.py").write_text("from its_base import Base\nclass Mine(Base): pass\n")
    setup, code = class_setup("Mine", "its_class:Mine", {}, takes_frame=False)
    (tmp_path / "its_base.py").write_text("from sklearn.svm import NuSVC\nclass Base(NuSVC): pass\n")
    assert version_of(sys.modules["its_class"].Mine) != setup.learner.version
    with pytest.raises(UnavailableError, match="has changed"):
        code.build({}, 0)
    assert replace(code, version=code.version.partition(" with ")[0]).load().__name__ == "Mine"


def nested_search():
    candidates = {
        "classify": [ExtraTreeClassifier(), RandomForestClassifier(2)],
        "classify__max_depth": randint(1, 4),
    }
    return RandomizedSearchCV(
        Pipeline([("classify", SVC())]), candidates, n_iter=2, cv=KFold(2, shuffle=True)
    )


def test_a_nested_search_is_seeded_throughout_and_a_worker_repeats_it():
    given = nested_search()
    setup, code = set_up(given)
    assert scores(setup.build) == scores(setup.build) == scores(partial(code.build, {}, 0))
    search = code.estimator({"estimator__classify__C": 3}, 7)
    parts = [search, search.cv, *search.param_distributions["classify"]]
    assert [part.random_state for part in parts] == [7] * 4
    assert search.estimator[0].C == 3
    assert (given.random_state, given.cv.random_state) == (None, None)


@pytest.mark.parametrize(
    "estimator",
    [
        make_pipeline(FunctionTransformer(np.log1p), SelectKBest(f_classif, k=np.int64(2)), SVC()),
        make_pipeline(
            SelectKBest(partial(mutual_info_classif, n_neighbors=2)), SVC(class_weight={0: 2, 1: 1})
        ),
        make_pipeline(StandardScaler(), LogisticRegression(C=np.inf)).set_output(transform="pandas"),
        make_pipeline(
            ColumnTransformer(
                [
                    ("a", OneHotEncoder(), make_column_selector(dtype_include="category")),
                    ("b", "drop", slice(2)),
                ]
            ),
            SVC(),
        ),
        grid(np.logspace(-1, 1, 3), cv=RepeatedStratifiedKFold(), scoring=make_scorer(fbeta_score, beta=2)),
        grid(range(1, 4)),
        VotingClassifier([("a", GaussianProcessClassifier(2 * RBF() + WhiteKernel())), ("b", SVC())]),
    ],
)
def test_importable_parts_are_stored_as_text(estimator):
    setup, code = set_up(estimator)
    assert set_up(code.estimator({}, 0))[0].settings == setup.settings


def test_a_lambda_stays_with_its_session():
    assert set_up(through(lambda X: X))[1] is None


@pytest.mark.parametrize("source", ["lightgbm:LGBMClassifier", "xgboost:XGBClassifier"])
def test_boosters_take_their_parameters_and_a_seed(source):
    module = pytest.importorskip(source.partition(":")[0])
    params = {"n_estimators": 3, "colsample_bytree": 0.3}
    first, again, other = (setups_named([source], params, seed)[0] for seed in (1, 1, 2))
    assert (first.settings["n_estimators"], first.seed) == (3, 1)
    assert scores(first.build, "wine") == scores(again.build, "wine") != scores(other.build, "wine")
    setup, code = set_up(getattr(module, source.partition(":")[2])(**params))
    assert (setup.settings["random_state"], code.estimator({}, 5).random_state) == (0, 5)


@pytest.mark.parametrize("name", ["iris", "zoo"])
def test_one_against_one_margins_give_the_auc_of_one_against_the_rest(name):
    pairs, rest = (set_up(SVC(decision_function_shape=shape))[0] for shape in ("ovo", "ovr"))
    assert scores(pairs.build, name).auc == pytest.approx(scores(rest.build, name).auc, abs=1e-4)
    assert scores(pairs.build, name).auc > 0.95
