from itertools import islice

import numpy as np
import pytest

from isgen.errors import IsgenError
from isgen.experiments.folds import standard_splits
from isgen.experiments.naming import setups_named
from isgen.experiments.validation import Trial, cross_validate
from isgen.generator import Request, search_for
from isgen.generator.duel import fit_predict_named
from isgen.generator.duel.scoring import Referee


def nearest_row(train, test, seed):
    return train.y[_distances(test.values, train.values).argmin(axis=1)]


def nearest_mean(train, test, seed):
    present = np.unique(train.y)
    means = np.array([train.values[train.y == label].mean(axis=0) for label in present])
    return present[_distances(test.values, means).argmin(axis=1)]


def _distances(rows, others):
    return (others**2).sum(axis=1) - 2 * rows @ others.T


def search(contestants=(nearest_row, nearest_mean), **settings):
    return search_for(
        Request.of(**{"favour": "A", "over": "B", "seed": 1} | settings), contestants=contestants
    )


def evaluated(dataset, name, seed=0):
    [setup] = setups_named([name], seed=seed)
    return cross_validate(Trial(setup.build, dataset, standard_splits(dataset, seed), 600)).scores.error


@pytest.mark.parametrize(
    ("favour", "over"), [("KNN", "LDA"), ("LDA", "CART"), ("QDA", "NB"), ("CART", "L_SVM")]
)
def test_the_gap_shows_on_fresh_samples_and_on_the_delivered_table(favour, over):
    found = search_for(Request.of(favour=favour, over=over, seed=3, max_evals=150)).run()

    assert found.reached
    assert found.duel.gap >= 0.3
    assert evaluated(found.dataset, over) - evaluated(found.dataset, favour) >= 0.3
    assert found.dataset.n_rows >= 100
    assert found.dataset.n_attributes >= 4
    assert found.dataset.class_counts.min() >= 5
    assert (found.mse, found.notes) == (None, ())


def test_the_assessment_gives_the_errors_of_an_experiment():
    table = search(continuous=2, categorical=2, classes=3, max_evals=1).run().dataset
    names = ("J48", "KNN")
    folds = Referee(names, tuple(map(fit_predict_named, names))).cross_validate(table, 5)

    with pytest.raises(StopIteration) as end:
        [next(folds) for _ in range(11)]

    assert end.value.value == tuple(evaluated(table, name, 5) for name in names)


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
    first, again, other = (search(seed=seed, max_evals=50).run() for seed in (1, 1, 2))

    assert first.recipe.to_text() == again.recipe.to_text() != other.recipe.to_text()
    assert first.duel == again.duel


@pytest.mark.parametrize("target", [None, (0, 0)])
@pytest.mark.parametrize("max_evals", [1, 7, 70])
def test_max_evals_is_a_cap_and_the_assessment_reports_progress(max_evals, target):
    duel = search(target=target, max_evals=max_evals)
    steps = list(duel.steps())
    found = duel.result()

    assert 1 <= steps[-1].evaluations == found.evaluations <= max_evals
    assert len(steps) >= found.evaluations + 10 * found.duel.samples
    assert steps[-1].gap == found.duel.gap
    assert (steps[-1].mse is None) == (target is None)
    shares = [step.share for step in steps]
    assert shares == sorted(shares)
    assert shares[0] < 0.1 < 0.8 < shares[-2] < shares[-1] == 1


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
