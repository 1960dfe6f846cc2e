"""Noticing the wait for the compiler at a first run."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

from numba.core import config, event

from isgen.console import say

NOTICE = "Compiling isgen's kernels for this machine. Later runs will not wait for this."
_COMPILE = "numba:compile"


class _AtFirstKernel(event.Listener):
    """Acts once, when numba finds one of our kernels missing from its cache."""

    def __init__(self, act: Callable[[], None]) -> None:
        self._act = cache(act)

    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith("isgen."):
            self._act()

    def on_end(self, event: Any) -> None:
        pass


def cores() -> int:
    """Those that this process may use, or ``NUMBA_NUM_THREADS``."""
    return int(vars(config)["NUMBA_NUM_THREADS"])


def announce_compiling() -> None:
    event.register(_COMPILE, _AtFirstKernel(lambda: say(NOTICE)))  # type: ignore[no-untyped-call]


def when_compiling(act: Callable[[], None]) -> AbstractContextManager[None]:
    return event.install_listener(_COMPILE, _AtFirstKernel(act))
