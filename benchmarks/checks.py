"""``make test`` in new checkouts of the first release and of HEAD: ``python -m benchmarks.checks``."""

import os
import subprocess
import time

from benchmarks.release import HEADER, RELEASE, checkout, report


def seconds_of_tests(commit: str) -> float:
    """In an environment of its own, whose installing is not timed. No kernel is compiled yet."""
    variables = os.environ | {"CI": "true", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    with checkout(commit) as folder:
        options = {"cwd": folder, "env": variables, "capture_output": True, "text": True}
        subprocess.run(["make", ".venv/.installed-dev"], check=True, **options)
        started = time.perf_counter()
        printed = subprocess.run(["make", "test", "ARGS=-q -rfE"], **options).stdout
        seconds = time.perf_counter() - started
    print(
        commit, *(line for line in printed.splitlines() if "FAILED" in line or " passed" in line), flush=True
    )
    return seconds


if __name__ == "__main__":
    times = seconds_of_tests(RELEASE), seconds_of_tests("HEAD")
    print(HEADER)
    report("make test", *times)
