"""numba's cache of compiled kernels, read without first loading numba's compiler."""

from functools import cache
from importlib import import_module
from typing import Any

import numba

CHECKED_RELEASE = "0.68."
"""The cache and its modules are private to numba, so any other release reads its cache in its own way."""


def load_runtime() -> None:
    """What the first kernels from the cache would otherwise wait for."""
    if numba.__version__.startswith(CHECKED_RELEASE):
        from numba.core.registry import cpu_target
        from numba.core.runtime.nrt import rtsys

        rtsys.initialize(cpu_target.target_context)
        import_module("numba.np.arrayobj")


def keep_compiled(dispatcher: Any) -> None:
    """As ``cache=True``."""
    if numba.__version__.startswith(CHECKED_RELEASE):
        dispatcher._cache = _reading_cache()(dispatcher.py_func)
    else:
        dispatcher.enable_caching()


@cache
def _reading_cache() -> type:
    from numba.core.caching import FunctionCache
    from numba.core.runtime.nrt import rtsys

    class ReadingCache(FunctionCache):
        """numba would import all that it can compile, which is a third of a short command's time."""

        def load_overload(self, sig: Any, target_context: Any) -> Any:
            rtsys.initialize(target_context)  # Kernels allocate their arrays through it.
            with self._guard_against_spurious_io_errors():
                return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]

    return ReadingCache
