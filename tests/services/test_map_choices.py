"""Which algorithms the map shows, and by which metrics."""

import numpy as np
import pytest
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.naive_bayes import GaussianNB

import isgen
from isgen.data import from_arrays
from isgen.errors import InputError
from isgen.evaluation.foreign import estimator_setup
from isgen.evaluation.metrics import extra_metric
from isgen.evaluation.naming import setups_named
from isgen.learners.registry import ON_THE_MAP
from isgen.reporting import Findings, report_of
from isgen.services import open_services
from isgen.services.experiments.sweeps import SweepPlan
from isgen.store.experiments import algorithms


@pytest.fixture
def home(seeded_sqlite):
    with open_services(seeded_sqlite) as services:
        yield services


def new_dataset(services):
    X = np.random.default_rng(0).normal(size=(60, 2))
    return services.datasets.add([("new", from_arrays(X, X[:, 0] + X[:, 1] ** 3 > 0))])[0]


def test_an_algorithm_is_taken_off_the_map_and_another_put_on(services):
    choices = services.map_choices
    assert (choices.hide("knn"), choices.show("oner")) == ("KNN", ("OneR", None))
    expected = (*(name for name in ON_THE_MAP if name != "KNN"), "OneR")
    assert services.analysis.study().algorithms == expected
    assert np.isfinite(services.results.table().errors[:, -1]).all()

    _, sweep_id = choices.show("GP")
    assert services.sweeps.get(sweep_id).total == len(services.datasets.with_rows())
    assert choices.show("KNN") == ("KNN", None)
    assert services.results.algorithms() == (*ON_THE_MAP, "GP", "OneR")

    *others, last = services.results.algorithms()
    for name in others:
        choices.hide(name)
    with pytest.raises(InputError, match="last algorithm"):
        choices.hide(last)
    assert services.results.algorithms() == (last,)


def test_a_users_algorithm_may_keep_a_boosters_name(services, either_seeded):
    named = estimator_setup(GaussianNB(), "xgboost", takes_frame=False)
    with pytest.raises(InputError, match="taken by the built-in algorithm XGBoost"):
        services.algorithms.add(*named)
    with services.database.write() as connection:  # As a release before the boosters stored it.
        algorithms.put(connection, *named)
    table = services.results.table()
    assert (table.algorithms[-1], "XGBoost" in table.algorithms) == ("xgboost", False)
    assert np.isnan(table.errors[:, -1]).all()
    assert services.algorithms.runnable("XGBoost").learner.origin == "user"

    services.algorithms.remove("XGBoost")
    with open_services(either_seeded) as reopened:
        assert reopened.results.algorithms() == ON_THE_MAP
        assert reopened.results.table().has_all_of("XGBoost")


def test_taking_an_algorithm_off_stops_the_runs_that_putting_it_on_began_and_no_others(services):
    choices = services.map_choices
    services.algorithms.add(*estimator_setup(GaussianNB(), "Mine", takes_frame=False))
    (_, begun), (_, other) = choices.show("GP"), choices.show("Mine")
    asked = services.sweeps.submit(["GP"], None, SweepPlan())
    assert [(name, sweep.job.id) for name, sweep in choices.under_way()] == [("GP", begun), ("Mine", other)]
    choices.hide("GP")
    states = [services.sweeps.get(each).state for each in (begun, other, asked)]
    assert states == ["cancelled", "queued", "queued"]
    assert not any(job.active for job in services.jobs.every() if job.parent_id == begun)
    assert choices.show("GP")[1] not in (None, begun, asked)


def test_removing_an_algorithm_stops_those_runs_too(home):
    home.algorithms.add(*estimator_setup(GaussianNB(), "Mine", takes_frame=False))
    _, begun = home.map_choices.show("Mine")
    home.algorithms.remove("Mine")
    assert home.sweeps.get(begun).state == "cancelled"


def test_auc_and_log_loss_are_scikit_learns_and_votes_have_none(home):
    record = new_dataset(home)
    soft, hard = home.evaluator.evaluate(record.id, setups_named(["LogReg", "RBF_SVM"])).results
    rows = home.runs.predictions(soft.experiment_id).frame
    truth = (rows.actual == "True").to_numpy()
    chance = np.where(truth, rows.prob_actual, 1 - rows.prob_actual)
    assert soft.error("log_loss") == pytest.approx(log_loss(truth, chance))
    folds = rows.groupby(["repeat", "fold"]).indices.values()
    within = np.mean([roc_auc_score(truth[held], chance[held]) for held in folds])
    assert soft.error("auc") == pytest.approx(1 - within)
    assert (hard.error("log_loss"), hard.error("auc") < 0.1) == (None, True)
    home.runs.score_all(extra_metric("brier"))
    assert home.runs.extra_scores(hard.experiment_id) == {"brier": None}

    for metric in ("auc", "log_loss"):
        table = home.results.table(metric)
        assert table.errors[-1, table.algorithms.index("LogReg")] == pytest.approx(soft.error(metric))
        assert (table.failed | np.isfinite(table.errors))[:-1].all()
    assert table.unscored == ("L_SVM", "poly_SVM", "RBF_SVM")


@pytest.mark.parametrize(("metric", "words"), [("auc", "1 − AUC"), ("log_loss", "log loss")])
def test_maps_and_reports_take_any_metric(home, metric, words):
    figure = isgen.plot("LightGBM", footprint="RandF", metric=metric)
    assert (figure.data[0].name, words in figure.layout.coloraxis.colorbar.title.text) == (
        "RandF is good",
        True,
    )
    found = Findings(home, "XGBoost", metric)
    assert words in report_of(found).html
    assert ("RBF_SVM" in found.ranking.mean_ranks) == (metric == "auc")
    with pytest.raises(InputError, match="RBF_SVM gives no probabilities"):
        isgen.plot("rbf_svm", metric="log_loss")
