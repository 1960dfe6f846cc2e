"""A backup is a SQLite database, whatever it was taken from. So the migrations open old backups too."""

import shutil
import sqlite3
from collections import deque
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from sqlalchemy import Connection, Table, exists, select

from isgen._support.files import draft_beside
from isgen.errors import InputError
from isgen.settings import Settings
from isgen.store import id_counters
from isgen.store.database import Database, sqlite_file
from isgen.store.errors import DamagedDatabaseError
from isgen.store.jobs import claims, workers
from isgen.store.schema import dataset, experiment, job, layer, metadata, space, worker
from isgen.store.sqlite_file import SqliteFile

_ROWS_AT_ONCE, _BLOBS_AT_ONCE = 5000, 10


def back_up(database: Database, path: Path) -> dict[str, int]:
    """Write one moment's state to a new file, even while isgen runs. Gives the rows of each table."""
    database.check()  # A damaged copy must not take the place of a good backup.
    with closing(_opened(path)) as copy, copy.write() as target, database.snapshot() as source:
        counts = _copy(source, target)
    with closing(sqlite3.connect(path)) as file:
        file.execute("PRAGMA journal_mode = DELETE")  # So that it is one file, and opens on read-only media.
    return counts


def restore(path: Path, database: Database, *, replace: bool) -> dict[str, int]:
    """In one transaction. The backup is migrated in a copy, and stays as it is."""
    with (
        TemporaryDirectory() as folder,
        closing(_opened(_checked_copy(path, Path(folder)))) as backup,
        backup.read() as source,
        database.write() as target,
    ):
        if workers.status(target).alive:
            raise InputError("Workers are running on this database. Stop them, and restore again.")
        if not replace and _has_users_work(target):
            raise InputError(
                "This database has work of its own.", "Use --replace to discard it for the backup."
            )
        return _copy(source, target)


def restore_home(path: Path, settings: Settings, *, replace: bool) -> tuple[dict[str, int], Path | None]:
    """As ``restore``, but ``replace`` also gets past a damaged file. Gives where that was set aside."""
    file = sqlite_file(settings)
    try:
        if file and file.path.exists():
            file.check(every_page=True)
        with closing(Database(settings)) as database:
            return restore(path, database, replace=replace), None
    except DamagedDatabaseError:
        if not (file and replace):
            raise
    with draft_beside(file.path) as draft:
        with closing(_opened(draft)) as database:
            counts = restore(path, database, replace=True)
            with database.write() as connection:
                id_counters.raise_to(connection, file.salvage_last_ids())
        if file.is_open_elsewhere():
            raise InputError(
                "The damaged database is in use. Stop the server and the workers, and try again."
            )
        return counts, file.replace_with(draft)


def _opened(path: Path) -> Database:
    return Database(Settings(path.parent, f"sqlite:///{quote(str(path))}"))


def _checked_copy(path: Path, folder: Path) -> Path:
    """Migrated, and with every row read once, so that a later error is the target's."""
    copy = folder / "backup.sqlite"
    try:
        shutil.copyfile(path, copy)
        SqliteFile(copy).check(every_page=True)
        with closing(sqlite3.connect(copy)) as file:
            file.execute("SELECT version_num FROM alembic_version")
        with closing(_opened(copy)) as backup, backup.read() as source:
            for table in metadata.sorted_tables:
                deque(source.execute(select(table)), maxlen=0)
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None
    except (sqlite3.DatabaseError, DamagedDatabaseError):
        raise InputError(f"{path} is damaged, or is not a backup that isgen wrote.") from None
    return copy


def _has_users_work(connection: Connection) -> bool:
    signs = (
        exists().where(dataset.c.origin != "corpus"),
        exists().where(experiment.c.origin != "shipped"),
        *(exists().select_from(table) for table in (job, space, layer)),
    )
    return any(connection.execute(select(*signs)).one())


def _copy(source: Connection, target: Connection) -> dict[str, int]:
    for table in reversed(metadata.sorted_tables):
        target.execute(table.delete())
    counts = {
        table.name: _copy_table(source, target, table)
        for table in metadata.sorted_tables
        if table is not worker
    }
    id_counters.raise_to(target, id_counters.last_ids(source))
    for name in target.scalars(select(job.c.worker).where(job.c.state == "running").distinct()).all():
        claims.requeue_from(target, name, crashed=False)
    return counts


def _copy_table(source: Connection, target: Connection, table: Table) -> int:
    size = _BLOBS_AT_ONCE if {"packed", "content"} & set(table.c.keys()) else _ROWS_AT_ONCE
    count = 0
    for rows in (
        source.execute(select(table).order_by(*table.primary_key), execution_options={"yield_per": size})
        .mappings()
        .partitions()
    ):
        target.execute(table.insert(), [dict(row) for row in rows])
        count += len(rows)
    return count
