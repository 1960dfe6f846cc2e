from contextlib import ExitStack, closing

import pytest
from sqlalchemy import text

from isgen.errors import InputError
from isgen.settings import Settings
from isgen.store import Database
from isgen.store.console import QueryLimits, run_query
from tests import servers

pytestmark = pytest.mark.slow

COUNTING = "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) "


def stamps(database):
    with database.read() as connection:
        return connection.execute(text("SELECT * FROM stamp ORDER BY name")).all()


def test_values_keep_their_kinds_and_text_stays_text(database):
    found = run_query(database, "SELECT 1 AS a, 2.5 AS a, NULL AS b, '=pg_1 100%; :x' AS c; ", QueryLimits())
    assert (found.columns, found.rows) == (["a", "a_2", "b", "c"], [[1, 2.5, None, "=pg_1 100%; :x"]])
    assert found.to_csv() == b"a,a_2,b,c\n1,2.5,, =pg_1 100%; :x\n"


def test_nothing_can_be_changed(database, tmp_path):
    before = stamps(database)
    for sql in [
        "DELETE FROM stamp",
        "UPDATE stamp SET value = 'x' RETURNING name",
        "SELECT 1; DROP TABLE stamp",
        "WITH gone AS (DELETE FROM stamp RETURNING name) SELECT * FROM gone",
        "SELECT * INTO other FROM stamp",
        "PRAGMA query_only = off",
        f"ATTACH '{tmp_path}/other.sqlite' AS other",
        f"VACUUM INTO '{tmp_path}/other.sqlite'",
        "SELECT setval('job_jid_seq', 99)",
        "SELECT set_config('statement_timeout', '0', true)",
        'SELECT "pg_advisory_lock"(1)',
        "SELECT query_to_xml('SELECT 1', true, true, '')",
    ]:
        with pytest.raises(InputError, match=r"read-only|refused"):
            run_query(database, sql, QueryLimits())
    assert stamps(database) == before
    assert not (tmp_path / "other.sqlite").exists()


def test_a_mistake_is_explained(database):
    for sql, message in [
        (" ;", "Type a query"),
        ("SELECT nothing_here FROM learner", "nothing_here"),
        ("SELEC 1", "SELEC"),
    ]:
        with pytest.raises(InputError, match=message):
            run_query(database, sql, QueryLimits())
    with pytest.raises(InputError, match="reserved"):
        run_query(
            database,
            "SELECT liid, default. FROM learner_inst" if database.is_sqlite else "SELECT 1 AS a default",
            QueryLimits(),
        )


def test_time_and_size_are_limited(database):
    with pytest.raises(InputError, match=r"limit of 0\.3 seconds"):
        run_query(database, COUNTING + "SELECT count(*) FROM c", QueryLimits(seconds=0.3))
    by_rows = run_query(database, COUNTING + "SELECT n FROM c", QueryLimits(rows=5))
    assert (by_rows.rows, by_rows.cut) == ([[1], [2], [3], [4], [5]], True)
    assert (
        len(run_query(database, COUNTING + f"SELECT '{'x' * 96}' FROM c", QueryLimits(size=1000)).rows) == 10
    )


@pytest.fixture(params=["sqlite", "postgresql"])
def disposable(request, tmp_path):
    """PostgreSQL cannot interrupt a function, which would keep a shared server busy for minutes."""
    with ExitStack() as stack:
        url = (
            f"{stack.enter_context(servers.postgresql())}/postgres" if request.param == "postgresql" else None
        )
        yield stack.enter_context(closing(Database(Settings(tmp_path / "home", url))))


def test_one_slow_function_is_stopped_too(disposable):
    long = "printf('%.*c', 2000000, 'a')" if disposable.is_sqlite else "repeat('a', 2000000)"
    with pytest.raises(InputError, match="limit of"):
        run_query(
            disposable, f"SELECT {long} LIKE '%' || substr({long}, 1, 40000) || 'b'", QueryLimits(seconds=0.3)
        )
