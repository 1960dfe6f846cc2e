import pytest

from isgen.data import to_csv
from isgen.data.corpus import load_table
from isgen.errors import InputError
from isgen.generator import Progress, Request, search_for
from isgen.services import open_services
from isgen.services.generation.generator import run_job
from isgen.services.generation.searches import HISTORY_LENGTH, _record
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.runner import Runner
from isgen.store.jobs import uploads

SMALL = {"rows": 60, "continuous": 3, "classes": 2, "max_evals": 60}


def test_a_job_stores_the_table_that_its_request_gives(services):
    services.generator.submit(Request.of(target=(0.2, -0.3), **SMALL))
    (queued,) = services.generator.jobs()
    assert (queued.state, queued.target, queued.best) == ("queued", (0.2, -0.3), None)
    assert queued.request.settings.seed is not None

    Runner(services.database, "w", {JobKind.GENERATE: run_job}).run_queued()
    (job,) = services.generator.jobs()
    record = services.datasets.get(job.dataset_id)
    assert (job.state, job.dataset_name) == ("done", f"generated-{record.id}")
    assert (job.best.z, job.best.mse) == (record.z, record.generation.mse)
    assert record.generation.request == queued.request

    assert to_csv(services.datasets.table(record.id)) == to_csv(search_for(queued.request).run().dataset)


def test_a_lookalikes_job_carries_its_original_and_leaves_no_copy_of_it(services):
    request, iris = Request.of(original="mine.csv", seed=0, max_evals=5), load_table("iris")
    job_id = services.generator.submit(request, iris)
    Runner(services.database, "w", {JobKind.GENERATE: run_job}).run_queued()
    record, expected = (
        services.datasets.get(services.jobs.get(job_id).dataset_id),
        search_for(request, original=iris).run(),
    )
    assert to_csv(services.datasets.table(record.id)) == to_csv(expected.dataset)
    assert record.generation.quality == expected.quality
    with services.database.read() as connection:
        assert uploads.packed_table(connection, job_id) is None


@pytest.mark.parametrize(
    ("settings", "original"),
    [
        ({"target": (0, 0), "space": "nowhere"}, None),
        ({"favour": "NB", "over": "nothing"}, None),
        ({"original": "iris"}, None),
        ({"original": "iris", "classes": 5}, "iris"),
    ],
)
def test_what_a_search_would_refuse_is_not_queued(seeded_sqlite, settings, original):
    refusals = []
    with open_services(seeded_sqlite) as services:
        for start in (services.generator.search, services.generator.submit):
            with pytest.raises(InputError) as refusal:
                start(Request.of(**settings), original and load_table(original))
            refusals.append(str(refusal.value))
        assert (refusals[1], services.jobs.every()) == (refusals[0], [])


def test_a_miss_of_some_features_has_no_target_to_mark(services):
    services.generator.keep(search_for(Request.of(features={"n1": 1, "l2": 0}, seed=0, **SMALL)).run())
    assert services.datasets.points().missed == {}


def test_a_miss_is_marked_and_twins_share_their_bytes(services):
    for _ in range(2):
        services.generator.submit(Request.of(target=(9, 9), seed=1, **SMALL))
    Runner(services.database, "w", {JobKind.GENERATE: run_job}).run_queued()
    newer, older = services.generator.jobs()
    assert not newer.reached
    assert services.datasets.points().missed == {older.dataset_id: (9, 9), newer.dataset_id: (9, 9)}

    services.datasets.remove(older.dataset_id)
    assert [job.id for job in services.generator.jobs()] == [newer.id]
    assert services.jobs.get(older.id).dataset_id is None
    assert services.datasets.table(newer.dataset_id).n_rows == 60


@pytest.mark.parametrize("match", ["position", "features"])
def test_like_aims_at_the_models_position(services, match):
    iris = services.datasets.named("iris")
    services.generator.submit(Request.of(**services.generator.like(iris, match)))
    (job,) = services.generator.jobs()
    assert job.target == iris.z
    assert job.request.features == (iris.features if match == "features" else None)


def test_the_history_stays_short_and_spans_the_search():
    history = []
    for step in range(1, 1101):
        _record(history, Progress(step, 1 / min(step, 1000), (0, 0)))
    evaluations = [progress.evaluations for progress in history]
    assert len(history) <= HISTORY_LENGTH
    assert (evaluations[0], evaluations[-1]) == (1, 1100)
    assert 20 <= sum(count < 500 for count in evaluations) <= 40
    assert len(set(evaluations)) == len(evaluations)
