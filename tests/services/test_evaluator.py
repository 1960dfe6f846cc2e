import numpy as np
from sqlalchemy import text

from isgen.data import from_arrays
from isgen.services.jobs.runner import Runner

KEPT = ("NB", "LDA", "KNN")


def evaluated_in_order(services, kept=KEPT):
    """Two new datasets' runs, as a worker makes them."""
    for name in set(services.results.algorithms()) - set(kept):
        services.map_choices.hide(name)
    rng, y = np.random.default_rng(0), np.arange(30) % 2
    services.datasets.add([(name, from_arrays(rng.normal(size=(30, 2)), y)) for name in ("one", "two")])
    runner = Runner(services.database, "worker")
    runner.run_queued()
    runner.close()
    query = """SELECT d.name || ' ' || l.name FROM experiment e JOIN data_inst di ON di.diid = e.data_inst
    JOIN dataset d USING (did) JOIN learner_inst li ON li.liid = e.learner_inst JOIN learner l USING (lid)
    WHERE d.origin <> 'corpus' ORDER BY e.eid"""
    with services.database.read() as connection:
        return connection.scalars(text(query)).all()


def test_the_maps_colour_comes_first_for_every_new_dataset(services):
    services.evaluator.watch(["KNN", "one that is gone"])
    assert evaluated_in_order(services) == ["one KNN", "two KNN", "two NB", "two LDA", "one NB", "one LDA"]
    assert not services.jobs.owe_a_colour()


def test_without_such_a_colour_they_follow_the_maps_order(services):
    assert evaluated_in_order(services) == [f"{name} {each}" for name in ("one", "two") for each in KEPT]


def test_a_package_that_does_not_load_leaves_no_run_and_stops_no_other(services, tmp_path, monkeypatch):
    (tmp_path / "lightgbm.py").write_text("raise OSError('libomp is missing')")
    monkeypatch.syspath_prepend(tmp_path)
    kept = ("LightGBM", "XGBoost")
    assert evaluated_in_order(services, kept) == ["one XGBoost", "two XGBoost"]
    assert {job.state for job in services.jobs.every()} == {"done"}
