"""The landmarkers' votes, beside those of scikit-learn's estimators, fitted anew for each row or fold."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from isgen.data import from_arrays
from isgen.features.landmarkers import linear
from isgen.features.landmarkers.forest import TREES, forest_votes
from isgen.features.landmarkers.linear import kernel_votes, linear_votes
from isgen.features.landmarkers.neighbours import neighbours_votes
from isgen.features.landmarkers.tree import DEPTH, LEAST_IN_LEAF, tree_votes
from isgen.features.registry import ALL_FEATURES, FEATURE_SETS, LANDMARKER_KEYS, set_of
from isgen.learners.quadratic import RegularisedQDA
from isgen.space.measurement import landmarkers_of
from tests.features.tables import awkward_tables, random_table


def blobs(rows, width, classes, seed=0):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(rows) % classes)
    X = rng.normal(size=(rows, width)) * rng.uniform(0.6, 1.5, (classes, width))[y]
    X += 1.5 * rng.normal(size=(classes, width))[y] / np.sqrt(width)
    return (X - X.mean(axis=0)) / X.std(axis=0), y, np.eye(classes)[y].T


@pytest.mark.parametrize("shape", [(60, 4, 2), (45, 7, 3), (20, 30, 2), (171, 90, 3), (85, 100, 2)])
def test_the_closed_forms_are_leave_one_out(shape):
    X, y, members = blobs(*shape)
    plain = cross_val_predict(
        Ridge(1, fit_intercept=False), np.c_[X, np.ones(len(y))], members.T, cv=LeaveOneOut()
    )
    assert (linear_votes(X, members) == plain.argmax(axis=1)).all()
    similarities = np.exp(-cdist(X, X, "sqeuclidean") / X.shape[1]) + 1
    plain = cross_val_predict(
        KernelRidge(0.5, kernel="precomputed"), similarities, members.T, cv=LeaveOneOut()
    )
    assert (kernel_votes(X, members) == plain.argmax(axis=1)).all()


def test_neighbours_vote_as_scikit_learns():
    X, y, _ = blobs(150, 5, 2)
    assert (neighbours_votes(X, y, 2) == KNeighborsClassifier(5).fit(X, y).predict(None)).all()


@pytest.mark.parametrize("classes", [2, 4])
def test_the_folded_learners_vote_as_the_plain_ones(classes):
    X, y, members = blobs(240, 5, classes)
    folds, columns = linear.dealt_folds(y), np.ascontiguousarray(X.T)
    fit = linear.FoldSums.of(X, members, folds)

    def agreement(votes, estimator):
        return np.mean(votes == cross_val_predict(estimator, X, y, cv=PredefinedSplit(folds)))

    assert agreement(linear.discriminant_votes(fit, X), LinearDiscriminantAnalysis()) == 1
    assert agreement(linear.naive_bayes_votes(fit, X, 5), GaussianNB()) == 1
    assert agreement(linear.quadratic_votes(fit, X, y), RegularisedQDA()) > 0.99
    tree = DecisionTreeClassifier(max_depth=DEPTH, min_samples_leaf=LEAST_IN_LEAF, random_state=0)
    # Equally good splits fall differently.
    assert agreement(tree_votes(columns, columns.argsort(axis=1), y, folds, classes), tree) > 0.9


def test_the_forest_errs_as_scikit_learns_does_out_of_bag():
    gaps = []
    for seed in range(6):
        X, y, _ = blobs(400, 4 + seed, 2 + seed % 3, seed)
        plain = RandomForestClassifier(TREES, oob_score=True, random_state=seed).fit(X, y)
        gaps.append(np.mean(forest_votes(X, y, y.max() + 1) == y) - plain.oob_score_)
    assert abs(np.mean(gaps)) < 0.015
    assert np.abs(gaps).max() < 0.05


def test_no_landmarker_sees_the_row_that_it_is_tested_on():
    rng = np.random.default_rng(0)
    noise = from_arrays(rng.normal(size=(400, 6)), rng.integers(2, size=400))
    assert min(landmarkers_of(noise).values()) > 0.42


@pytest.mark.parametrize("table", [*awkward_tables().values(), *map(random_table, range(12))])
def test_every_table_gets_errors_that_a_space_can_use(table):
    values = ALL_FEATURES.measure(from_arrays(*table))
    assert np.isfinite(ALL_FEATURES.transform(values)).all()
    assert all(
        0 <= value <= 1
        for key, value in zip(ALL_FEATURES.keys, values, strict=True)
        if key in LANDMARKER_KEYS
    )


def test_units_do_not_matter():
    X, y, _ = blobs(120, 4, 3)
    assert landmarkers_of(from_arrays(X * [1e-9, 1, 1e200, 7], y)) == pytest.approx(
        landmarkers_of(from_arrays(X, y))
    )


def test_a_set_is_known_by_its_keys_in_any_order():
    assert all(set_of(reversed(each.keys)) is each for each in FEATURE_SETS.values())
    assert set_of(ALL_FEATURES.keys[1:]) is None
