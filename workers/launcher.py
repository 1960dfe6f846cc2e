"""Starts worker processes, replaces those that die, and stops them all."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from typing import Self
from uuid import uuid4

from isgen.services.runner import retire_worker
from isgen.settings import ONE_THREAD, Settings
from isgen.store import Database
from isgen.workers.worker import outlasting_storage_errors

STOP_SECONDS = 5.0
WATCH_SECONDS = 0.1
RESTART_SECONDS = 5.0
"""The least time between two starts of one worker, so that one that cannot start does not spin."""

logger = logging.getLogger(__name__)


class Launcher:
    """Keeps ``count`` workers running for the length of a ``with`` block."""

    def __init__(self, settings: Settings, count: int) -> None:
        self._database = Database(settings)
        self._environment = os.environ | settings.to_environment() | dict(ONE_THREAD)
        self._stopping = threading.Event()
        self._keepers = [threading.Thread(target=self._keep_one_running, daemon=True) for _ in range(count)]

    def __enter__(self) -> Self:
        for keeper in self._keepers:
            keeper.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopping.set()
        for keeper in self._keepers:
            keeper.join()
        self._database.close()

    def _keep_one_running(self) -> None:
        while not self._stopping.is_set():
            next_start = time.monotonic() + RESTART_SECONDS
            self._run_one()
            self._stopping.wait(next_start - time.monotonic())

    def _run_one(self) -> None:
        name = f"{uuid4().hex[:8]}@{socket.gethostname()}"
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "isgen.workers", name],
            env=self._environment,
            stdin=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C goes to the launcher alone, which then stops its workers.
        )
        while process.poll() is None and not self._stopping.wait(WATCH_SECONDS):
            pass
        crashed = not self._stopping.is_set()
        if crashed:
            logger.warning("A worker ended with status %d. Starting another.", process.returncode)
        _stop(process)
        with outlasting_storage_errors():
            retire_worker(self._database, name, crashed=crashed)


def _stop(process: subprocess.Popen[bytes]) -> None:
    try:
        process.communicate(timeout=STOP_SECONDS)  # This closes its input, which a worker takes as "stop".
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
