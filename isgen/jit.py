"""The compiler settings that every numba kernel shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def _compile(function: Function, **options: Any) -> Function:
    # nogil with threads, never parallel=True: numba's own thread pool does not survive a worker's fork.
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function))


def kernel(function: Function) -> Function:
    """Strict IEEE arithmetic, so that near ties fall the same way on every processor."""
    return _compile(function)


def inline_kernel(function: Function) -> Function:
    """For a helper inside a hot loop, where a call would stop the loop from vectorising."""
    return _compile(function, inline="always")


def summing_kernel(function: Function) -> Function:
    """Lets sums be reordered, which a dot product needs in order to vectorise."""
    return _compile(function, fastmath={"reassoc", "contract"})
