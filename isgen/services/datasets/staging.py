"""Uploaded files that wait, in a folder of the home, while their owner checks how they are read."""

import re
import secrets
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from isgen.atomic import write_atomically
from isgen.errors import IsgenError
from isgen.services.errors import NotFoundError

KEPT_SECONDS = 24 * 3600
MOST_BYTES = 2**30
"""Of all waiting files. Beyond it the oldest go."""
_KEY = re.compile("[0-9a-f]{10}")
_LONGEST_NAME = 200


class StagedFile(NamedTuple):
    name: str
    content: bytes


class Staging:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def put(self, name: str, content: bytes) -> str:
        """Returns the key that the file is kept under."""
        key, line = secrets.token_hex(5), " ".join(name.splitlines())[:_LONGEST_NAME]
        try:
            self._make_room(len(content))
            write_atomically(self._folder / key, line.encode(errors="replace") + b"\n" + content)
        except OSError as error:
            raise IsgenError(f"The server cannot keep the file: {error.strerror}.") from None
        return key

    def has(self, key: str) -> bool:
        return bool(_KEY.fullmatch(key)) and (self._folder / key).is_file()

    def get(self, key: str) -> StagedFile:
        with suppress(FileNotFoundError):
            if self.has(key):
                name, _, content = (self._folder / key).read_bytes().partition(b"\n")
                return StagedFile(name.decode(), content)
        raise NotFoundError(
            "That file is no longer waiting: it was added or discarded, or it is over a day old."
        )

    def discard(self, key: str) -> None:
        if self.has(key):
            (self._folder / key).unlink(missing_ok=True)

    def _make_room(self, wanted: int) -> None:
        files = []
        for path in self._folder.iterdir():
            with suppress(FileNotFoundError):  # Another request has just discarded it.
                files.append((path.stat().st_mtime, path.stat().st_size, path))
        for written, size, path in sorted(files, reverse=True):
            wanted += size
            if wanted > MOST_BYTES or written < time.time() - KEPT_SECONDS:
                path.unlink(missing_ok=True)
