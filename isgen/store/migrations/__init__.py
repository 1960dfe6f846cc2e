"""Alembic migrations. To change the schema, add a file to ``versions``."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from isgen.errors import IsgenError

REVISIONS = tuple(sorted(path.name[1:5] for path in Path(__file__).parent.glob("versions/v*.py")))
"""Oldest first. They come from the files' names, so that an up-to-date database opens without Alembic."""
LOCATION = "isgen.store:migrations"
_ADVISORY_LOCK = int.from_bytes(b"isgen")


def is_current(connection: Connection) -> bool:
    if not inspect(connection).has_table("alembic_version"):
        return False
    revision = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in REVISIONS:
        raise IsgenError(
            f"The database was written by a newer isgen (its format is {revision}). Upgrade isgen to open it."
        )
    return bool(revision == REVISIONS[-1])


def upgrade(connection: Connection) -> None:
    """Migrate inside the caller's write transaction. Of several processes, the later ones find it done."""
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _ADVISORY_LOCK})
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", LOCATION)
    command.upgrade(config, "head")
