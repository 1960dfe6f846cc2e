import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeClassifier

from isgen.data import from_arrays
from isgen.generator.quality import judge, try_learners


def blobs(counts=(100, 100), attributes=4, distance=1.0):
    rng = np.random.default_rng(0)
    y = rng.permutation(np.repeat(range(len(counts)), counts))
    return rng.normal(size=(len(y), attributes)) + distance * y[:, None], y


def doubled(X, y, count):
    X[-count:] = X[:count]
    return X, y


@pytest.mark.parametrize(
    ("table", "rule", "words"),
    [
        (blobs((50, 49)), "rows", "only 99 rows"),
        (blobs(attributes=3), "attributes", "only 3 attributes"),
        (blobs((200, 9)), "classes", "class has 9 rows"),
        (doubled(*blobs(), 11), "repeats", "5.5% repeated"),
        (blobs((1000, 1000), distance=0), "skill", "hardly be learned"),
        (blobs(distance=50), "errors", "too easy"),
    ],
)
def test_each_broken_rule_has_its_warning(table, rule, words):
    verdict = judge(from_arrays(*table))
    (warning,) = verdict.quality.warnings
    assert (verdict.broken, verdict.quality.sound) == ({rule}, False)
    assert words in warning


def test_a_table_just_within_every_limit_is_sound():
    quality = judge(from_arrays(*doubled(*blobs((90, 10), distance=1.5), 5))).quality
    assert (quality.sound, quality.smallest_class, quality.warnings) == (True, 10, ())
    assert quality.repeated_rows == pytest.approx(0.05)


@pytest.mark.parametrize("seed", range(5))
def test_repeated_rows_are_counted_as_pandas_does(seed):
    rng = np.random.default_rng(seed)
    X = rng.choice([0.0, -0.0, 1, -1, 2, np.nan], size=(400, 4))
    quality = judge(from_arrays(X, rng.integers(2, size=400))).quality
    assert quality.repeated_rows == pytest.approx(pd.DataFrame(X).duplicated().mean())


def test_the_quick_learners_err_as_scikit_learns_do():
    table = from_arrays(*blobs((190, 110), distance=0.8))
    X, y, folds = scale(table.values), table.y, np.empty(300, dtype=int)
    folds[np.argsort(y, kind="stable")] = np.arange(300) % 5
    peers = [
        (KNeighborsClassifier(5), LeaveOneOut()),
        (DecisionTreeClassifier(max_depth=8, min_samples_leaf=4, random_state=0), PredefinedSplit(folds)),
        (LinearDiscriminantAnalysis(), PredefinedSplit(folds)),
        (GaussianNB(), PredefinedSplit(folds)),
    ]
    errors = [(cross_val_predict(peer, X, y, cv=cv) != y).mean() for peer, cv in peers]
    # The trees break ties between splits in their own ways.
    assert (np.abs(try_learners(table).errors - errors) <= [1e-9, 0.015, 0.004, 1e-9]).all()


def test_a_signal_is_found_in_labels_and_among_many_attributes():
    X, y = blobs(attributes=400, distance=0)
    X[:, 300] += 3 * y
    assert judge(from_arrays(X, y)).quality.skill > 0.7
    labels = np.random.default_rng(0).choice(list("abcd"), size=(300, 6))
    assert try_learners(from_arrays(labels, labels[:, 2] == "b")).skills[1:].min() > 0.95
