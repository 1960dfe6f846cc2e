"""A real PostgreSQL is stopped and started under workers and commands."""

import zipfile
from contextlib import closing, contextmanager
from types import SimpleNamespace

import joblib
import pytest
from sqlalchemy import select

from isgen.cli import main
from isgen.evaluation.naming import setups_named
from isgen.evaluation.sandbox.runner import Sandbox
from isgen.generator import Request, Search, search_for
from isgen.services import open_services
from isgen.services.generation import keeping
from isgen.services.jobs import outages, runner
from isgen.services.jobs.kinds import JobKind, Priority
from isgen.services.jobs.runner import Runner
from isgen.settings import Settings
from isgen.store import OutageError
from isgen.store.jobs import claims, workers
from isgen.store.schema import job
from isgen.workers import launcher
from tests import servers
from tests.conftest import new_postgresql_database
from tests.processes import running, wait_until

QUICK = Request.of(target=(0, 0), rows=60, continuous=3, classes=2, max_evals=20)
ENDLESS = Request.of(target=(30, 30), rows=200, continuous=5, classes=3, max_evals=10_000_000)
GAPS = ["gaps", "--count", "3", "--rows", "60", "--continuous", "3", "--max-evals", "20", "--no-baselines"]
SWEEP = ["sweep", "--algorithm", "NB", "--dataset", "iris"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with servers.postgresql_cluster() as cluster:
        url = new_postgresql_database(cluster.url)
        open_services(Settings(tmp_path_factory.getbasetemp(), url)).close()
        cluster.template = url.rpartition("/")[2]
        yield cluster


@pytest.fixture
def settings(cluster, tmp_path, monkeypatch):
    url = new_postgresql_database(cluster.url, cluster.template)
    monkeypatch.setenv("ISGEN_DATABASE_URL", url)
    return Settings(tmp_path / "home", url)


@pytest.fixture
def services(settings):
    with open_services(settings) as services:
        yield services


@pytest.fixture
def outage(cluster):
    """Calling this stops the server, which starts again as soon as isgen says that it is waiting for it."""
    stopped = []

    def stop():
        cluster.stop()
        stopped.append(True)

    def start(_record=None):
        if stopped:
            stopped.clear()
            cluster.start()

    outages.logger.addFilter(hook := lambda record: start() or True)
    yield stop
    outages.logger.removeFilter(hook)
    start()


def run(*arguments):
    with pytest.raises(SystemExit) as ended:
        main(list(map(str, arguments)))
    return ended.value.code


def work(services, handlers=runner.HANDLERS):
    with closing(Runner(services.database, "worker", handlers)) as worker:
        worker.run_queued()


@pytest.mark.long
def test_a_search_runs_on_through_outages_and_uses_no_attempt(cluster, settings, services, tmp_path):
    def row():
        with services.database.read() as connection:
            return connection.execute(select(job).where(job.c.jid == job_id)).one()

    job_id, log = services.generator.submit(ENDLESS), tmp_path / "log"
    with log.open("w") as file, running("worker", "--workers", "1", settings=settings, stderr=file):
        token = wait_until(lambda: row().progress and row().token)
        for _ in range(claims.MAX_ATTEMPTS):
            with cluster.stopped():
                said = log.read_text().count("Cannot use the database")
                wait_until(lambda said=said: log.read_text().count("Cannot use the database") > said)
            progress = row().progress
            wait_until(lambda progress=progress: row().progress not in (None, progress))
            assert (row().state, row().attempts, row().token) == ("running", 1, token)


def test_a_job_that_outages_keep_interrupting_uses_no_attempt(services, outage):
    tries = []

    def handler(attempt):
        tries.append(attempt.claim.token)
        if len(tries) <= claims.MAX_ATTEMPTS:
            outage()
        services.datasets.count()
        return lambda connection: None

    job_id = services.jobs.submit("test", {}, priority=Priority.HIGH)
    work(services, {"test": handler})
    ended = services.jobs.get(job_id)
    assert (ended.state, ended.attempts, len(tries)) == ("done", 1, claims.MAX_ATTEMPTS + 1)


def test_a_result_waits_for_the_database_and_is_not_made_again(services, outage):
    tries = []

    def handler(attempt):
        tries.append(runner.HANDLERS[JobKind.GENERATE](attempt))
        outage()
        return tries[-1]

    job_id = services.generator.submit(QUICK)
    work(services, {JobKind.GENERATE: handler})
    assert (services.jobs.get(job_id).state, len(tries)) == ("done", 1)


def test_a_lease_that_ran_out_in_an_outage_is_left_to_its_worker_for_a_while(cluster, services, monkeypatch):
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    monkeypatch.setattr(runner, "time", clock)
    job_id, other = services.jobs.submit("test", {}, priority=0), Runner(services.database, "other")

    def state_after(beats):
        for _ in range(beats):
            clock.now += 1
            other.beat("ready")
        return services.jobs.get(job_id).state

    state_after(20)
    with services.database.write() as connection:
        claims.claim_next(connection, "owner")
        connection.execute(job.update().values(lease_until=0))
    with cluster.stopped(), pytest.raises(OutageError):
        other.beat("ready")
    assert state_after(10) == "running"
    clock.now += 60  # A frozen server may answer late, with no error.
    assert state_after(10) == "running"
    assert state_after(10) == "queued"


def test_isgen_sweep_follows_its_sweep_through_a_restart(cluster, settings, services, tmp_path):
    with services.database.write() as connection:
        workers.beat(connection, "busy", "ready")
        connection.execute(workers.worker.update().values(seen_at=1e10))
    services.generator.submit(QUICK)
    log = tmp_path / "log"
    with log.open("w") as file, running(*SWEEP, settings=settings, stderr=file) as command:
        wait_until(lambda: "Waiting behind 1 search." in log.read_text() or command.poll() is not None)
        with cluster.stopped():
            wait_until(lambda: "Waiting up to 5 minutes" in log.read_text() or command.poll() is not None)
        services.jobs.cancel(1)
        work(services)
        assert command.wait() == 0
    assert "All are stored." in log.read_text()


def test_isgen_sweep_says_how_to_go_on_if_the_database_stays_away(cluster, services, monkeypatch, capsys):
    counts = []

    @contextmanager
    def stopping_the_database(_settings, count):
        counts.append(count)
        with cluster.stopped():
            yield

    monkeypatch.setattr(launcher, "Launcher", stopping_the_database)
    monkeypatch.setattr(joblib, "cpu_count", lambda: 7)
    monkeypatch.setattr(outages, "PATIENCE_SECONDS", 0)
    assert run(*SWEEP) == 1
    said = capsys.readouterr().err
    assert "Sweep 1 stays queued" in said
    assert "`isgen sweep --resume 1`" in said
    assert (services.sweeps.get(1).state, counts) == ("queued", [7])


def stop_after_the_second_search(monkeypatch, stop):
    searches, original = [], Search.run

    def run_and_stop(search):
        searches.append(original(search))
        if len(searches) == 2:
            stop()
        return searches[-1]

    monkeypatch.setattr(Search, "run", run_and_stop)


def test_isgen_gaps_writes_its_whole_suite_through_a_restart(services, outage, monkeypatch, tmp_path):
    before = services.datasets.count()
    stop_after_the_second_search(monkeypatch, outage)
    assert run(*GAPS, "--out", tmp_path / "gaps.zip") == 0
    with zipfile.ZipFile(tmp_path / "gaps.zip") as suite:
        assert sum(name.startswith("datasets/") for name in suite.namelist()) == 3
    assert services.datasets.count() == before + 3


def test_isgen_gaps_says_what_it_kept_if_the_database_stays_away(
    cluster, services, monkeypatch, capsys, tmp_path
):
    before = services.datasets.count()
    stop_after_the_second_search(monkeypatch, cluster.stop)
    monkeypatch.setattr(outages, "PATIENCE_SECONDS", 0)
    try:
        assert run(*GAPS, "--out", tmp_path / "gaps.zip") == 1
    finally:
        cluster.start()
    said = capsys.readouterr().err
    assert "the map has 1 of the 3 datasets" in said
    assert "`--count 2`" in said
    assert services.datasets.count() == before + 1


def test_an_evaluation_keeps_its_run_through_a_restart_or_says_how_to_go_on(services, outage, monkeypatch):
    def evaluate(seed, stop):
        def run_and_stop(*arguments, **options):
            outcome = run_in_sandbox(*arguments, **options)
            stop()
            return outcome

        monkeypatch.setattr(Sandbox, "run", run_and_stop)
        return services.evaluator.evaluate(iris, setups_named(["NB"]), seed=seed, processes=1)

    iris, run_in_sandbox = services.datasets.named("iris").id, Sandbox.run
    assert [each.status for each in evaluate(1, outage).results] == ["ok"]
    monkeypatch.setattr(outages, "PATIENCE_SECONDS", 0)
    with pytest.raises(OutageError, match="Once it is back, repeat this"):
        evaluate(2, outage)


def test_a_dataset_is_stored_once_although_the_answer_to_its_commit_was_lost(services):
    answers_to_lose = [OutageError("The connection was lost.")]

    @contextmanager
    def write():
        with services.database.write() as connection:
            yield connection
        if answers_to_lose:
            raise answers_to_lose.pop()

    before, keep = (
        services.datasets.count(),
        keeping.keeper(search_for(QUICK).run(), evaluation=Priority.NORMAL),
    )
    (dataset_id,) = keeping.keep_once(SimpleNamespace(write=write), [keep])
    assert (services.datasets.count(), services.datasets.get(dataset_id).origin) == (before + 1, "generated")
