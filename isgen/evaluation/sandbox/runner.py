"""Running classifiers in a process that can be killed. It guards against accidents, not against malice."""

import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from typing import Protocol, Self, TypeVar, cast

import cloudpickle

from isgen.data import Dataset
from isgen.errors import InputError
from isgen.evaluation.folds import Folding
from isgen.evaluation.outcome import OUT_OF_TIME, Failure, Outcome, UnavailableError
from isgen.evaluation.sandbox.child import memory_limit
from isgen.evaluation.sandbox.processes import Process, start_process
from isgen.evaluation.setups import Build, Setup

TIME_LIMIT = 300.0
"""Seconds for all the folds of one run."""
MAX_TIME_LIMIT = 10_000_000
POLL_SECONDS = 0.05
BACKGROUND = 10
"""The niceness of work that nobody is waiting for."""
FROZEN_FACTOR, FROZEN_SECONDS = 20, 600
"""A process too stuck to keep its own limit is killed after this many limits, and these seconds more."""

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
        self._process: Process | None = None
        self._warm: set[str] = set()

    def run(
        self,
        setup: Setup,
        dataset: Dataset,
        *,
        seed: int,
        folding: Folding | None = None,
        time_limit: float = TIME_LIMIT,
        poll: Callable[[], None] = lambda: None,
    ) -> Outcome:
        """Cross-validate on the folds of ``seed``, by default with the table's own folding.

        ``poll`` is called often, and may raise to stop.
        """
        from isgen.evaluation.validation import Trial

        splits = (folding or Folding.of(dataset)).splits(dataset, seed)
        return self.perform(setup, Trial(setup.build, dataset, splits, time_limit), poll)

    def perform(
        self, setup: Setup, task: Task[Result], poll: Callable[[], None] = lambda: None
    ) -> Result | Failure:
        try:
            pickled, time_limit = cloudpickle.dumps(task), task.time_limit
        except Exception as error:
            raise InputError(f"Cannot send {setup.learner.name} to another process: {error}") from None
        process = self._running_process()
        rehearse = hasattr(task, "warm_up") and setup.learner.name not in self._warm
        self._warm.add(setup.learner.name)
        frozen_at = time.monotonic() + FROZEN_FACTOR * time_limit + FROZEN_SECONDS
        with ThreadPoolExecutor(1) as background:
            try:
                reply = background.submit(_exchange, process, (sys.path, rehearse, pickled))
                while not wait([reply], POLL_SECONDS).done and not process.has_ended():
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
            return _cause_of_death(self.close(), time_limit)

    def close(self) -> int:
        """Kill the process, with any that the classifier started. Gives its exit status."""
        process, self._process = self._process, None
        return process.kill() if process else 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _running_process(self) -> Process:
        if self._process is None or self._process.has_ended():
            self.close()
            self._warm.clear()
            memory_limit()  # A mistake in it is bad input, not a crash of the classifier.
            self._process = start_process(self._niceness)
        return self._process


def check_time_limit(seconds: float) -> None:
    if not 0 < seconds <= MAX_TIME_LIMIT:
        raise InputError(
            f"The time limit must be above 0 and at most {MAX_TIME_LIMIT:,} seconds.",
            "Set it with --time-limit.",
        )


def _exchange(process: Process, request: object) -> object:
    """Send a request to the process and read its reply, or None if it has ended."""
    try:
        pickle.dump(request, process.requests)
        process.requests.flush()
        return pickle.load(process.replies)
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


Item = TypeVar("Item")
Poll = Callable[[], None]
MAX_PROCESSES = 256


def check_processes(processes: int | None) -> None:
    if processes is not None and not 1 <= processes <= MAX_PROCESSES:
        raise InputError(f"The number of processes must be from 1 to {MAX_PROCESSES}, not {processes}.")


def in_sandboxes(
    items: Iterable[Item], work: Callable[[Item, Sandbox, Poll], None], processes: int | None
) -> None:
    """Do work in sandboxes, one for each core by default. After an error or Ctrl-C, its poll raises."""
    from joblib import cpu_count

    queue, stopping = deque(items), threading.Event()

    def poll() -> None:
        if stopping.is_set():
            raise CancelledError

    def take_turns() -> None:
        with Sandbox() as sandbox:
            while not stopping.is_set():
                try:
                    item = queue.popleft()
                except IndexError:
                    return
                work(item, sandbox, poll)

    count = processes or cpu_count()
    with ThreadPoolExecutor(count) as pool:
        try:
            for future in wait([pool.submit(take_turns) for _ in range(count)], None, FIRST_EXCEPTION).done:
                future.result()
        finally:
            stopping.set()
