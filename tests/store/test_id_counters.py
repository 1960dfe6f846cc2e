"""No id is given out twice, whatever is restored and however that ends."""

import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import text

from isgen.settings import Settings
from isgen.store import Database, backup
from isgen.store.backup import back_up, restore, restore_home
from isgen.store.jobs import jobs
from isgen.store.schema import job, metadata


def new_job(database):
    with database.write() as connection:
        return jobs.submit(connection, "test", {}, 0)


@pytest.fixture
def early_backup(database, tmp_path):
    """It has job 1, and the database has gone on to job 3."""
    new_job(database)
    back_up(database, tmp_path / "early.sqlite")
    assert [new_job(database), new_job(database)] == [2, 3]
    return tmp_path / "early.sqlite"


def test_a_restore_does_not_free_the_ids_of_what_it_discards(database, early_backup):
    restore(early_backup, database, replace=True)
    assert new_job(database) == 4


def test_an_interrupted_restore_leaves_the_database_usable(database, early_backup, monkeypatch):
    def copy_and_interrupt(*connections, copy=backup._copy):
        copy(*connections)
        raise KeyboardInterrupt

    monkeypatch.setattr(backup, "_copy", copy_and_interrupt)
    with pytest.raises(KeyboardInterrupt):
        restore(early_backup, database, replace=True)
    assert new_job(database) == 4
    with database.read() as connection:
        assert len(jobs.every(connection)) == 4


def test_a_backup_remembers_the_ids_of_removed_rows(database, tmp_path):
    new_job(database)
    removed = new_job(database)
    with database.write() as connection:
        connection.execute(job.delete().where(job.c.jid == removed))
    back_up(database, tmp_path / "copy.sqlite")
    with closing(Database(Settings(tmp_path / "elsewhere"))) as other:
        restore(tmp_path / "copy.sqlite", other, replace=False)
        assert new_job(other) == removed + 1


def test_a_backup_raises_the_sequences_of_a_new_server(postgresql_url, tmp_path):
    with closing(Database(Settings(tmp_path))) as first:
        removed = new_job(first)
        with first.write() as connection:
            connection.execute(job.delete())
        back_up(first, tmp_path / "copy.sqlite")
    with closing(Database(Settings(tmp_path, postgresql_url))) as second:
        restore(tmp_path / "copy.sqlite", second, replace=False)
        assert new_job(second) == removed + 1


def test_the_ids_of_a_damaged_file_are_not_given_out_again(tmp_path):
    settings, path = Settings(tmp_path), tmp_path / "isgen.sqlite"
    with closing(Database(settings)) as database:
        back_up(database, tmp_path / "empty.sqlite")
        lost = new_job(database)
    with closing(sqlite3.connect(path)) as file:
        (page,) = file.execute("SELECT rootpage FROM sqlite_master WHERE name = 'job'").fetchone()
        (size,) = file.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))

    _, aside = restore_home(tmp_path / "empty.sqlite", settings, replace=True)
    assert aside.exists()
    with closing(Database(settings)) as database:
        assert new_job(database) == lost + 1


def test_opening_raises_sequences_that_were_left_below_their_rows(seeded_postgresql):
    keys = [table.autoincrement_column for table in metadata.sorted_tables]
    sequences = {
        key: f"pg_get_serial_sequence('{key.table}', '{key.name}')" for key in keys if key is not None
    }
    with closing(Database(seeded_postgresql)) as database, database.write() as connection:
        for sequence in sequences.values():
            connection.execute(text(f"SELECT setval({sequence}, 1, false)"))
        connection.execute(text("CREATE ROLE id_reader LOGIN IN ROLE pg_read_all_data"))

    # A role that cannot mend them can still read.
    reader = seeded_postgresql.database_url.replace("isgen@", "id_reader@")
    with closing(Database(Settings(seeded_postgresql.home, reader))) as database:
        database.ping()

    with closing(Database(seeded_postgresql)) as database, database.write() as connection:
        for key, sequence in sequences.items():
            gap = f"SELECT nextval({sequence}) - coalesce(max({key.name}), 0) FROM {key.table}"
            assert connection.scalar(text(gap)) == 1, key
