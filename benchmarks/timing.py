"""Timing whole commands."""

import subprocess
import sys
import time
from collections.abc import Callable
from statistics import median


def python(*arguments: object) -> float:
    """The seconds that a new process takes."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - started


def isgen(*arguments: object) -> float:
    return python("-m", "isgen", *arguments)


def print_median(title: str, seconds: Callable[[int], float], rounds: int, warm_up: int = 0) -> None:
    times = list(map(seconds, range(warm_up + rounds)))
    print(f"{title:<60}{median(times[warm_up:]):>8.2f} s", flush=True)
