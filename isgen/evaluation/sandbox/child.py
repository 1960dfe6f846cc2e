"""The process in which classifiers run. It reads tasks from its input and writes their outcomes."""

import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

from isgen.errors import InputError
from isgen.evaluation.outcome import OUT_OF_TIME, Failure, UnavailableError, described
from isgen.evaluation.setups import globally_seeded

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
    return f"It ran out of memory, of which it may take {memory_limit():g} GB. {VARIABLE} sets that limit."


LOADING_SECONDS = 120.0
TICK_SECONDS = 0.2
IDLE_SECONDS = 1e-4
"""A run that uses less of the processor than this in a tick is waiting for something."""


class Watchdog:
    """Ends this process when its parent has gone, or when a run is out of time.

    A run is charged for processor time and for time spent waiting, but not for a busy machine's delays.
    """

    def __init__(self, parent: int) -> None:
        self._parent = parent
        self._deadline = float("inf")
        self._waited = 0.0

    @contextmanager
    def limit(self, seconds: float) -> Iterator[None]:
        self._deadline = time.process_time() + self._waited + seconds
        _set_processor_timer(seconds)
        try:
            yield
        finally:
            _set_processor_timer(0)
            self._deadline = float("inf")

    def watch(self) -> None:
        while sys.platform == "win32" or os.getppid() == self._parent:
            before = time.process_time() - time.thread_time()
            time.sleep(TICK_SECONDS)
            if time.process_time() - time.thread_time() - before < IDLE_SECONDS:
                self._waited += TICK_SECONDS
            if time.process_time() + self._waited > self._deadline:
                break
        os._exit(OUT_OF_TIME)


def serve(parent: int, niceness: int, owner_pipe: int) -> None:
    """``owner_pipe`` is the reading end of a pipe that the owner holds open and never writes to."""
    if sys.platform != "win32":
        os.nice(niceness)
    if sys.platform == "linux":
        import fcntl

        # When the pipe closes, SIGIO ends this process group, even in compiled code that holds the GIL.
        fcntl.fcntl(owner_pipe, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(owner_pipe, fcntl.F_SETFL, os.O_ASYNC)
    limit_memory()
    watchdog = Watchdog(parent)
    threading.Thread(target=watchdog.watch, daemon=True).start()
    requests, replies = _private_streams()
    warnings.simplefilter("ignore")
    with suppress(EOFError, BrokenPipeError):
        while True:
            sys.path[:], rehearse, pickled = pickle.load(requests)
            pickle.dump(_outcome(pickled, rehearse, watchdog), replies)
            replies.flush()


def _outcome(pickled: bytes, rehearse: bool, watchdog: Watchdog) -> object:
    try:
        task = pickle.loads(pickled)
        # Building a classifier imports its libraries, which is no part of the run.
        with watchdog.limit(max(task.time_limit, LOADING_SECONDS)):
            task.build()
        if rehearse:
            with suppress(Exception):
                task.warm_up()
        with globally_seeded(), watchdog.limit(task.time_limit):
            return task.run()
    except UnavailableError as error:
        return error
    except MemoryError:
        return Failure("failed", out_of_memory())
    except (Exception, SystemExit) as error:
        return Failure("failed", described(error))


def _private_streams() -> tuple[BinaryIO, BinaryIO]:
    """Take the pipes away from the classifier, which may print or read."""
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams


def _set_processor_timer(seconds: float) -> None:
    """Limit the processor time by a signal, which ends the process even inside compiled code."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)
