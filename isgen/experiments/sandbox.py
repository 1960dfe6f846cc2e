"""Running classifiers in a process that can be killed. It guards against accidents, not against malice."""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from types import MappingProxyType
from typing import TYPE_CHECKING, Protocol, Self, TypeVar, cast

import cloudpickle

from isgen.errors import InputError
from isgen.experiments.memory_limit import memory_limit
from isgen.experiments.outcome import OUT_OF_TIME, Failure, Outcome, UnavailableError

if TYPE_CHECKING:  # A command starts the process before it loads numpy, so that the two load side by side.
    from isgen.data import Dataset
    from isgen.experiments.setups import Build, Setup

ONE_THREAD = MappingProxyType(
    dict.fromkeys(
        ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
    )
)
"""The variables that keep a child process's libraries to one core."""
TIME_LIMIT = 300.0
"""Seconds for all the folds of one run."""
MAX_TIME_LIMIT = 10_000_000
POLL_SECONDS = 0.05
BACKGROUND = 10
"""The niceness of work that nobody is waiting for."""
FROZEN_FACTOR, FROZEN_SECONDS = 20, 600
"""A process too stuck to keep its own limit is killed after this many limits, and these seconds more."""

# Not multiprocessing, which would run the caller's main script again.
_START = (
    "import sys; from isgen.experiments.child import serve; serve(*map(int, sys.argv[1:3]), sys.argv[3:])"
)


Result = TypeVar("Result", covariant=True)


class Task(Protocol[Result]):
    @property
    def time_limit(self) -> float: ...

    @property
    def build(self) -> Build: ...

    def run(self) -> Result: ...


class Sandbox:
    """A process for classifiers, which starts with the first run and serves the rest. Not thread-safe."""

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._process: subprocess.Popen[bytes] | None = None
        self._warm: set[str] = set()

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self, learners: Sequence[str]) -> None:
        """Start ahead of the first run, and load these built-in learners until that comes."""
        self._running_process(learners)

    def run(
        self,
        setup: Setup,
        dataset: Dataset,
        *,
        seed: int,
        time_limit: float = TIME_LIMIT,
        poll: Callable[[], None] = lambda: None,
    ) -> Outcome:
        """Cross-validate on the folds of ``seed``. ``poll`` is called often, and may raise to stop."""
        from isgen.experiments.folds import split
        from isgen.experiments.validation import Trial

        return self.perform(setup, Trial(setup.build, dataset, split(dataset.y, seed), time_limit), poll)

    def perform(
        self, setup: Setup, task: Task[Result], poll: Callable[[], None] = lambda: None
    ) -> Result | Failure:
        try:
            pickled, time_limit = cloudpickle.dumps(task), task.time_limit
        except Exception as error:
            raise InputError(f"Cannot send {setup.learner.name} to another process: {error}") from None
        process = self._running_process()
        # A user's classifier is not rehearsed, since nothing would end a fit that hangs.
        is_ours = setup.learner.origin == "built-in"
        rehearse = hasattr(task, "warm_up") and is_ours and setup.learner.name not in self._warm
        self._warm.add(setup.learner.name)
        frozen_at = time.monotonic() + FROZEN_FACTOR * time_limit + FROZEN_SECONDS
        with ThreadPoolExecutor(1) as background:
            try:
                reply = background.submit(_exchange, process, (sys.path, rehearse, pickled))
                while not wait([reply], POLL_SECONDS).done and process.poll() is None:
                    poll()
                    if time.monotonic() > frozen_at:
                        self.close()
                        return _out_of_time(time_limit)
                if reply.done() and (answer := reply.result()) is not None:
                    if isinstance(answer, UnavailableError):
                        raise answer
                    return cast("Result | Failure", answer)
            except BaseException:
                self.close()
                raise
            self.close()
        return _cause_of_death(process.returncode, time_limit)

    def close(self) -> None:
        """Kill the process, with any that the classifier started."""
        process, self._process = self._process, None
        if process is None:
            return
        with suppress(OSError), process:
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _running_process(self, learners: Sequence[str] = ()) -> subprocess.Popen[bytes]:
        if self._process is None or not self.is_running:
            self.close()
            self._warm.clear()
            memory_limit()  # A mistake in it is bad input, not a crash of the classifier.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, str(os.getpid()), str(self._niceness), *learners],
                env=os.environ | dict(ONE_THREAD),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                process_group=0,  # Ctrl-C goes to the parent alone, and so is never stored as a crash.
            )
        return self._process


def check_time_limit(seconds: float) -> None:
    if not 0 < seconds <= MAX_TIME_LIMIT:
        raise InputError(
            f"The time limit must be above 0 and at most {MAX_TIME_LIMIT:,} seconds. "
            "Set it with --time-limit."
        )


def _exchange(process: subprocess.Popen[bytes], request: object) -> object:
    """Send a request to the process and read its reply, or None if it has ended."""
    assert process.stdin and process.stdout  # noqa: PT018
    try:
        pickle.dump(request, process.stdin)
        process.stdin.flush()
        return pickle.load(process.stdout)
    except (EOFError, OSError, ValueError, pickle.UnpicklingError):
        return None


def _out_of_time(time_limit: float) -> Failure:
    return Failure("timeout", f"Stopped at the limit of {time_limit:g} s.")


def _cause_of_death(status: int, time_limit: float) -> Failure:
    if status == OUT_OF_TIME or -status == getattr(signal, "SIGPROF", None):
        return _out_of_time(time_limit)
    if status >= 0:
        return Failure("crashed", f"The classifier's process ended with status {status}.")
    hint = " It may have run out of memory." if -status in (signal.SIGKILL, signal.SIGABRT) else ""
    return Failure("crashed", f"The classifier's process died: {signal.strsignal(-status)}.{hint}")
