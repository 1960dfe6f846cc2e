"""Connections to PostgreSQL that give up on a frozen server, and wait for a busy one.

A frozen server cannot enforce ``statement_timeout``, and its kernel still answers keepalives. A fixed limit
in the client would cut off a restore, a migration or a wait for a lock. So when a reply is late, the client
tries a new connection, and goes on waiting if the server answers that.
"""

import time
from collections.abc import Mapping
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError

from isgen.store.errors import OutageError, StorageError

Result = TypeVar("Result")

LATE_SECONDS = 2.0
"""How long a reply may take before the server is checked, and the time between two checks."""
RETRY_SECONDS = 1.0
"""How long after a connection has timed out the next one is tried."""
STALLED_SECONDS = 20
NO_ANSWER = "it does not answer"
_TIMEOUTS = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "20000"}
"""libpq's options, unless the URL sets them."""


def postgresql_engine(url: URL) -> Engine:
    engine = create_engine(
        url.update_query_dict({**_TIMEOUTS, **url.query}), pool_pre_ping=True, max_overflow=20
    )
    server = Server()
    event.listen(engine, "do_connect", lambda _dialect, _record, _args, options: server.connect(options))
    event.listen(engine, "connect", _prepare)
    return engine


def failure(url: URL, error: DBAPIError) -> StorageError:
    """The error to show for one of psycopg's."""
    # A failed connection's message repeats the address before it gives the cause.
    cause = str(error.orig).partition("\n")[0].rpartition(" failed: ")[2].removeprefix("FATAL:").strip()
    place = url.set(drivername="postgresql", query={}).render_as_string()
    message = f"Cannot use the database at {place}: {cause.rstrip('.')}."
    # Without a code the connection itself failed. Class 08 and the codes 57P say that the server ended it.
    is_outage = isinstance(error.orig, psycopg.OperationalError) and (
        error.orig.sqlstate is None or error.orig.sqlstate.startswith(("08", "57P"))
    )
    return OutageError(message) if is_outage else StorageError(message)


class Server:
    """Once it has stopped answering, one thread at a time tries it again and the others fail at once.

    Otherwise a few open pages would keep all of the web server's threads waiting.
    """

    def __init__(self) -> None:
        self._retry_at: float | None = None

    def connect(self, options: Mapping[str, Any]) -> "WatchedConnection":
        if (retry_at := self._retry_at) is not None:
            if time.monotonic() < retry_at:
                raise ConnectionTimeout(NO_ANSWER)
            self._retry_at = time.monotonic() + float(options["connect_timeout"])
        try:
            connection = WatchedConnection.connect(**options)
        except ConnectionTimeout:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            raise ConnectionTimeout(NO_ANSWER) from None
        except psycopg.Error:
            self._retry_at = None
            raise
        self._retry_at = None
        connection.server, connection.options = self, options
        return connection

    def answers(self, options: Mapping[str, Any]) -> bool:
        """A refusal is an answer too: the server may have no connection to spare, or be about to stop."""
        try:
            self.connect(options).close()
        except psycopg.Error as error:
            return not isinstance(error, ConnectionTimeout)
        return True


class WatchedConnection(psycopg.Connection[Any]):
    server: Server
    options: Mapping[str, Any]

    def wait(self, gen: PQGen[Result], *args: Any, **kwargs: Any) -> Result:
        """psycopg does all of a connection's waiting here: for queries, commits and COPY alike."""
        return super().wait(self._watched(gen), *args, **kwargs)

    def _watched(self, steps: PQGen[Result]) -> PQGen[Result]:
        """psycopg resumes this ten times a second, with a false value if the socket has been silent."""
        heard_at, is_lost = time.monotonic(), False
        try:
            wanted = next(steps)
            while True:
                if ready := (yield wanted):
                    heard_at, is_lost = time.monotonic(), False
                elif is_lost:  # Only now, since the reply may have come during the check.
                    self.close()
                    raise psycopg.OperationalError(NO_ANSWER)
                elif time.monotonic() - heard_at > LATE_SECONDS:
                    # Only the pool's ping runs in autocommit. If that is late, the pool connects anew.
                    is_lost = self.autocommit or not self.server.answers(self.options)
                    heard_at = time.monotonic()
                wanted = steps.send(ready)
        except StopIteration as end:
            result: Result = end.value
            return result


def _prepare(connection: WatchedConnection, _record: object) -> None:
    # A worker that freezes inside a transaction must not keep its locks.
    connection.execute(f"SET idle_in_transaction_session_timeout = '{STALLED_SECONDS}s'")
    # The questions' SQL quotes text in the standard way, and compiling it takes longer than running it.
    connection.execute("SET standard_conforming_strings = on; SET jit = off")
    connection.commit()
