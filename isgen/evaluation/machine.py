"""The machine that times are measured on. Its description names no host, so results can be shared."""

import platform
import re
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

REFERENCE_SECONDS = 0.005
"""The time that the yardstick takes on a machine with a speed factor of 1."""


@dataclass(frozen=True)
class Machine:
    description: str
    speed_factor: float
    """Higher is faster. Multiply a time by it to compare it with another machine's."""


@cache
def this_machine() -> Machine:
    return Machine(this_description(), round(REFERENCE_SECONDS / _yardstick_seconds(), 3))


@cache
def this_description() -> str:
    from joblib import cpu_count

    return f"{_processor()}, {cpu_count()} cores, {platform.system()} {platform.machine()}"


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    return platform.processor() or "Unknown processor"


def _yardstick_seconds() -> float:
    """The best of several tries at a mix of interpreted and compiled work, as a classifier is."""
    numbers = np.random.RandomState(0).random_sample(30_000)
    times = []
    for _ in range(9):
        started = time.perf_counter()
        sum(number * number for number in numbers.tolist())
        np.argsort(np.exp(numbers), kind="stable")
        times.append(time.perf_counter() - started)
    return min(times)
