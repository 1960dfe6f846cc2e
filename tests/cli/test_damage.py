"""A SQLite file that has been cut or overwritten."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from isgen.settings import Settings
from isgen.store import Database, StorageError, stamps
from isgen.store.jobs import jobs
from isgen.store.sqlite_file import SqliteFile
from tests.processes import started

FILE = Path("home/isgen.sqlite")
DAMAGES = {
    "emptied": lambda content: b"",
    "one byte left": lambda content: content[:1],
    "one byte cut": lambda content: content[:-1],
    "part of a page cut": lambda content: content[:-1024],
    "a page cut": lambda content: content[:-4096],
    "header overwritten": lambda content: bytes(100) + content[100:],
    "list of tables garbled": lambda content: content.replace(b"CREATE TABLE", b"CREATE \xffABLE"),
}
HOLD_OPEN = """
import sqlite3, sys
file = sqlite3.connect(sys.argv[1], isolation_level=None)
file.execute("UPDATE stamp SET value = 'only in the log' WHERE name = 'datasets'")
print(flush=True)
input()
"""


@pytest.fixture
def small_home(isgen):
    """Without the corpus, so that its backup is quick to restore. It holds one job."""
    FILE.unlink()
    with closing(Database(Settings.from_environment())) as database, database.write() as connection:
        jobs.submit(connection, "mine", {"word": "payload"}, 0)
    shutil.copy(FILE, "good.sqlite")


def set_aside():
    return [path.read_bytes() for path in sorted(Path("home").glob("*.damaged-*")) if path.stat().st_size]


def check_restored():
    with closing(Database(Settings.from_environment())) as database, database.read() as connection:
        assert [job.payload for job in jobs.every(connection)] == [{"word": "payload"}]
        assert stamps.read(connection, "datasets") != "only in the log"


@pytest.mark.parametrize("damage", DAMAGES)
def test_damage_is_named_and_left_alone_until_a_restore_sets_it_aside(damage, isgen, small_home):
    FILE.write_bytes(damaged := DAMAGES[damage](FILE.read_bytes()))
    for line in ("datasets list", "backup good.sqlite", "restore good.sqlite"):
        err = isgen(line, 1).err
        assert "isgen.sqlite is damaged" in err
        assert "`isgen restore FILE --replace`" in err
    assert "not a backup" in isgen(f"restore {FILE} --replace", 2).err
    assert (FILE.read_bytes(), set_aside()) == (damaged, [])

    assert "is kept as" in isgen("restore good.sqlite --replace").err
    assert set_aside() == ([damaged] if damaged else [])
    check_restored()


def test_damage_in_a_page_that_opening_does_not_read_spoils_no_backup(isgen):
    isgen("backup good.sqlite")
    good = Path("good.sqlite").read_bytes()
    with closing(sqlite3.connect(FILE)) as file:
        (page,) = file.execute("SELECT rootpage FROM sqlite_master WHERE name = 'ix_job_state'").fetchone()
    with FILE.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))
    assert "is damaged" in isgen("backup good.sqlite", 1).err
    assert Path("good.sqlite").read_bytes() == good
    assert "is kept as" in isgen("restore good.sqlite --replace").err


@pytest.mark.parametrize("garbled", [b'{"word"; "payload"}', b'{"word": "pay\xffoad"}'])
def test_a_garbled_value_is_damage_in_a_home_and_in_a_backup(garbled, isgen, small_home):
    FILE.write_bytes(FILE.read_bytes().replace(b'{"word": "payload"}', garbled))
    shutil.copy(FILE, "bad.sqlite")
    with (
        closing(Database(Settings.from_environment())) as database,
        pytest.raises(StorageError, match="is damaged"),
        database.read() as connection,
    ):
        jobs.every(connection)
    assert "bad.sqlite is damaged" in isgen("restore bad.sqlite --replace", 2).err
    isgen("restore good.sqlite --replace")
    check_restored()


@pytest.mark.parametrize("size", [0, 5000])
def test_the_log_of_a_killed_process_goes_aside_with_its_file(size, isgen, small_home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with started([sys.executable, "-c", HOLD_OPEN, FILE], **pipes) as process:
        process.stdout.readline()
        os.truncate(FILE, size)
        assert "in use" in isgen("restore good.sqlite --replace", 2).err
    log = Path(f"{FILE}-wal").read_bytes()
    assert b"only in the log" in log
    isgen("datasets list", 1)
    isgen("restore good.sqlite --replace")
    assert set_aside()[-1] == log
    check_restored()


def test_a_new_database_does_not_take_the_log_of_one_that_was_moved_away(isgen, small_home):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with started([sys.executable, "-c", HOLD_OPEN, FILE], **pipes) as process:
        process.stdout.readline()
    FILE.rename("moved.sqlite")
    isgen("restore good.sqlite")
    assert b"only in the log" in set_aside()[0]
    check_restored()


def test_a_process_that_has_it_open_stops_writing_when_it_is_cut(isgen, small_home):
    with closing(Database(Settings.from_environment())) as database:
        os.truncate(FILE, FILE.stat().st_size - 10)
        with pytest.raises(StorageError, match="cut short"), database.write():
            pass


def test_a_database_that_is_being_created_is_never_taken_for_a_cut_one(tmp_path):
    def open_and_write(path):
        file = SqliteFile(path)
        file.create()
        file.check()
        with closing(sqlite3.connect(path, 30, isolation_level=None)) as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS visit (number)")
            connection.execute("INSERT INTO visit VALUES (1)")

    paths = [tmp_path / f"{number}.sqlite" for number in range(10)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(open_and_write, sorted(paths * 4)))
    for path in paths:
        with closing(sqlite3.connect(path)) as connection:
            assert connection.execute("SELECT count(*) FROM visit").fetchone() == (4,)
    assert sorted(tmp_path.iterdir()) == paths
