"""Starting and killing a classifier's process.

A new Python needs seconds to load the libraries, so on Linux isgen's own programs use multiprocessing's fork
server. A user's script gets new Pythons, since multiprocessing would run that script again in each process.
"""

import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from multiprocessing import forkserver
from types import MappingProxyType
from typing import IO, Protocol

from isgen._support.processes import OWN_PROCESS_GROUP

ONE_THREAD = MappingProxyType(
    dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
    )
)
"""The variables that keep a child process's libraries to one core."""

_forks = False
_lock = threading.RLock()
"""multiprocessing loses a process's exit status if two threads ask for it at once."""


class Process(Protocol):
    """It has a process group of its own, so that Ctrl-C goes to its owner alone and is no crash of a run."""

    requests: IO[bytes]
    replies: IO[bytes]

    def has_ended(self) -> bool: ...

    def kill(self) -> int:
        """Kill it, with any that it has started. Gives the status with which it ended, as ``Popen`` would."""


def use_fork_server() -> None:
    """For a program whose main module can be imported again without effect."""
    global _forks
    _forks = sys.platform == "linux"


def load_ahead() -> None:
    """Start the fork server, if one is used. It loads the libraries in the background."""
    if not _forks:
        return
    with _lock:
        forkserver.set_forkserver_preload([f"{__package__}.preloaded"])
        # Otherwise a file such as random.py in the user's folder would be imported in place of a library.
        before = os.environ.get("PYTHONSAFEPATH", "")
        os.environ["PYTHONSAFEPATH"] = "1"
        forkserver.ensure_running()
        os.environ["PYTHONSAFEPATH"] = before


def start_process(niceness: int) -> Process:
    return Forked(niceness) if _forks else Spawned(niceness)


class Spawned:
    def __init__(self, niceness: int) -> None:
        watched, self._held = os.pipe()
        code = (
            "from isgen._support.processes import start_quickly; start_quickly(); "
            f"from {__package__}.child import serve; serve({os.getpid()}, {niceness}, {watched})"
        )
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", code],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict(ONE_THREAD),
            pass_fds=[watched] if sys.platform == "linux" else [],
            **OWN_PROCESS_GROUP,
        )
        os.close(watched)
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        self.requests, self.replies = self._process.stdin, self._process.stdout

    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def kill(self) -> int:
        with suppress(OSError), self._process:
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        os.close(self._held)
        return self._process.wait()


class Forked:
    def __init__(self, niceness: int) -> None:
        self._socket, far_end = socket.socketpair()
        self._socket.settimeout(None)  # The caller may have set a default for downloads.
        self._process = multiprocessing.get_context("forkserver").Process(
            target=_serve_in_fork, args=(far_end, os.environ | dict(ONE_THREAD), niceness), daemon=True
        )
        with _lock, far_end:
            load_ahead()
            self._process.start()
        self.requests: IO[bytes] = self._socket.makefile("wb")
        self.replies: IO[bytes] = self._socket.makefile("rb")

    def has_ended(self) -> bool:
        with _lock:
            return self._process.exitcode is not None

    def kill(self) -> int:
        assert self._process.pid
        with _lock:
            self._process.kill()
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.join()
        self._socket.shutdown(socket.SHUT_RDWR)
        for each in (self.requests, self.replies, self._socket):
            with suppress(OSError):
                each.close()
        return self._process.exitcode or 0


def _serve_in_fork(connection: socket.socket, variables: dict[str, str], niceness: int) -> None:
    from isgen.evaluation.sandbox.child import serve

    owner = multiprocessing.parent_process()
    assert owner
    os.setpgid(0, 0)
    # The classifier may start processes of its own, in the usual way.
    multiprocessing.current_process().daemon = False
    multiprocessing.set_start_method(None, force=True)
    os.environ.clear()
    os.environ.update(variables)
    connection.setblocking(True)
    for standard in (0, 1):
        os.dup2(connection.fileno(), standard)
    serve(os.getppid(), niceness, owner.sentinel)
