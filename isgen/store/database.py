"""Connections and transactions, alike on SQLite and PostgreSQL."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError

from isgen.errors import InputError, IsgenError
from isgen.settings import Settings
from isgen.store import migrations

BUSY_SECONDS = 30
CONNECT_SECONDS = 5


class StorageError(IsgenError):
    """The database cannot be reached, read or written."""


class Database:
    """Opening one brings its tables up to date. Threads may share it."""

    def __init__(self, settings: Settings) -> None:
        self._url = _url(settings)
        self.is_sqlite = self._url.get_backend_name() == "sqlite"
        self._engine = _sqlite_engine(self._url) if self.is_sqlite else _postgresql_engine(self._url)
        try:
            self._migrate()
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

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        with self.read() as connection:
            if migrations.is_current(connection):
                return
        with self.write() as connection:
            migrations.upgrade(connection)

    @contextmanager
    def _transaction(self, sqlite_begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                if self.is_sqlite:
                    connection.exec_driver_sql(sqlite_begin)
                yield connection
        except IntegrityError:
            raise  # A mistake in isgen, which nothing that the user does can mend.
        except DBAPIError as error:
            place = self._url.database if self.is_sqlite else self._url.set(query={}).render_as_string()
            cause = str(error.orig).partition("\n")[0]
            raise StorageError(f"Cannot use the database at {place}: {cause}") from error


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
        return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": CONNECT_SECONDS})
    except ImportError:
        raise IsgenError("PostgreSQL needs a driver: pip install 'psycopg[binary]'.") from None


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, max_overflow=-1, connect_args={"timeout": BUSY_SECONDS})
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # Database issues BEGIN itself.
    _switch_to_wal(connection)
    connection.execute("PRAGMA synchronous = NORMAL")
    connection.execute("PRAGMA foreign_keys = ON")


def _switch_to_wal(connection: sqlite3.Connection) -> None:
    """SQLite's busy timeout does not cover this switch, which several processes may try on a new file."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
