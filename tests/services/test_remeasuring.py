"""A later release, in which N1 is half of what it was, opens a home."""

from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import text

from isgen.data import from_arrays
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS, FEATURES_VERSION, measure_features
from isgen.features.registry import LANDMARKER_KEYS
from isgen.generator import Recipe, Request, search_for
from isgen.services import open_services
from isgen.services.datasets import remeasuring
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.runner import Runner
from isgen.space import measurement
from isgen.space.winners import winners
from isgen.store.datasets import dataset_queries
from isgen.store.datasets.dataset_queries import OUTDATED_NOTE

CHANGE = np.where(np.array(FEATURE_KEYS) == "n1", 0.5, 1)


def add(services, name, rows):
    values = np.random.default_rng(rows).normal(size=(rows, 2))
    return services.datasets.add([(name, from_arrays(values, np.arange(rows) % 2))])[0]


@pytest.fixture
def upgrade(services, monkeypatch):
    """Makes the change, for which all of the corpus but iris has new figures. Gives the rows measured."""

    def change():
        measured, fresh_features = [], Recipe.fresh_features

        def measure(table, on_progress):
            measured.append(table.n_rows)
            return measure_features(table, on_progress) * CHANGE

        for module in (remeasuring, dataset_queries):
            monkeypatch.setattr(module, "FEATURES_VERSION", FEATURES_VERSION + 1)
        monkeypatch.setattr(measurement, "measure_features", measure)
        monkeypatch.setattr(
            Recipe, "fresh_features", lambda *given, **named: fresh_features(*given, **named) * CHANGE
        )
        with services.database.write() as connection:
            connection.execute(text("DELETE FROM job"))
            shipped = "origin = 'corpus' AND name <> 'iris'"
            connection.execute(
                text(f"UPDATE dataset SET features_version = features_version + 1 WHERE {shipped}")
            )
        return measured

    return change


def test_datasets_are_flagged_until_a_job_has_measured_them(services, either_seeded, upgrade, caplog):
    made = services.generator.keep(search_for(Request.of(target=(0, 0), rows=60, max_evals=20, seed=0)).run())
    study = services.recipes.study(made)
    before = [add(services, "mine", 40), services.datasets.named("iris"), services.datasets.get(made)]
    upgrade()
    for _ in range(2):
        open_services(either_seeded).close()
    assert [job.kind for job in services.jobs.every()] == [JobKind.REMEASURE]
    assert "yet to measure 3 datasets again" in caplog.text
    assert all(OUTDATED_NOTE in services.datasets.get(record.id).notes for record in before)
    version = services.datasets.version()

    Runner(services.database, "w").run_queued()
    for old in before:
        new = services.datasets.get(old.id)
        assert new.features == pytest.approx(old.features | {"n1": old.features["n1"] / 2}, abs=0.005)
        assert (new.notes, new.features_version) == (old.notes, FEATURES_VERSION + 1)
    assert services.datasets.version() != version
    assert new.generation.mse == pytest.approx(np.mean(np.square(new.z)))
    assert replace(new.generation.study, fresh=study.fresh, drift=study.drift) == study
    np.testing.assert_allclose(new.generation.study.fresh, services.recipes.get(made).fresh_positions())
    assert new.generation.study.fresh != study.fresh

    caplog.clear()
    open_services(either_seeded).close()
    assert ([job.state for job in services.jobs.every()], caplog.text) == (["done"], "")


def test_a_stopped_job_goes_on_with_the_rest_and_passes_over_a_damaged_table(services, upgrade, monkeypatch):
    _, damaged, _ = (add(services, f"rows-{rows}", rows) for rows in (20, 30, 40))
    measured = upgrade()
    with services.database.write() as connection:
        connection.execute(
            text("UPDATE content SET packed = :packed WHERE content_hash = :hash"),
            {"packed": b"lost", "hash": damaged.content_hash},
        )
    monkeypatch.setattr("isgen.services.jobs.attempt.REPORT_SECONDS", 0)
    services.remeasuring.start()
    with monkeypatch.context() as patch:
        measure = measurement.measure_features
        job_id = services.jobs.every()[0].id
        patch.setattr(
            measurement, "measure_features", lambda *given: services.jobs.cancel(job_id) and measure(*given)
        )
        Runner(services.database, "w").run_queued()
    assert measured == [20]

    services.remeasuring.start()
    Runner(services.database, "w").run_queued()
    assert measured == [20, 40, 150]
    assert "Cannot measure 'rows-30' again" in services.jobs.every()[-1].error
    assert "1 dataset again" in remeasuring.outdated_warning(services.database)


def test_a_worker_of_the_earlier_release_leaves_the_new_values_alone(services, upgrade, monkeypatch):
    measured = upgrade()
    services.remeasuring.start()
    monkeypatch.setattr(remeasuring, "FEATURES_VERSION", FEATURES_VERSION)
    Runner(services.database, "w").run_queued()
    assert (measured, services.jobs.every()[0].state) == ([], "failed")


def test_datasets_from_before_the_landmarkers_get_them_by_a_job(services, either_seeded, caplog):
    mine, space = add(services, "mine", 40), winners().space
    with services.database.write() as connection:
        connection.execute(text("DELETE FROM job"))
        blanks = ", ".join(f"{key} = NULL" for key in LANDMARKER_KEYS)
        connection.execute(text(f"UPDATE dataset SET {blanks} WHERE name = 'mine'"))
    with open_services(either_seeded) as opened:
        assert "landmarkers of 1 dataset" in caplog.text
        assert "mine" in opened.datasets.points().names
        assert "mine" not in opened.datasets.points(space).names
        with pytest.raises(InputError, match="until a worker has measured its landmarkers"):
            opened.datasets.named("mine", space)
        assert opened.analysis.recommended(opened.datasets.named("mine").values)
        Runner(opened.database, "w").run_queued()
        assert opened.datasets.named("mine", space).z == space.locate(mine.values)
        assert "mine" in opened.datasets.points(space).names
