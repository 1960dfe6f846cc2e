from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from threading import Barrier

from isgen.data.corpus import load_table
from isgen.evaluation.metrics import extra_metric
from isgen.services.datasets import uploads
from isgen.services.experiments.sweeps import SweepPlan
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.runner import HANDLERS, Runner
from isgen.store.jobs import claims
from tests.processes import PATIENCE

THREADS = 4


def at_once(action):
    """The one id that several threads get, when they ask at the same moment."""
    barrier = Barrier(THREADS, timeout=PATIENCE)

    def act(_):
        barrier.wait()
        return action()

    with ThreadPoolExecutor(THREADS) as pool:
        (job_id,) = set(pool.map(act, range(THREADS)))
    return job_id


def test_every_kind_of_job_has_a_handler():
    assert set(HANDLERS) == set(JobKind)


def test_what_is_under_way_is_not_queued_again(services):
    iris, wine = load_table("iris"), load_table("wine")
    runs = [
        each.experiment_id for each in services.results.of_dataset(services.datasets.named("iris").id).results
    ]
    actions = [
        lambda: services.run_jobs.verify(runs[0]),
        lambda: services.run_jobs.verify(runs[1]),
        lambda: services.run_jobs.score("brier"),
        lambda: services.uploads.submit("mine", iris),
        lambda: services.uploads.submit("mine", wine),
        lambda: services.sweeps.submit(["NB"], ["iris"], SweepPlan()),
        lambda: services.sweeps.submit(["NB"], ["iris"], SweepPlan(seed=1)),
    ]
    ids = [at_once(action) for action in actions]
    assert [job.id for job in services.jobs.every() if job.parent_id is None] == ids
    assert services.uploads.submit("renamed", replace(iris, notes=("Read again.",))) == ids[3]
    for job_id, action in zip(ids, actions, strict=True):
        services.jobs.cancel(job_id)
        assert action() > ids[-1]


def test_resuming_twice_gives_one_sweep(services):
    first = services.sweeps.submit(["NB"], ["iris"], SweepPlan())
    services.jobs.cancel(first)
    second = at_once(lambda: services.sweeps.resume(first))
    assert [(sweep.job.id, sweep.state) for sweep in services.sweeps.recent()] == [(second, "queued")]


def test_a_table_is_known_by_its_content_once_it_is_added(services):
    iris = replace(load_table("iris"), notes=("A note.",))
    job_id = services.uploads.submit("mine", iris)
    assert services.datasets.added_as(iris) is None
    Runner(services.database, "w", {JobKind.ADD: uploads.run_job}).run_queued()
    record = services.datasets.added_as(load_table("iris"))
    assert (record.id, record.name) == (services.jobs.get(job_id).dataset_id, "mine")
    assert services.datasets.table(record.id).notes == iris.notes


def test_the_jobs_version_follows_every_change_but_progress(services):
    queue, versions = services.jobs, [services.jobs.version()]

    def has_changed():
        versions.append(queue.version())
        return versions[-1] not in versions[:-1]

    def as_a_worker(change, *arguments):
        with services.database.write() as connection:
            return change(connection, *arguments)

    first = queue.submit("one", {}, priority=0)
    assert has_changed()
    second = queue.submit("other", {}, priority=0)
    assert has_changed()
    claim = as_a_worker(claims.claim_next, "w")
    assert (has_changed(), queue.running_kinds()) == (True, {"one", "other"})
    as_a_worker(claims.report, claim, {"share": 0.5})
    as_a_worker(claims.renew, claim)
    assert not has_changed()
    for job_id in (second, first):
        queue.cancel(job_id)
        assert (has_changed(), queue.running_kinds()) == (True, {"one"})
    as_a_worker(claims.end, claim, "cancelled")
    assert (has_changed(), queue.running_kinds()) == (True, set())
    for job_id in (second, first):
        queue.dismiss(job_id)
        assert has_changed()


def test_the_runs_version_follows_datasets_and_extra_scores(services):
    before = services.results.runs_version()
    services.datasets.add([("mine", load_table("iris"))])
    added, on_the_map = services.results.runs_version(), services.results.version()
    services.runs.score_all(extra_metric("brier"), again=True)
    assert len({before, added, services.results.runs_version()}) == 3
    assert services.results.version() == on_the_map
