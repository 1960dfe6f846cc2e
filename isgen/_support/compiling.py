"""numba's settings for every kernel, and the notice that a first run waits for the compiler.

A first run waits for the compiler, which compiles a kernel again inside each one that calls it, and takes as
long over most of numpy's functions. So Python puts kernels together, and kernels keep to loops and ``empty``.
"""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core import config, event
from numba.extending import register_jitable

from isgen._support.console import say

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


Function = TypeVar("Function", bound=Callable[..., Any])
announce_compiling()


def _compile(function: Function, **options: Any) -> Function:
    # nogil with threads, never parallel=True: numba's own thread pool does not survive a worker's fork.
    options["no_cfunc_wrapper"] = True  # No kernel is called from C.
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))


def kernel(function: Function) -> Function:
    """Strict IEEE arithmetic, so that near ties fall the same way on every processor."""
    return _compile(function)


def inner_kernel(function: Function) -> Function:
    """For a small helper with several callers. To Python it stays a plain function."""
    return register_jitable(error_model="numpy")(function)


def inline_kernel(function: Function) -> Function:
    """Pasted into its caller. A call would stop a hot loop from vectorising, and compile the helper twice."""
    return _compile(function, inline="always")


def summing_kernel(function: Function) -> Function:
    """Lets sums be reordered, which a dot product needs in order to vectorise."""
    return _compile(function, fastmath={"reassoc", "contract"})
