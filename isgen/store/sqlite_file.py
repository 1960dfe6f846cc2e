"""A SQLite database as files on a disk: creating it, noticing damage, and setting it aside."""

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path

from isgen._support.files import draft_beside
from isgen.store.errors import DamagedDatabaseError, OutageError, StorageError

BUSY_SECONDS = 30
_SMALLEST_PAGE = 512
_LOGS = ("-wal", "-journal")
_DAMAGE_CODES = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DAMAGE_WORDS = ("no such table", "Could not decode")


class SqliteFile:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(os.path.realpath(path))  # SQLite keeps its logs beside a link's target.
        self._page_size = _SMALLEST_PAGE

    def create(self) -> None:
        """Unless it exists. It appears with its first page, so that an empty file is always a damaged one."""
        with self._reporting():
            if self.path.exists():
                return
            with self._lock(), draft_beside(self.path) as draft:
                if not self.path.exists():
                    with closing(sqlite3.connect(draft)) as file:
                        file.execute("PRAGMA journal_mode = WAL")
                    self._take(draft)

    def check_size(self) -> None:
        """SQLite itself takes an empty file for a new one, and the lost end of a page for zeros."""
        try:
            size = self.path.stat().st_size
        except OSError as error:
            raise self._unusable(error.strerror) from None
        if not size or size % self._page_size:
            raise DamagedDatabaseError(self.path, "it has been cut short" if size else "the file is empty")

    def check(self, *, every_page: bool = False) -> None:
        """Look for damage without writing. An ordinary connection would move the log into the file."""
        with self._reporting():
            if self.path.stat().st_size < _SMALLEST_PAGE:
                self.check_size()  # SQLite would delete the log of an empty file.
            with self._read_only() as file:
                file.execute("SELECT count(*) FROM sqlite_master").fetchone()
                (self._page_size,) = file.execute("PRAGMA page_size").fetchone()
                self.check_size()
                if every_page and file.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                    raise DamagedDatabaseError(self.path, "it fails SQLite's integrity check")

    def salvage_last_ids(self) -> dict[str, int]:
        """The highest id that each table has given out, or nothing if the damage hides that."""
        with suppress(StorageError), self._reporting():
            if self.path.stat().st_size >= _SMALLEST_PAGE:  # SQLite would delete the log of an empty file.
                with self._read_only() as file:
                    return dict(
                        file.execute("SELECT name, seq FROM sqlite_sequence WHERE seq BETWEEN 1 AND 1e9")
                    )
        return {}

    def is_open_elsewhere(self) -> bool:
        """Whether another process has it open. Ask only while this one has not, or its locks are lost."""
        if sys.platform == "win32":
            return False  # There the file cannot be renamed while it is open.
        import fcntl

        try:
            with self._beside("-shm").open("r+b") as index:
                fcntl.lockf(index, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except FileNotFoundError:
            return False
        except (BlockingIOError, PermissionError):
            return True
        return False

    def replace_with(self, draft: Path) -> Path:
        """Put a closed database in this one's place, and return where this one now is."""
        with self._reporting(), self._lock():
            draft.chmod(self.path.stat().st_mode)
            return self._take(draft)

    def _read_only(self) -> closing[sqlite3.Connection]:
        return closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", timeout=BUSY_SECONDS, uri=True))

    def _take(self, draft: Path) -> Path:
        """Logs go aside too, even those of a file that is gone: SQLite would replay them on the new one."""
        name = f".damaged-{time.strftime('%Y%m%d-%H%M%S')}"
        names = (name if number == 1 else f"{name}-{number}" for number in count(1))
        aside = next(
            each for each in names if not any(self._beside(each + end).exists() for end in ("", *_LOGS))
        )
        for ending in ("", *_LOGS):
            with suppress(FileNotFoundError):
                self._beside(ending).rename(self._beside(aside + ending))
        self._beside("-shm").unlink(missing_ok=True)  # An index of the log, which SQLite builds again.
        draft.rename(self.path)
        return self._beside(aside)

    @contextmanager
    def _lock(self) -> Iterator[None]:
        """Held while there is no file. It is SQLite's own lock, which ends with its process on any system."""
        path = self._beside("-lock")
        with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as lock:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            yield
        with suppress(OSError):
            path.unlink()  # Whoever still waits for it will find the file there.

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self.failure(error) from error
        except UnicodeDecodeError:
            raise DamagedDatabaseError(self.path, "its list of tables is garbled") from None
        except OSError as error:
            raise self._unusable(error.strerror) from error

    def failure(self, error: BaseException | None) -> StorageError:
        """The error to show for one of SQLite's."""
        cause = str(error).partition("\n")[0].partition(" with text ")[0].rstrip(".")
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            return OutageError(*self._unusable(cause).args)
        if code in _DAMAGE_CODES or cause.startswith(_DAMAGE_WORDS):
            return DamagedDatabaseError(self.path, cause)
        return self._unusable(f"{cause}. The disk may be full" if cause == "disk I/O error" else cause)

    def _unusable(self, cause: str | None) -> StorageError:
        return StorageError(f"Cannot use the database at {self.path}: {cause}.")

    def _beside(self, ending: str) -> Path:
        return Path(f"{self.path}{ending}")
