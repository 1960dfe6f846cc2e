"""Helpers for tests that start real processes."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

PATIENCE = int(os.environ.get("ISGEN_TEST_PATIENCE", "600"))
"""Seconds until a wait counts as a hang. It allows for a slow, busy machine with no kernel compiled yet."""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition):
    """Return the first true value of ``condition()``."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail(f"still waiting after {PATIENCE} s")
        time.sleep(0.02)
    return value


def accepts_connections(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def started(command, **options):
    """A process that is stopped when the block ends."""
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()


def running(*arguments, settings, **options):
    """An isgen command, for the length of a ``with`` block."""
    command = [sys.executable, "-m", "isgen", *arguments]
    return started(command, env=os.environ | settings.to_environment(), **options)


def children(pid):
    """The ids of a process's living children."""
    if not Path("/proc/self/stat").exists():
        pytest.skip("listing processes needs /proc")
    ids = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    return [child for child in ids if is_alive(child) and parent_of(child) == pid]


def parent_of(pid):
    return int(_status(pid)[1])


def is_alive(pid):
    return _status(pid)[0] not in "ZX"


def _status(pid):
    """A process's state letter and its parent's id."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return "X", 0
