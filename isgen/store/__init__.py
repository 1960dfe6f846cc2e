"""The database. Queries are functions of a connection, so that several can share a transaction."""

from isgen.store.database import Database
from isgen.store.errors import OutageError, StorageError

__all__ = ["Database", "OutageError", "StorageError"]
