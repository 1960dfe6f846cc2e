"""Nothing is lost: real processes are killed and frozen, on a laptop's setup and on a lab's."""

import os
import signal
from contextlib import ExitStack
from dataclasses import replace
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from isgen.generator import Request
from isgen.services import open_services
from isgen.store.jobs.claims import MAX_ATTEMPTS
from isgen.store.schema import generation
from isgen.workers.app import waker
from tests import servers
from tests.processes import children, free_port, is_alive, running, wait_until

QUICK = Request.of(target=(0, 0), rows=60, continuous=3, classes=2, max_evals=40)
SLOW = Request.of(target=(30, 30), rows=600, continuous=10, classes=3, max_evals=150)
ENDLESS = Request.of(target=(30, 30), rows=1000, continuous=20, classes=4, max_evals=10_000_000)


@pytest.fixture
def site(request, tmp_path):
    with ExitStack() as stack, ExitStack() as broker:
        port = free_port()
        if request.param == "lab":
            database = request.getfixturevalue("seeded_postgresql")
            settings = replace(database, redis_url=f"redis://127.0.0.1:{port}")
        else:
            settings = request.getfixturevalue("seeded_sqlite")
        services = stack.enter_context(open_services(settings, wake=waker(settings)))

        def start_broker():
            if settings.redis_url:
                broker.enter_context(servers.redis(port, tmp_path))

        def serve():
            flags = ("--port", "0", "--workers", "1", "--no-browser")
            return stack.enter_context(running("serve", *flags, settings=settings))

        start_broker()
        yield SimpleNamespace(
            services=services, serve=serve, start_broker=start_broker, stop_broker=broker.close
        )


def interrupt(site, server, job_id, attempt, number):
    """Signal the worker in the middle of this attempt at the job."""
    jobs = site.services.jobs
    wait_until(lambda: jobs.get(job_id).attempts == attempt and jobs.get(job_id).progress)
    (worker,) = children(server.pid)
    os.kill(worker, number)
    return worker


def outcome(site, job_id):
    wait_until(lambda: not site.services.jobs.get(job_id).active)
    job = site.services.jobs.get(job_id)
    return job.state, job.attempts


def generated(site):
    with site.services.database.read() as connection:
        return len(connection.execute(select(generation.c.did)).all())


@pytest.mark.parametrize("site", ["laptop", pytest.param("lab", marks=pytest.mark.exhaustive)], indirect=True)
@pytest.mark.long
def test_a_job_outlives_a_killed_server_and_a_frozen_worker_and_ends_once(site):
    job_id, first = site.services.generator.submit(SLOW), site.serve()
    worker = interrupt(site, first, job_id, 1, 0)
    first.kill()
    wait_until(lambda: not is_alive(worker))
    assert (site.services.jobs.get(job_id).state, site.services.jobs.workers().alive) == ("queued", False)

    frozen = interrupt(site, site.serve(), job_id, 1, signal.SIGSTOP)
    assert outcome(site, job_id) == ("done", 2)
    assert (generated(site), is_alive(frozen)) == (1, False)


@pytest.mark.parametrize("site", [pytest.param("laptop", marks=pytest.mark.exhaustive), "lab"], indirect=True)
@pytest.mark.long
def test_a_job_that_keeps_killing_its_worker_fails_and_the_broker_may_come_and_go(site):
    generator, server = site.services.generator, site.serve()
    doomed = generator.submit(ENDLESS)
    for attempt in range(1, MAX_ATTEMPTS + 1):
        interrupt(site, server, doomed, attempt, signal.SIGKILL)
    assert outcome(site, doomed) == ("failed", MAX_ATTEMPTS)
    assert "worker died" in site.services.jobs.get(doomed).error

    # While no worker is ready, these messages wait in Redis, which then restarts empty.
    job_ids = [generator.submit(QUICK)]
    site.stop_broker()
    job_ids.append(generator.submit(QUICK))
    site.start_broker()
    assert [outcome(site, job_id) for job_id in job_ids] == [("done", 1)] * 2

    site.stop_broker()
    site.start_broker()
    last = generator.submit(QUICK)
    for _ in range(5):
        site.services.jobs.wake()
    assert (outcome(site, last), generated(site)) == (("done", 1), 3)
