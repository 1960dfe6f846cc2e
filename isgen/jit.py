"""The compiler settings that every numba kernel shares.

A first run waits for the compiler, which compiles a kernel again inside each one that calls it, and takes as
long over most of numpy's functions. So Python puts kernels together, and kernels keep to loops and ``empty``.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

from isgen.compiling import announce_compiling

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
