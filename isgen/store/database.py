"""Connections and transactions, alike on SQLite and PostgreSQL."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from isgen.errors import InputError, IsgenError
from isgen.settings import Settings
from isgen.store import id_counters, migrations, stamps
from isgen.store.errors import DamagedDatabaseError, OutageError
from isgen.store.sqlite_file import BUSY_SECONDS, SqliteFile


class Database:
    """Opening one brings its tables up to date. Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self._url = _url(settings)
        self._file = file = sqlite_file(settings)
        self.is_sqlite = file is not None
        self._engine = _sqlite_engine(self._url, file) if file else _postgresql_engine(self._url)
        try:
            self._migrate()
            if not self.is_sqlite:
                self._raise_lagging_sequences()
        except IsgenError:
            self.close()
            raise

    @property
    def address(self) -> str:
        """SQLite's file, or a URL for psycopg with its password."""
        if self.is_sqlite:
            return str(self._url.database)
        return self._url.set(drivername="postgresql").render_as_string(hide_password=False)

    def read(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    def write(self) -> AbstractContextManager[Connection]:
        # SQLite waits for the write lock only at the start. Upgrading a read fails with "database is locked".
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A read in which every query sees the same moment, as any read on SQLite does."""
        with self.read() as connection:
            if not self.is_sqlite:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def ping(self) -> None:
        """Raise ``StorageError`` unless the database can be read."""
        with self.read() as connection:
            stamps.read(connection, "datasets")

    def check(self) -> None:
        """Raise ``DamagedDatabaseError`` if any page of a SQLite file is damaged."""
        if self._file:
            self._file.check(every_page=True)

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        with self.read() as connection:
            is_current = migrations.is_current(connection)
        if self.is_sqlite:
            self._switch_to_wal()  # Only now, since a newer release's file must be left as it is.
        if not is_current:
            with self.write() as connection:
                migrations.upgrade(connection)

    def _raise_lagging_sequences(self) -> None:
        """An earlier isgen's interrupted restore left them so, and every insert would then fail."""
        with self.read() as connection:
            lagging = id_counters.lagging(connection)
        for name, highest in lagging.items():
            with self.write() as connection:  # One lock at a time, which cannot deadlock with a worker.
                id_counters.raise_to(connection, {name: highest})

    def _switch_to_wal(self) -> None:
        """SQLite's busy timeout does not cover this switch, which several processes may try at once."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                with self._transaction("PRAGMA journal_mode = WAL"):
                    return
            except OutageError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    @contextmanager
    def _transaction(self, sqlite_begin: str) -> Iterator[Connection]:
        if self._file:
            self._file.check_size()
        try:
            with self._engine.begin() as connection:
                if self.is_sqlite:
                    connection.exec_driver_sql(sqlite_begin)
                yield connection
        except IntegrityError:
            raise  # A mistake in isgen, which nothing that the user does can mend.
        except DBAPIError as error:
            if self._file:
                raise self._file.failure(error.orig) from error
            from isgen.store.postgresql import failure

            raise failure(self._url, error) from error


def sqlite_file(settings: Settings) -> SqliteFile | None:
    """The file that the settings name, or None for PostgreSQL."""
    url = _url(settings)
    return SqliteFile(str(url.database)) if url.get_backend_name() == "sqlite" else None


def _url(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.folder() / "isgen.sqlite"))
    try:
        url = make_url(settings.database_url)
        if url.get_backend_name() in ("postgres", "postgresql"):
            return url.set(drivername="postgresql+psycopg")
        if url.drivername == "sqlite" and url.database not in (None, "", ":memory:"):
            return url
    except (ArgumentError, ValueError):
        pass
    raise InputError(
        "ISGEN_DATABASE_URL must look like postgresql://user@host/name or sqlite:///path/to/file."
    )


def _postgresql_engine(url: URL) -> Engine:
    try:
        from isgen.store.postgresql import postgresql_engine
    except ImportError:
        raise IsgenError("PostgreSQL needs a driver.", "Run `pip install 'psycopg[binary]'`.") from None
    return postgresql_engine(url)


def _sqlite_engine(url: URL, file: SqliteFile) -> Engine:
    def from_json(text: str) -> Any:
        try:
            return json.loads(text)
        except ValueError:
            raise DamagedDatabaseError(file.path, "a stored value is garbled") from None

    file.create()
    file.check()
    engine = create_engine(
        url, max_overflow=-1, connect_args={"timeout": BUSY_SECONDS}, json_deserializer=from_json
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # Database issues BEGIN itself.
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA foreign_keys = ON")
