"""Starts worker processes, replaces those that die or freeze, and stops them all."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from typing import IO, Self
from uuid import uuid4

from isgen._support.compiling import announce
from isgen._support.processes import OWN_PROCESS_GROUP
from isgen.evaluation.sandbox.processes import ONE_THREAD
from isgen.services.jobs.runner import retire_worker
from isgen.settings import Settings
from isgen.store import Database
from isgen.workers import COMPILING
from isgen.workers.worker import outlasting_storage_errors

STOP_SECONDS = 5.0
WATCH_SECONDS = 0.1
FROZEN_SECONDS = 12.0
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
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            bufsize=0,
            **OWN_PROCESS_GROUP,  # Ctrl-C goes to the launcher alone, which then stops its workers.
        )
        self._watch(process)
        crashed = not self._stopping.is_set()
        if crashed:
            logger.warning("A worker ended with status %d. Starting another.", process.returncode)
        _await_end(process)
        with outlasting_storage_errors():
            retire_worker(self._database, name, crashed=crashed)

    def _watch(self, process: subprocess.Popen[bytes]) -> None:
        """Silence is counted in waits, not by the clock, so that a suspended launcher blames nobody."""
        heard, silence = threading.Event(), 0.0
        threading.Thread(target=self._listen, args=(process.stdout, heard), daemon=True).start()
        while process.poll() is None and not self._stopping.wait(WATCH_SECONDS):
            silence = 0.0 if heard.is_set() else silence + WATCH_SECONDS
            heard.clear()
            if silence > FROZEN_SECONDS:
                logger.warning("A worker has been frozen for %d seconds.", FROZEN_SECONDS)
                process.kill()
                process.wait()

    def _listen(self, output: IO[bytes], heard: threading.Event) -> None:
        with output:  # A worker stops when this closes.
            while (signs := output.read(4096)) and not self._stopping.is_set():
                heard.set()
                if COMPILING in signs:
                    announce()


def _await_end(process: subprocess.Popen[bytes]) -> None:
    try:
        process.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()
