"""The tables of fitted spaces and of the published layer."""

from sqlalchemy import JSON, Column, LargeBinary, Table, Text

from isgen.store.schema.base import metadata

space = Table(
    "space",
    metadata,
    Column("name", Text, primary_key=True),
    Column("digest", Text, nullable=False),
    Column("definition", JSON, nullable=False),
    # The file that it was fitted to, as it was given. NULL for the database's own datasets.
    Column("content", LargeBinary),
    # Tells it from an earlier or a later one of its name.
    Column("identity", Text, nullable=False, server_default="first"),
)

layer = Table(
    "layer",
    metadata,
    Column("name", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
    Column("identity", Text, nullable=False, server_default="first"),
)
