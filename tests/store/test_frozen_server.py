"""A PostgreSQL server that stands still, is stopped, or is merely slow."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import psycopg
import pytest
from sqlalchemy import text

from isgen.settings import Settings
from isgen.store import Database, OutageError, StorageError, postgresql, stamps
from isgen.store.console import QueryLimits, run_query
from isgen.store.experiments.shipped_runs import insert_all
from isgen.store.schema import stamp
from tests import servers
from tests.processes import PATIENCE, wait_until

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    with servers.postgresql_cluster() as cluster:
        yield cluster


@pytest.fixture
def database(cluster, tmp_path, monkeypatch):
    monkeypatch.setattr(postgresql, "LATE_SECONDS", 0.2)
    monkeypatch.setattr(postgresql, "STALLED_SECONDS", PATIENCE)
    with closing(Database(Settings(tmp_path, f"{cluster.url}/postgres"))) as database:
        yield database


@pytest.fixture
def threads():
    """What might hang runs here, so that the test fails and thaws the server instead."""
    with ThreadPoolExecutor(4) as pool:
        yield pool


def answers(database):
    try:
        database.ping()
    except OutageError:
        return False
    return True


def test_every_kind_of_wait_ends_when_the_server_freezes(cluster, database, threads):
    def query(transaction, connection):
        with transaction:
            connection.execute(text("SELECT 1"))

    def copy(transaction, connection):
        with transaction:
            insert_all(connection, stamp, [{"name": "copied", "value": ""}])

    def commit(transaction, _connection):
        transaction.close()

    def begun():
        transaction = ExitStack()
        connection = transaction.enter_context(database.write())
        stamps.read(connection, "datasets")
        return transaction, connection

    work = [(action, *begun()) for action in (query, copy, commit)]
    database.ping()  # This leaves a connection in the pool.
    with cluster.frozen():
        waits = [threads.submit(database.ping), *(threads.submit(*each) for each in work)]
        for error in [wait.exception(PATIENCE) for wait in waits]:
            assert isinstance(error, OutageError)
            assert str(error) == f"Cannot use the database at {cluster.url}/postgres: it does not answer."
    wait_until(lambda: answers(database))


def test_one_thread_at_a_time_waits_for_a_frozen_server(monkeypatch):
    server, options, attempts = postgresql.Server(), {"connect_timeout": PATIENCE}, []

    def time_out(**_options):
        attempts.append(len(attempts))
        if len(attempts) == 2:
            assert not server.answers(options)  # As another thread would ask meanwhile.
        raise psycopg.errors.ConnectionTimeout

    monkeypatch.setattr(postgresql, "RETRY_SECONDS", 0)
    monkeypatch.setattr(postgresql.WatchedConnection, "connect", time_out)
    assert [server.answers(options), server.answers(options)] == [False, False]
    assert attempts == [0, 1]


def test_one_frozen_session_is_replaced(database, threads):
    def session():
        with database.read() as connection:
            return connection.scalar(text("SELECT pg_backend_pid()"))

    with servers.paused(first := session()):
        assert threads.submit(session).result(PATIENCE) != first


@pytest.mark.parametrize("is_full", [False, True])
def test_a_writer_waits_for_a_lock_as_long_as_the_server_answers(
    cluster, database, threads, monkeypatch, is_full
):
    checks, check = [], postgresql.Server.answers
    monkeypatch.setattr(
        postgresql.Server, "answers", lambda *given: checks.append(check(*given)) or checks[-1]
    )

    with (
        psycopg.connect(f"{cluster.url}/template1", autocommit=True) as admin,
        database.write() as waiter,
    ):
        with database.write() as holder:
            stamps.write(holder, "watched", "first")
            admin.execute(f"ALTER DATABASE postgres ALLOW_CONNECTIONS {not is_full}")
            waiting = threads.submit(stamps.write, waiter, "watched", "second")
            wait_until(lambda: len(checks) >= 3 or waiting.done())
            admin.execute("ALTER DATABASE postgres ALLOW_CONNECTIONS true")
        waiting.result(PATIENCE)
        assert stamps.read(waiter, "watched") == "second"


def test_a_stopped_server_is_an_outage_in_the_console_too(cluster, database):
    with cluster.stopped(), pytest.raises(OutageError, match="/postgres: Connection refused"):
        run_query(database, "SELECT 1", QueryLimits())
    assert run_query(database, "SELECT 1", QueryLimits(seconds=PATIENCE)).rows == [[1]]


def test_a_session_that_the_server_ends_is_an_outage_and_a_failed_statement_is_not(database):
    def error_of(statement):
        with pytest.raises(StorageError) as caught, database.write() as connection:
            connection.execute(text(statement))
        return caught.type

    assert error_of("SELECT pg_terminate_backend(pg_backend_pid())") is OutageError
    assert error_of("SELECT 1 / 0") is StorageError
