import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from isgen.errors import InputError, IsgenError
from isgen.settings import Settings
from isgen.store import Database, StorageError, migrations
from isgen.store.jobs import jobs
from isgen.store.schema import metadata
from tests.processes import PATIENCE, free_port

pytestmark = pytest.mark.slow

OPEN_ON_CUE = """
import alembic.command
from isgen.services import open_services
from isgen.settings import Settings
print(flush=True)
input()
services = open_services(Settings.from_environment())
print(services.jobs.submit("test", {}, priority=0), len(services.datasets.points().ids))
"""


def test_the_migrations_give_exactly_the_schema(connection):
    context = MigrationContext.configure(connection, opts={"compare_server_default": True})
    assert compare_metadata(context, metadata) == []
    for table in metadata.tables.values():
        columns = inspect(connection).get_columns(table.name)
        assert [column["name"] for column in columns] == table.columns.keys()
        key = inspect(connection).get_pk_constraint(table.name)
        assert key["constrained_columns"] == table.primary_key.columns.keys()


def test_the_listed_revisions_are_those_of_the_scripts():
    config = Config()
    config.set_main_option("script_location", migrations.LOCATION)
    newest_first = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    assert tuple(reversed(newest_first)) == migrations.REVISIONS


@pytest.mark.long
def test_several_processes_can_open_a_new_home_at_once(either_database):
    environment = os.environ | either_database.to_environment()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    processes = [
        subprocess.Popen([sys.executable, "-c", OPEN_ON_CUE], env=environment, **pipes) for _ in "abc"
    ]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    job_ids, sizes = zip(
        *(process.communicate(timeout=PATIENCE)[0].split() for process in processes), strict=True
    )
    assert sorted(job_ids) == [b"1", b"2", b"3"]
    assert len(set(sizes)) == 1


def test_writers_that_read_first_never_find_the_database_locked(database):
    def read_then_write(_):
        with database.write() as connection:
            jobs.any_queued(connection)
            return jobs.submit(connection, "test", {}, 0)

    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(read_then_write, range(200)))) == 200


def test_a_reader_does_not_wait_for_a_writer(database, connection):
    jobs.submit(connection, "test", {}, 0)
    with database.read() as reader:
        assert jobs.every(reader) == []


def test_a_database_from_a_newer_release_is_refused(database, either_database):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(IsgenError, match="newer isgen"):
        Database(either_database)


@pytest.mark.parametrize("url", ["nonsense", "mysql://host/name", "sqlite://", "postgresql://host:port/name"])
def test_an_unusable_url_is_named(tmp_path, url):
    with pytest.raises(InputError, match="ISGEN_DATABASE_URL"):
        Database(Settings(tmp_path, url))


def test_an_unreachable_server_is_named_without_the_password(tmp_path):
    with pytest.raises(StorageError, match=r"127\.0\.0\.1") as caught:
        Database(Settings(tmp_path, f"postgresql://me:secret@127.0.0.1:{free_port()}/name"))
    assert "secret" not in str(caught.value)


def test_a_file_that_is_no_database_is_left_alone(tmp_path):
    (tmp_path / "isgen.sqlite").write_text("my notes " * 100)
    with pytest.raises(StorageError, match="not a database"):
        Database(Settings(tmp_path))
    assert (tmp_path / "isgen.sqlite").read_text() == "my notes " * 100
