"""The counters from which new rows get their ids. They are only ever raised.

An id lives on in links, file names and exported tables, so it must not pass to another row. And PostgreSQL
does not roll a sequence back with its transaction, so one that was lowered would stay below the rows.
"""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, Connection, Select, column, func, literal, select, table, union_all

from isgen.store.schema import metadata

_KEYS = {
    each.name: each.autoincrement_column
    for each in metadata.sorted_tables
    if each.autoincrement_column is not None
}
_SQLITE_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))
_SEQUENCES = table("pg_sequences", column("schemaname"), column("sequencename"), column("last_value"))


def last_ids(connection: Connection) -> dict[str, int]:
    """The highest id that each table has given out, even if that row is gone."""
    return {name: max(counter, highest) for name, counter, highest in connection.execute(_state(connection))}


def lagging(connection: Connection) -> dict[str, int]:
    """The highest id of each table whose PostgreSQL sequence is below it, if this role may raise that."""
    return {
        name: highest
        for name, counter, highest in connection.execute(_state(connection)).all()
        if counter < highest
        and connection.scalar(select(func.has_sequence_privilege(_sequence(name), "UPDATE")))
    }


def raise_to(connection: Connection, ids: Mapping[str, int]) -> None:
    """Have each of these tables give out only higher ids."""
    for name in sorted(ids.keys() & _KEYS.keys()):
        last = ids[name]
        if connection.dialect.name == "postgresql":
            # An insert between reading the sequence and setting it could otherwise be undercut.
            connection.exec_driver_sql(f"LOCK TABLE {name} IN SHARE ROW EXCLUSIVE MODE")
            connection.execute(
                select(func.setval(_sequence(name), last)).where(_counter(connection, name) < last)
            )
        elif metadata.tables[name].dialect_options["sqlite"]["autoincrement"]:
            last = max(last, connection.execute(select(_counter(connection, name))).scalar_one())
            connection.execute(_SQLITE_COUNTERS.delete().where(_SQLITE_COUNTERS.c.name == name))
            connection.execute(_SQLITE_COUNTERS.insert().values(name=name, seq=last))


def _state(connection: Connection) -> Select[str, int, int]:
    """Each table's name, counter and highest id."""
    rows = (
        select(literal(name), _counter(connection, name), func.coalesce(func.max(key), 0))
        for name, key in _KEYS.items()
    )
    return select(union_all(*rows).subquery())


def _counter(connection: Connection, name: str) -> ColumnElement[int]:
    if connection.dialect.name == "postgresql":
        full_name = func.format("%I.%I", _SEQUENCES.c.schemaname, _SEQUENCES.c.sequencename)
        query = select(_SEQUENCES.c.last_value).where(full_name == _sequence(name))
    else:
        query = select(_SQLITE_COUNTERS.c.seq).where(_SQLITE_COUNTERS.c.name == name)
    return func.coalesce(query.scalar_subquery(), 0)


def _sequence(name: str) -> ColumnElement[str]:
    return func.pg_get_serial_sequence(name, _KEYS[name].name)
