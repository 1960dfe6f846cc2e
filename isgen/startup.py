"""A quick start and end for the processes that are isgen's own."""

import atexit
import gc
import sys
import warnings
from functools import cache
from importlib import import_module


@cache
def collect_garbage_seldom() -> None:
    """The libraries make a million lasting objects, which Python would search often, and again on leaving."""
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)


def import_cma_alone() -> None:
    """It would spend a second on two optional libraries, for plots and surrogates that isgen does not use."""
    hidden = {"matplotlib", "scipy.stats"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]  # None makes an import fail.
    try:
        with warnings.catch_warnings(action="ignore"):
            import_module("cma")
    finally:
        for name in hidden:
            del sys.modules[name]
