"""Noticing the wait for the compiler at a first run."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any

from numba.core import config, event

from isgen.console import say

NOTICE = "Compiling isgen's kernels for this machine. Later runs will not wait for this."
_COMPILE = "numba:compile"
_unsaid = threading.Lock()


class _AtFirstKernel(event.Listener):
    """Acts once, when numba finds one of our kernels missing from its cache."""

    def __init__(self, act: Callable[[], None]) -> None:
        self.act = cache(act)

    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith("isgen."):
            self.act()

    def on_end(self, event: Any) -> None:
        pass


def cores() -> int:
    """Those that this process may use, or ``NUMBA_NUM_THREADS``."""
    return int(vars(config)["NUMBA_NUM_THREADS"])


def announce() -> None:
    """Print the notice, once in a process. A launcher calls this for each of its workers."""
    if _unsaid.acquire(blocking=False):
        say(NOTICE)


_announcer = _AtFirstKernel(announce)


def announce_compiling() -> None:
    event.register(_COMPILE, _announcer)  # type: ignore[no-untyped-call]


def announce_through(act: Callable[[], None]) -> None:
    """For a process that shares its terminal with others, which would each print the notice."""
    _announcer.act = cache(act)
