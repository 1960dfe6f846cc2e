"""What can be wrong with the database."""

from pathlib import Path

from isgen.errors import IsgenError


class StorageError(IsgenError):
    """The database cannot be reached, read or written."""


class OutageError(StorageError):
    """The database does not answer for now, through no fault of the statement."""


class DamagedDatabaseError(StorageError):
    """A SQLite file no longer holds what was written to it."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(
            f"The database at {path} is damaged: {cause}. Stop isgen and restore a backup, or move "
            "the file away to start anew.",
            "`isgen restore FILE --replace` sets it aside and loads a backup.",
        )
        self.path, self.cause = path, cause
