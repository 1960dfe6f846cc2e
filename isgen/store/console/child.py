"""The process that runs one query: JSON in, JSON out. It imports none of isgen, so it starts at once."""

import json
import math
import re
import sqlite3
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

MEMORY_BYTES = 2**30
_READING = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_TEXT_OR_NAME = re.compile(r"""--[^\r\n]*|'[^']*'|("[^"]*")""")
_SETTINGS = (
    "standard_conforming_strings = on",
    "cursor_tuple_fraction = 1",
    "jit = off",
    "work_mem = '64MB'",
)
_VOLATILE = """
    SELECT proname FROM pg_proc WHERE proname = ANY(%s) AND provolatile = 'v'
    AND proname NOT IN ('random', 'clock_timestamp', 'system', 'bernoulli')"""


class RefusedError(Exception):
    """A refused query, with the database's message or one of the words that query.py explains."""


@contextmanager
def sqlite_cursor(request: dict[str, Any]) -> Iterator[Any]:
    """Run a query on SQLite under an authoriser, since read-only alone would allow ATTACH and PRAGMA."""
    deadline, denied = time.monotonic() + request["seconds"], []

    def authorise(action: int, table: str | None, *_: object) -> int:
        # Setting up json_each and its like is announced as an update of the schema, and writes nothing.
        if action in _READING or (action, table) == (sqlite3.SQLITE_UPDATE, "sqlite_master"):
            return sqlite3.SQLITE_OK
        denied.append(action)
        return sqlite3.SQLITE_DENY

    try:
        connection = sqlite3.connect(f"{Path(request['place']).absolute().as_uri()}?mode=ro", uri=True)
        connection.executescript("PRAGMA temp_store = MEMORY; PRAGMA mmap_size = 268435456")
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, max(request["size"], 2**20))
        connection.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
        connection.set_authorizer(authorise)
        yield connection.execute(request["sql"])
    except (sqlite3.Error, UnicodeError) as error:
        raise RefusedError(
            "write" if denied else "time" if time.monotonic() > deadline else str(error)
        ) from None


@contextmanager
def postgresql_cursor(request: dict[str, Any]) -> Iterator[Any]:
    """Run a query on PostgreSQL in a cursor, which takes one SELECT only, in a read-only transaction."""
    import psycopg

    words = _words(request["sql"])
    if words[:1] and words[0] in (
        "insert",
        "update",
        "delete",
        "drop",
        "create",
        "alter",
        "truncate",
        "set",
        "copy",
    ):
        raise RefusedError("write")
    try:
        connection = psycopg.connect(request["place"])
        connection.read_only = True
        connection.execute(f"SET LOCAL statement_timeout = {math.ceil(1000 * request['seconds'])}")
        for setting in _SETTINGS:
            connection.execute(f"SET LOCAL {setting}")
        if request["reads_most_runs"]:
            connection.execute("SET LOCAL enable_nestloop = off")
        # Even there, a function can end other sessions, read the server's files or lift the timeout.
        acting = [name for (name,) in connection.execute(_VOLATILE, [words])]
        if barred := acting + [word for word in words if word.startswith(("pg_", "u&")) or "_to_xml" in word]:
            raise RefusedError(f"{barred[0]} is not available in the console")
        cursor = connection.cursor("console")
        cursor.itersize = 5000
        yield cursor.execute(request["sql"].rstrip("; \t\r\n").encode())
    except psycopg.errors.QueryCanceled:
        raise RefusedError("time") from None
    except (psycopg.Error, UnicodeError) as error:
        raise RefusedError(str(error).partition("\n")[0]) from None


def _words(sql: str) -> list[str]:
    """List a query's words: those outside strings, unless it has quoting that this could mistake."""
    if not any(mark in sql for mark in ("\\", "$", "/*")):
        sql = _TEXT_OR_NAME.sub(lambda found: found[1] or " ", sql)
    return re.findall(r"u&|[^\W\d]\w*", sql.lower())


def within_limits(
    rows: Iterable[Iterable[object]], request: dict[str, Any]
) -> tuple[list[list[object]], bool]:
    kept: list[list[object]] = []
    size = 0
    for row in rows:
        values = list(map(_plain, row))
        size += sum(len(value) + 4 if isinstance(value, str) else 12 for value in values)
        if len(kept) == request["rows"] or size > request["size"]:
            return kept, True
        kept.append(values)
    return kept, False


def _plain(value: object) -> object:
    if isinstance(value, Decimal):
        value = float(value)
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, bytes):
        return f"({len(value):,} bytes)"
    return json.dumps(value, default=str) if isinstance(value, list | dict) else str(value)


def answer(request: dict[str, Any]) -> dict[str, object]:
    try:
        with (sqlite_cursor if request["sqlite"] else postgresql_cursor)(request) as cursor:
            if cursor.description is None:
                raise RefusedError("write")
            columns = [column[0] for column in cursor.description]
            rows, cut = within_limits(cursor, request)
    except RefusedError as error:
        return {"error": str(error)}
    return {"columns": columns, "rows": rows, "cut": cut}


if __name__ == "__main__":
    with suppress(ImportError, ValueError):  # Windows has no such limit, and macOS may refuse it.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    sys.stdout.write(json.dumps(answer(json.load(sys.stdin))))
