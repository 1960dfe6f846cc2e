"""A quick start and end for the processes that are isgen's own."""

import atexit
import gc
from functools import cache


@cache
def collect_garbage_seldom() -> None:
    """The libraries make a million lasting objects, which Python would search often, and again on leaving."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
