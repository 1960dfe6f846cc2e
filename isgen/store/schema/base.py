"""What all the tables share."""

from sqlalchemy import (
    Column,
    ColumnElement,
    MetaData,
    Table,
    Text,
    false,
)

# SQLite can only alter a constraint that has a name.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

stamp = Table(
    "stamp",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)


def has_id(column: ColumnElement[int], number: int) -> ColumnElement[bool]:
    """``column == number`` for an id from outside, which may not even fit the column's type."""
    return column == number if 0 < number < 2**31 else false()
