"""Starting and killing a classifier's process.

A new Python needs seconds to load the libraries. So on Linux one server loads them, and each process is a
fork of it.
"""

import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from types import MappingProxyType
from typing import IO, Any, Protocol

from isgen._support.processes import CAN_FORK, OWN_PROCESS_GROUP
from isgen.learners import LEARNERS

ONE_THREAD = MappingProxyType(
    dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
    )
)
"""The variables that keep a child process's libraries to one core."""
STARTED = b"."
"""The first thing that a fork's supervisor sends."""

# Another library's crash would take the server with it, and its threads would not survive a fork.
_LOADABLE = frozenset(learner.name for learner in LEARNERS if learner.package is None)
_servers: dict[int, "ForkServer"] = {}
_servers_lock = threading.Lock()


class Process(Protocol):
    requests: IO[bytes]
    replies: IO[bytes]

    def has_ended(self) -> bool: ...

    def kill(self) -> int:
        """With any that it has started. Gives the status with which it ended, as ``Popen`` would."""


def start_process(niceness: int, learner: str) -> Process:
    return Forked(_server(niceness), learner) if CAN_FORK else Spawned(niceness)


def load_ahead(learners: Iterable[str], niceness: int = 0) -> None:
    """Have these loaded in the background, for all later processes of this niceness."""
    if CAN_FORK:
        _server(niceness).send(learners)


class Spawned:
    def __init__(self, niceness: int) -> None:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        self._process = _serving("child", os.getpid(), niceness, **pipes)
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
        return self._process.wait()


class Forked:
    """Its supervisor kills it when the control socket closes, and sends its status."""

    def __init__(self, server: "ForkServer", learner: str) -> None:
        self._line, far_line = _socket_pair()
        self._control, far_control = _socket_pair()
        folder = os.open(".", os.O_PATH)
        with far_line, far_control:
            server.send([learner], far_line.fileno(), far_control.fileno(), folder, 2)
        os.close(folder)
        self.requests: IO[bytes] = self._line.makefile("wb")
        self.replies: IO[bytes] = self._line.makefile("rb")
        with suppress(OSError):  # A server that has died shows as a crash of the run.
            self._control.sendall(pickle.dumps(os.environ | dict(ONE_THREAD)))

    def has_ended(self) -> bool:
        return self._news() not in (None, STARTED)

    def kill(self) -> int:
        status = b""
        self._control.shutdown(socket.SHUT_WR)
        if self._news():  # Otherwise the server is still loading, which need not be waited for.
            with suppress(ConnectionError), self._control.makefile("rb") as news:
                status = news.read().removeprefix(STARTED)
        self._line.shutdown(socket.SHUT_RDWR)
        for each in (self.requests, self.replies, self._line, self._control):
            with suppress(OSError):
                each.close()
        return int(status or -signal.SIGKILL)

    def _news(self) -> bytes | None:
        """What the supervisor has sent: None if nothing so far, and empty if nothing ever will come."""
        try:
            return self._control.recv(16, socket.MSG_PEEK | socket.MSG_DONTWAIT)
        except BlockingIOError:
            return None
        except ConnectionError:
            return b""


class ForkServer:
    def __init__(self, niceness: int) -> None:
        self._orders, far_end = _socket_pair(socket.SOCK_SEQPACKET)
        with far_end:
            self.process = _serving("fork_server", niceness, stdin=far_end, stdout=subprocess.DEVNULL)

    def send(self, learners: Iterable[str], *descriptors: int) -> None:
        """It loads the learners, and then forks if it is given a process's descriptors."""
        with suppress(ConnectionError):
            names = [name for name in dict.fromkeys(learners) if name in _LOADABLE]
            socket.send_fds(self._orders, [pickle.dumps(names)], descriptors)


def _socket_pair(kind: int = socket.SOCK_STREAM) -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair(type=kind)
    for end in pair:
        end.settimeout(None)  # The caller may have set a default for downloads.
    return pair


def _server(niceness: int) -> ForkServer:
    with _servers_lock:
        if niceness not in _servers or _servers[niceness].process.poll() is not None:
            _servers[niceness] = ForkServer(niceness)
        return _servers[niceness]


def _serving(module: str, *numbers: int, **streams: Any) -> "subprocess.Popen[bytes]":
    """Not by multiprocessing, which would run the caller's main script again."""
    code = (
        "from isgen._support.processes import start_quickly; start_quickly(); "
        f"from isgen.evaluation.sandbox.{module} import serve; serve(*{numbers})"
    )
    return subprocess.Popen(
        [sys.executable, "-P", "-c", code],
        env=os.environ | dict(ONE_THREAD),
        **OWN_PROCESS_GROUP,  # Ctrl-C goes to the parent alone, and so is never stored as a crash.
        **streams,
    )
