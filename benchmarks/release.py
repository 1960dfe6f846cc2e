"""The first release beside this checkout, so that a benchmark can time both in one run."""

import os
import subprocess
import sys
import tarfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

ROOT = Path(__file__).parent.parent
RELEASE = "4daf091"
SITES = {RELEASE: ROOT / ".benchmarks" / RELEASE, "today": ROOT}
HEADER = f"{'':<60}{RELEASE:>9}{'today':>9}{'share':>7}"


@contextmanager
def checkout(commit: str) -> Iterator[str]:
    """A temporary folder with that commit's files."""
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
    with TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        yield folder


def install_release() -> None:
    """Once, and on this environment's libraries."""
    if SITES[RELEASE].exists():
        return
    with checkout(RELEASE) as source:
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
        subprocess.run([*pip, "--target", SITES[RELEASE], source], check=True)


@contextmanager
def using(version: str, home: Path) -> Iterator[None]:
    """Processes that start within it import that version, and keep their database under ``home``."""
    install_release()
    variables = {"PYTHONPATH": str(SITES[version]), "PYTHONSAFEPATH": "1", "ISGEN_HOME": str(home / version)}
    with patch.dict(os.environ, variables):
        yield


def python(*arguments: object) -> tuple[float, str]:
    """The seconds that a new process takes, and what it prints."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return time.perf_counter() - started, done.stdout


def isgen(*arguments: object) -> tuple[float, str]:
    return python("-m", "isgen", *arguments)


def compare(title: str, home: Path, seconds: Callable[[int], float], rounds: int, warm_up: int = 0) -> None:
    """Print both versions' median. They take turns, so that a slow minute falls on both."""
    times: dict[str, list[float]] = {version: [] for version in SITES}
    for number in range(warm_up + rounds):
        for version in SITES:
            with using(version, home):
                times[version].append(seconds(number))
    report(title, *(median(each[warm_up:]) for each in times.values()))


def report(title: str, before: float, today: float) -> None:
    print(f"{title:<60}{before:>8.2f}s{today:>8.2f}s{today / before:>7.2f}", flush=True)
