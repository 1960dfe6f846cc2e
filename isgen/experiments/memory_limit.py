"""The most memory that a classifier's process may take, so that one run cannot stall the machine."""

import os
import sys
from contextlib import suppress

from isgen.errors import InputError

VARIABLE = "ISGEN_MEMORY_LIMIT"
GIGABYTES = 4
_MOST_GIGABYTES = 2**20


def memory_limit() -> float:
    """In gigabytes."""
    text = os.environ.get(VARIABLE) or str(GIGABYTES)
    with suppress(ValueError):
        if 1 <= float(text) <= _MOST_GIGABYTES:
            return float(text)
    raise InputError(f"{VARIABLE} must be a number of gigabytes, at least 1, not {text[:40]!r}.")


def limit_memory() -> None:
    """Only Linux enforces it. A limit on addresses would count those that libraries reserve and never use."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        most = int(memory_limit() * 2**30)
        if soft == resource.RLIM_INFINITY or most < soft:
            resource.setrlimit(resource.RLIMIT_DATA, (most, hard))


def out_of_memory() -> str:
    return f"It ran out of memory, of which it may take {memory_limit():g} GB. `{VARIABLE}` sets that limit."
