import math
from itertools import islice

import numpy as np
import pytest

from isgen.data import content_hash
from isgen.data.tidy import tidy
from isgen.errors import IsgenError
from isgen.evaluation.folds import standard_splits
from isgen.evaluation.naming import setups_named
from isgen.evaluation.validation import Trial, cross_validate
from isgen.generator import GeneratorSettings, Recipe, Request, search_for
from isgen.generator.duel.ablation import WITHOUT, explain
from isgen.generator.duel.scoring import Fitter, one_column_tree
from isgen.generator.duel.starts import starts_with
from isgen.generator.model.duel_report import CAUSES, ONE_COLUMN
from isgen.space.winners import winners

pytestmark = pytest.mark.slow


def nearest_row(train, test, seed):
    X, X_test = _scaled(train, test)
    return train.y[_distances(X_test, X).argmin(axis=1)]


def nearest_mean(train, test, seed):
    present, (X, X_test) = np.unique(train.y), _scaled(train, test)
    means = np.array([X[train.y == label].mean(axis=0) for label in present])
    return present[_distances(X_test, means).argmin(axis=1)]


def _scaled(train, test):
    centres, spreads = np.nanmean(train.values, axis=0), np.nanstd(train.values, axis=0) + 1e-9
    return (np.nan_to_num((each.values - centres) / spreads) for each in (train, test))


def _distances(rows, others):
    return (others**2).sum(axis=1) - 2 * rows @ others.T


def search(predictors=(nearest_row, nearest_mean), **settings):
    return search_for(
        Request.of(**{"favour": "A", "over": "B", "seed": 1} | settings),
        predictors=dict(zip("ABC", predictors, strict=False)),
    )


def evaluated(dataset, name, seed=0):
    [setup] = setups_named([name], seed=seed)
    return cross_validate(Trial(setup.build, dataset, standard_splits(dataset, seed), 600)).scores.error


@pytest.mark.parametrize(
    ("favour", "over", "causes"),
    [
        ("KNN", "LDA", {"interactions"}),
        ("LDA", "CART", {"rotation", "few_rows"}),
        ("QDA", "NB", {"interactions"}),
    ],
)
def test_the_gap_shows_on_the_delivered_table_is_no_trick_and_is_explained(favour, over, causes):
    found = search_for(Request.of(favour=favour, over=over, seed=3, max_evals=90)).run()
    duel = found.duel

    assert found.reached
    assert min(duel.gap, evaluated(found.dataset, over) - evaluated(found.dataset, favour)) >= 0.15
    assert duel.others[ONE_COLUMN] > duel.favoured_error + 0.03
    assert duel.cause in causes
    assert f"from {duel.gap:.2f} to" in duel.explanation
    assert found.quality.sound
    assert (found.mse, found.notes) == (None, ())
    assert Recipe.from_text(found.recipe.to_text()).duel == duel


def test_the_tables_own_gap_is_that_of_an_experiment():
    table = search(rows=300, continuous=2, categorical=2, classes=3, max_evals=1).run().dataset
    folds = Fitter(["J48"], ["KNN"], {}).cross_validate(table, 5)

    with pytest.raises(StopIteration) as end:
        [next(folds) for _ in range(11)]

    assert end.value.value.by_name == {name: evaluated(table, name, 5) for name in ("J48", "KNN")}


def test_the_gap_is_to_the_best_rival_and_a_tuned_loser_is_shown():
    request = Request.of(favour="QDA", over=["LDA", "KNN"], seed=0, rows=200, max_evals=30)
    duel = search_for(request).run().duel
    (worse,) = {"LDA", "KNN"} - {duel.over}

    assert duel.gap == duel.rival_error - duel.favoured_error <= duel.others[worse] - duel.favoured_error
    assert 0 < duel.others["KNN_tuned"] < 1
    assert Request.of(**request.to_json()) == request


def test_a_gap_that_only_a_trick_gives_says_so():
    def first_class(train, test, seed):
        return np.zeros(test.n_rows, dtype=int)

    found = search((one_column_tree, first_class), rows=200, max_evals=20).run()

    assert any(note.startswith(f"This gap may be a trick: {ONE_COLUMN}") for note in found.notes)


def test_a_gap_that_no_ingredient_takes_away_has_no_cause():
    cause, sentence = explain(0.3, {"skew": 0.25, "noise": 0.2}, {"skew": "", "noise": "Without noise"})

    assert cause is None
    assert (
        sentence
        == "No single ingredient explains the gap. Without noise, it still goes only from 0.30 to 0.20."
    )


@pytest.mark.parametrize("ingredient", CAUSES)
def test_every_ingredient_can_be_made_strong_and_turned_off(ingredient):
    candidate = next(starts_with(ingredient, GeneratorSettings(), 400, np.random.default_rng(0)))
    table, without = candidate.table(0), WITHOUT[ingredient](candidate).candidate.table(0)

    assert content_hash(table) != content_hash(without)
    assert content_hash(Recipe.from_text(candidate.recipe(0).to_text()).rebuild()) == content_hash(
        tidy(table)
    )


def test_a_duel_lands_on_the_map_of_winners():
    request = Request.of(favour="CART", over="LDA", target=(2, 0.5), space="winners", rows=200, seed=0)
    found = search_for(request, winners().space).run()

    assert math.dist(found.z, (2, 0.5)) < 0.3
    assert found.duel.gap > 0.03


@pytest.mark.parametrize("target", [None, (0, 0)])
def test_fixed_sizes_are_obeyed(target):
    sizes = {"rows": 90, "continuous": 2, "categorical": 3, "classes": 3, "labels": (4, 4), "components": 7}
    found = search(target=target, balanced=True, max_evals=60, **sizes).run()

    assert found.dataset.class_counts.tolist() == [30, 30, 30]
    assert found.dataset.label_counts.tolist() == [0, 0, 4, 4, 4]
    assert len(found.recipe.model.owners) == 7


@pytest.mark.parametrize(
    "sizes", [{"rows": 4}, {"rows": 12, "classes": 10}, {"rows": 2500}, {"rows": 50, "continuous": 0}]
)
def test_unusual_sizes_work(sizes):
    assert search(max_evals=12, **sizes).run().dataset.n_rows == sizes["rows"]


def test_the_seed_decides_the_table():
    first, again, other = (search(seed=seed, rows=200, max_evals=20).run() for seed in (1, 1, 2))

    assert first.recipe.to_text() == again.recipe.to_text() != other.recipe.to_text()
    assert first.duel == again.duel


@pytest.mark.parametrize("target", [None, (0, 0)])
@pytest.mark.parametrize("max_evals", [1, 7, 70])
def test_max_evals_is_a_cap_and_the_assessment_reports_progress(max_evals, target):
    duel = search(target=target, rows=150, max_evals=max_evals)
    steps = list(duel.steps())
    found = duel.result()

    assert 1 <= steps[-1].evaluations == found.evaluations <= max_evals
    assert len(steps) >= found.evaluations + found.duel.samples
    assert steps[-1].gap == found.duel.gap
    assert (steps[-1].mse is None) == (target is None)
    shares = [step.share for step in steps]
    assert shares == sorted(shares)
    assert shares[0] < 0.1 < shares[-2] < shares[-1] == 1


@pytest.mark.parametrize("steps", [0, 5])
def test_a_search_cut_short_still_has_an_assessed_result(steps):
    duel = search()
    list(islice(duel.steps(), steps))
    found = duel.result()

    assert found.evaluations == max(steps, 1)
    assert found.duel.samples == 5


def test_a_target_is_reached_with_a_gap():
    found = search(target=(0, 0)).run()

    assert found.mse < 0.001
    assert found.duel.gap > 0.2
    assert found.reached


def test_a_target_out_of_reach_is_owned_up_to():
    found = search(target=(0, -9), rows=100, max_evals=150).run()

    assert not found.reached
    assert any(note.startswith("Not reached") for note in found.notes)


def test_equal_algorithms_have_no_gap():
    found = search((nearest_row, nearest_row), max_evals=30).run()

    assert found.duel.gap == 0
    assert not found.reached
    assert "No real gap" in found.notes[0]


def test_a_fit_that_raises_is_no_win_for_the_other_side():
    def fragile(train, test, seed):
        if train.n_attributes > 8:
            raise ValueError("too wide")
        return nearest_row(train, test, seed)

    found = search((nearest_row, fragile), max_evals=60).run()

    assert found.dataset.n_attributes <= 8
    assert found.duel.gap == 0


@pytest.mark.parametrize("target", [None, (0, 0)])
@pytest.mark.parametrize(
    ("broken", "reason"),
    [(lambda *_: 1 / 0, "B failed.*ZeroDivisionError"), (lambda *_: [0], "B did not predict")],
)
def test_a_contestant_that_always_fails_is_an_error(broken, reason, target):
    with pytest.raises(IsgenError, match=reason):
        search((nearest_row, broken), target=target, max_evals=30).run()
