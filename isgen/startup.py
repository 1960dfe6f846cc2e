"""A quick start and end for the processes that are isgen's own."""

import atexit
import gc
import os
import sys
from functools import cache

CAN_FORK = sys.platform == "linux"
"""Elsewhere forking is unsafe or impossible."""


@cache
def start_quickly() -> None:
    # The libraries make a million lasting objects, which Python would search often, and again on leaving.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    # pydantic would read every installed package's entry points.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
