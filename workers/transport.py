"""A Celery broker in a folder, for machines without Redis.

kombu's own filesystem transport lets a worker read a message that is half written, which kills the worker.
Here a message appears by a rename, and belongs to whoever manages to delete it.
"""

import json
import time
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import virtual

from isgen._support.files import write_atomically

POLL_SECONDS = 0.025


class Channel(virtual.Channel):
    def _put(self, queue: str, message: object, **options: object) -> None:
        path = self._folder() / f"{time.time_ns()}-{uuid4().hex}.{queue}"
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, json.dumps(message).encode())

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in self._messages(queue):
            try:
                text = path.read_bytes()
                path.unlink()
                return json.loads(text)
            except (OSError, ValueError):
                continue  # Another worker was quicker, or a power cut left the file empty.
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._messages(queue))

    def _messages(self, queue: str) -> list[Path]:
        return sorted(self._folder().glob(f"*.{queue}"))

    def _folder(self) -> Path:
        return Path(self.connection.client.transport_options["folder"])


class Transport(virtual.Transport):
    Channel = Channel
    polling_interval = POLL_SECONDS
    driver_type = driver_name = "folder"
