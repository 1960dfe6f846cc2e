"""Real worker processes, started by ``isgen worker``."""

import shutil
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import psycopg
import pytest

from isgen.data import from_arrays
from isgen.generator import Request
from isgen.services import open_services
from isgen.services.jobs.kinds import Priority
from isgen.settings import Settings
from isgen.store import StorageError
from isgen.workers.app import waker
from tests import servers
from tests.needs import RUNNABLE
from tests.processes import children, free_port, running, wait_until

QUICK = Request.of(target=(0, 0), rows=60, continuous=3, classes=2, max_evals=40)
ENDLESS = Request.of(target=(30, 30), rows=1000, continuous=20, classes=4, max_evals=10_000_000)


@contextmanager
def lab_with_workers(settings, count, **streams):
    with (
        open_services(settings, wake=waker(settings)) as services,
        running("worker", "--workers", str(count), settings=settings, **streams) as launcher,
    ):
        wait_until(lambda: services.jobs.workers().ready == count)
        yield SimpleNamespace(services=services, launcher=launcher, settings=settings)


@pytest.fixture(scope="module")
def lab(sqlite_template, tmp_path_factory):
    home = shutil.copytree(sqlite_template, tmp_path_factory.mktemp("lab") / "home")
    with lab_with_workers(Settings(home), 2) as lab:
        yield lab


def ended(services, job_id):
    wait_until(lambda: not services.jobs.get(job_id).active)
    return services.jobs.get(job_id)


def under_way(services, job_id):
    wait_until(lambda: services.jobs.get(job_id).progress)
    return job_id


@pytest.mark.long
def test_a_generated_dataset_is_evaluated_by_a_job_that_follows(lab):
    made = ended(lab.services, lab.services.generator.submit(QUICK.with_settings(rows=300)))
    (follow_up,) = (job for job in lab.services.jobs.every() if job.parent_id == made.id)
    assert follow_up.priority < made.priority
    wait_until(lambda: not lab.services.jobs.get(follow_up.id).active)
    results = lab.services.results.of_dataset(made.dataset_id)
    assert [each.status for each in results.results] == ["ok"] * len(RUNNABLE)
    assert not results.pending


def test_a_click_does_not_wait_while_every_worker_is_in_a_slow_classifier(lab):
    services, random = lab.services, np.random.default_rng(0)
    noise = [from_arrays(random.normal(size=(4000, 20)), random.integers(0, 5, 4000)) for _ in range(2)]
    ids = [record.id for record in services.datasets.add(("noise", table) for table in noise)]
    slow = [services.evaluator.submit(dataset_id) for dataset_id in ids]

    def first_result(dataset_id):
        return services.results.of_dataset(dataset_id).results[0].experiment_id

    first = [wait_until(lambda each=each: first_result(each)) for each in ids]
    click = under_way(services, services.generator.submit(ENDLESS))
    interrupted, spared = sorted(map(services.jobs.get, slow), key=lambda job: job.state)
    assert (interrupted.state, interrupted.attempts, spared.state) == ("queued", 0, "running")

    services.jobs.cancel(click)
    wait_until(lambda: services.jobs.get(interrupted.id).state == "running")
    assert [first_result(each) for each in ids] == first
    services.datasets.remove(*ids)
    assert [ended(services, job_id).state for job_id in slow] == ["cancelled"] * 2


def test_duplicate_messages_give_one_result_for_each_job(lab):
    before = len(lab.services.datasets.points().ids)
    job_ids = [lab.services.generator.submit(QUICK) for _ in range(4)]
    for _ in range(10):
        lab.services.jobs.wake()
    jobs = [ended(lab.services, job_id) for job_id in job_ids]
    # Workers read the spare messages only when idle, so they are spared the evaluations that follow.
    for follow_up in lab.services.jobs.every():
        lab.services.jobs.cancel(follow_up.id)
    wait_until(lambda: not any((lab.settings.home / "queue").iterdir()))
    assert [(job.state, job.attempts) for job in jobs] == [("done", 1)] * 4
    assert len(lab.services.datasets.points().ids) == before + 4


def test_a_job_whose_message_was_lost_still_runs(lab):
    with open_services(lab.settings) as silent:
        assert ended(silent, silent.generator.submit(QUICK)).state == "done"


def test_a_job_runs_beside_a_long_one_which_can_be_cancelled(lab):
    long = under_way(lab.services, lab.services.generator.submit(ENDLESS))
    assert ended(lab.services, lab.services.generator.submit(QUICK)).state == "done"
    assert lab.services.jobs.cancel(long).cancel_requested
    job = ended(lab.services, long)
    assert (job.state, job.dataset_id) == ("cancelled", None)


def test_a_failure_has_a_reason_and_spares_the_workers(lab):
    workers = children(lab.launcher.pid)
    job = ended(lab.services, lab.services.jobs.submit("teleport", {}, priority=Priority.IMMEDIATE))
    assert job.state == "failed"
    assert "teleport" in job.error
    assert children(lab.launcher.pid) == workers


def test_workers_use_one_blas_thread(lab):
    environment = Path(f"/proc/{children(lab.launcher.pid)[0]}/environ").read_bytes().split(b"\0")
    assert b"MKL_NUM_THREADS=1" in environment


def test_a_worker_on_redis_and_postgresql_needs_no_disk_and_outlasts_an_outage(tmp_path, seeded_postgresql):
    port = free_port()
    settings = replace(seeded_postgresql, redis_url=f"redis://127.0.0.1:{port}")
    server, _, name = settings.database_url.rpartition("/")
    with (
        servers.redis(port, tmp_path),
        (tmp_path / "log").open("w") as log,
        lab_with_workers(settings, 1, stderr=log) as lab,
        psycopg.connect(f"{server}/postgres", autocommit=True) as admin,
    ):
        workers = children(lab.launcher.pid)
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name]
        )
        with pytest.raises(StorageError, match="Cannot use the database"):
            lab.services.generator.submit(QUICK)
        wait_until(lambda: "Cannot use the database" in (tmp_path / "log").read_text())
        admin.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert ended(lab.services, lab.services.generator.submit(QUICK)).state == "done"
        assert children(lab.launcher.pid) == workers
    assert not settings.home.exists()
