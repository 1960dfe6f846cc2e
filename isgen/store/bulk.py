"""Inserting thousands of rows at once."""

import json
from collections.abc import Sequence

from sqlalchemy import JSON, Connection, Table
from sqlalchemy.exc import DBAPIError

from isgen.store.records import Json


def insert_all(connection: Connection, table: Table, rows: Sequence[Json]) -> None:
    """The rows all have the same columns. PostgreSQL takes them by COPY, in far less time than by INSERT."""
    if not rows:
        return
    if connection.dialect.name != "postgresql":
        connection.execute(table.insert(), rows)
        return
    is_json = {name: isinstance(table.c[name].type, JSON) for name in rows[0]}
    statement = f"COPY {table.name} ({', '.join(is_json)}) FROM STDIN"
    driver_error = connection.dialect.loaded_dbapi.Error
    try:
        with connection.connection.cursor().copy(statement) as copy:
            for row in rows:
                copy.write_row([json.dumps(row[name]) if is_json[name] else row[name] for name in is_json])
    except driver_error as error:
        if connection.connection.closed:
            connection.invalidate()  # Otherwise the rollback would fail too, and hide the cause.
        raise DBAPIError.instance(statement, None, error, driver_error) from error
