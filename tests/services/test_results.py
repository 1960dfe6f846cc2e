import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import text

from isgen.data import from_arrays
from isgen.data.corpus import shipped_measurements
from isgen.errors import InputError
from isgen.evaluation.folds import standard_splits
from isgen.evaluation.naming import setups_named
from isgen.evaluation.outcome import Failure
from isgen.evaluation.shipped import SHIPPED, RunKey, planned, read_results, shipped_part
from isgen.evaluation.validation import Trial, cross_validate
from isgen.learners.registry import ON_THE_MAP
from isgen.services import open_services
from isgen.store.experiments import run_changes
from isgen.store.experiments.shipped_runs import ShippedWriter
from tests.evaluation.classifiers import AWKWARD
from tests.needs import RUNNABLE

# The paper's queries, with nothing changed but the quoting of `default`.
ON_ONE_DATASET = """SELECT l.name, v.pred_acc
FROM experiment e, learner_inst li, learner l, data_inst di, dataset d, evaluation v
WHERE v.eid = e.eid and e.learner_inst = li.liid and li.lid = l.lid
and e.data_inst = di.diid and di.did = d.did and d.name='mine'"""
RANKING = """SELECT l.name, avg(v.mn_abs_err) AS avg_err
FROM experiment e, learner l, learner_inst li, evaluation v
WHERE v.eid = e.eid and e.learner_inst = li.liid and li.lid = l.lid
and li."default" = true GROUP BY l.name ORDER BY avg_err asc"""
PARAMETER_EFFECT = """SELECT v.pred_acc, lv.value
FROM experiment e, learner_inst li, learner l, data_inst di, dataset d, evaluation v,
learner_parameter lp, learner_parval lv
WHERE v.eid = e.eid and e.learner_inst = li.liid and li.lid = l.lid
and l.name='CART' and lv.liid=li.liid and lv.pid = lp.pid and lp.name='min_samples_leaf'
and e.data_inst = di.diid and di.did = d.did and d.name='mine'"""
CONSTRAINT = """ and lv.liid IN (SELECT lv.liid FROM learner_parval lv, learner_parameter lp
WHERE lv.pid = lp.pid and lp.name='min_samples_split' and lv.value>9)"""
SIZE_EFFECT = """SELECT v.pred_acc, d.nr_examples
FROM experiment e, learner_inst li, learner l, data_inst di, dataset d, evaluation v
WHERE v.eid = e.eid and e.learner_inst = li.liid and li.lid = l.lid
and l.name='LDA' and e.data_inst = di.diid and di.did = d.did and d.nr_attributes>5"""


@pytest.fixture
def mine(services):
    y = np.arange(63) % 2
    table = from_arrays(np.random.default_rng(0).normal(size=(63, 2)) + y[:, None], np.array(["a", "b'"])[y])
    return services.datasets.add([("mine", table)])[0].id


def sql(services, query):
    with services.database.read() as connection:
        return [tuple(row) for row in connection.execute(text(query))]


def store(services, dataset_id, name, outcome=None, seed=0, **params):
    """Makes the run in this process, which is quicker."""
    (setup,) = setups_named([name], params)
    table = services.datasets.table(dataset_id)
    outcome = outcome or cross_validate(Trial(setup.build, table, standard_splits(table, seed), 60))
    with services.database.write() as connection:
        run_changes.add(connection, dataset_id, setup, outcome, seed=seed, time_limit=60)
    return outcome


def test_the_shipped_runs_cover_the_corpus():
    shipped = read_results(SHIPPED)
    hashes = {table.name: table.content_hash for table in shipped_measurements()}
    assert set(shipped.defaults()) >= {(table, name) for table in hashes for name in (*ON_THE_MAP, "OneR")}
    assert len({key.learner for key in shipped.runs if key.dataset == "abalone"}) >= 40
    wanted = {key for table in shipped_measurements() for key in planned(table)}
    assert set(shipped.runs) == wanted
    assert all(run.content_hash == hashes[key.dataset] for key, run in shipped.runs.items())
    assert np.mean([isinstance(run.outcome, Failure) for run in shipped.runs.values()]) <= 0.03
    assert not any(socket.gethostname() in run.machine.description.split() for run in shipped.runs.values())
    for setup in setups_named():
        assert shipped.learners[setup.learner.name].defaults == setup.learner.defaults


def test_a_new_home_has_the_shipped_runs_and_the_papers_queries_find_them(services, either_seeded):
    runs = shipped_part(0).runs
    scores = {key: run.outcome.scores for key, run in runs.items() if not isinstance(run.outcome, Failure)}
    table, points = services.results.table("error"), services.datasets.points()
    folds = {each.name: each.folds for each in shipped_measurements()}
    assert (table.algorithms, table.dataset_ids.tolist()) == (ON_THE_MAP, points.ids.tolist())
    cells = [
        [RunKey(name, algorithm, folds=folds[name]) for algorithm in ON_THE_MAP] for name in points.names
    ]
    errors = [[scores[key].error if key in scores else np.nan for key in row] for row in cells]
    np.testing.assert_allclose(table.errors, errors)
    assert table.failed.tolist() == [[key in runs and key not in scores for key in row] for row in cells]

    means = {
        name: np.mean([each.mean_absolute_error for key, each in scores.items() if key[1:3] == (name, "{}")])
        for name in {key.learner for key in scores}
    }
    assert dict(sql(services, RANKING)) == pytest.approx(means)
    wide = [
        (scores[key].accuracy, rows)
        for name, rows, attributes in zip(points.names, points.rows, points.attributes, strict=True)
        if attributes > 5 and (key := RunKey(name, "LDA", folds=folds[name])) in scores
    ]
    assert sorted(sql(services, SIZE_EFFECT)) == sorted(wide)
    samples = sql(services, "SELECT did FROM data_inst WHERE role = 'sample' ORDER BY did")
    assert [did for (did,) in samples] == points.ids[points.rows > 10_000].tolist()

    version = services.results.version()
    with open_services(either_seeded) as again:
        assert again.results.version() == version


def test_the_papers_queries_on_parameters_compare_numbers(services, mine):
    accuracy = {
        leaf: store(services, mine, "CART", min_samples_leaf=leaf, min_samples_split=size).scores.accuracy
        for leaf, size in [(1, 2), (3, 9), (5, 10), (20, 100)]
    }
    store(services, mine, "QDA", Failure("failed", "Singular."))
    assert sorted(sql(services, ON_ONE_DATASET)) == sorted(("CART", each) for each in accuracy.values())
    assert {leaf: each for each, leaf in sql(services, PARAMETER_EFFECT)} == accuracy
    assert {leaf for _, leaf in sql(services, PARAMETER_EFFECT + CONSTRAINT)} == {5, 20}
    assert sql(services, "SELECT DISTINCT value FROM learner_parval WHERE text_value = 'sqrt'") == [(None,)]


def test_a_table_that_is_kept_up_to_date_is_the_one_that_is_read_afresh(services, mine):
    changes = [
        lambda: store(services, mine, "NB"),
        lambda: store(services, mine, "LDA", Failure("timeout", "Too slow.")),
        lambda: store(services, mine, "LDA"),
        lambda: services.map_choices.hide("KNN"),
        lambda: services.map_choices.show("OneR"),
        lambda: store(services, mine, "CART"),
        lambda: services.datasets.remove(mine),
    ]
    for change in changes:
        before = services.results.table()
        change()
        kept = services.results.table()
        assert kept is not before
        np.testing.assert_equal(vars(kept), vars(services.results.table(algorithms=kept.algorithms)))


def test_the_map_shows_default_runs_on_the_standard_folds_and_a_failure_is_no_number(services, mine):
    version = services.results.version()
    bayes = store(services, mine, "NB")
    store(services, mine, "LDA", Failure("timeout", "Too slow."))
    store(services, mine, "QDA", seed=1)
    store(services, mine, "KNN", n_neighbors=1)
    assert services.results.version() != version

    table, results = services.results.table(), services.results.of_dataset(mine)
    np.testing.assert_array_equal(
        table.errors[-1], [bayes.scores.weighted_error, *[np.nan] * (len(ON_THE_MAP) - 1)]
    )
    assert np.flatnonzero(table.failed[-1]).tolist() == [1]
    assert table.baselines[-1] == results.baselines["weighted_error"] == pytest.approx(31 / 63)
    assert [each.status for each in results.results] == ["ok", "timeout", *["missing"] * (len(RUNNABLE) - 2)]
    assert (results.results[0].scores, results.results[1].reason) == (bayes.scores, "Too slow.")
    with pytest.raises(InputError, match="no predictions"):
        services.runs.predictions(results.results[1].experiment_id)


def test_predictions_and_train_test_pairs_can_be_queried(services, mine):
    accuracy = store(services, mine, "NB").scores.accuracy
    assert sql(services, "SELECT count(*) FROM prediction WHERE actual = predicted") == [
        (round(5 * 63 * accuracy),)
    ]
    pairs = f"""SELECT fold, test.nr_examples, train.nr_examples
        FROM testset_of, data_inst train, data_inst test
        WHERE trainset = train.diid and testset = test.diid and test.did = {mine} ORDER BY fold"""
    tested = "SELECT 10 * repeat + fold, count(*), 63 - count(*) FROM prediction GROUP BY 1 ORDER BY 1"
    assert sql(services, pairs) == sql(services, tested)


def test_racing_writers_store_an_experiment_once(services, mine):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: store(services, mine, "NB"), range(4)))
    store(services, mine, "NB", Failure("crashed", "Too late to matter."))
    assert sql(services, "SELECT status FROM experiment WHERE origin = 'local'") == [("ok",)]
    assert sql(services, "SELECT count(*) FROM prediction") == [(5 * 63,)]


def test_a_new_dataset_has_one_job_and_removing_it_leaves_nothing(services, mine):
    (job,) = services.jobs.every()
    assert (job.kind, job.dataset_id, services.evaluator.submit(mine)) == ("evaluate", mine, job.id)
    assert services.results.of_dataset(mine).pending
    outcome = store(services, mine, "NB")
    services.datasets.remove(mine)
    with services.database.write() as connection:
        run_changes.add(connection, mine, setups_named(["LDA"])[0], outcome, seed=0, time_limit=1)
    assert services.jobs.get(job.id).state == "cancelled"
    assert sql(services, "SELECT eid FROM experiment WHERE origin = 'local'") == []
    assert sql(services, "SELECT eid FROM prediction") == []


def test_results_go_when_a_corpus_tables_rows_change(services):
    iris = next(table for table in shipped_measurements() if table.name == "iris")
    for figures, status in [(iris, "ok"), (replace(iris, content_hash="other"), "missing")]:
        services.datasets.update_corpus("iris", figures)
        results = services.results.of_dataset(services.datasets.named("iris").id).results
        assert {each.status for each in results} == {status}


def test_new_shipped_runs_keep_the_ids_and_whatever_the_user_computed(services):
    def on_iris():
        results = services.results.of_dataset(services.datasets.named("iris").id).results
        return {each.algorithm: each.experiment_id for each in results}

    before, shipped = on_iris(), shipped_part(0)
    services.runs.predictions(before["NB"])
    for name in ("NB", "LDA"):
        shipped.learners[name] = replace(shipped.learners[name], version="corrected")
    with services.database.write() as connection:
        ShippedWriter().put(connection, shipped)
    assert [name for name, eid in on_iris().items() if eid != before[name]] == ["NB", "LDA"]
    assert services.runs.get(before["NB"]).has_predictions
    assert sql(services, f"SELECT eid FROM experiment WHERE eid = {before['LDA']}") == []


def test_a_stored_run_is_not_made_again_unless_it_failed_and_that_is_asked(services, mine, tmp_path):
    diary = tmp_path / "diary"
    setups = [
        setups_named([AWKWARD], {"fault": fault, "diary": str(diary)})[0] for fault in ("none", "raise")
    ]
    for retry, fits in [(False, 51), (False, 51), (True, 52)]:
        results = services.evaluator.evaluate(mine, setups, retry=retry).results
        assert [each.status for each in results] == ["ok", "failed"]
        assert len(diary.read_text().split()) == fits


def test_a_shipped_runs_predictions_are_recomputed_and_then_kept(services):
    result = services.results.of_dataset(services.datasets.named("iris").id).results[0]
    assert sql(services, "SELECT eid FROM prediction") == []
    recomputed = services.runs.predictions(result.experiment_id)
    assert recomputed.reproduced
    assert (recomputed.frame.actual == recomputed.frame.predicted).mean() == result.scores.accuracy
    assert sql(services, "SELECT count(*) FROM prediction") == [(2 * 150,)]
    assert services.runs.predictions(result.experiment_id).frame.equals(recomputed.frame)
