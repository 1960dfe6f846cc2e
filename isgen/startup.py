"""A quick start and end for the processes that are isgen's own."""

import atexit
import gc
import os
import pickle
import sys
from collections.abc import Callable
from functools import cache
from typing import TypeVar, cast

from isgen.errors import InputError

Value = TypeVar("Value")
CAN_FORK = sys.platform == "linux"
"""Elsewhere forking is unsafe or impossible."""


@cache
def start_quickly() -> None:
    # The libraries make a million lasting objects, which Python would search often, and again on leaving.
    gc.set_threshold(400_000)
    atexit.register(gc.freeze)
    # pydantic would read every installed package's entry points.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")


def in_a_fork(work: Callable[[], Value]) -> Callable[[], Value]:
    """Start the work, and give a function that waits for it. Only before any thread is started.

    If it fails other than on bad input, that function does it again here, where the failure can show.
    """
    reading, writing = os.pipe()
    if not (fork := os.fork()):
        try:
            os.close(reading)
            with os.fdopen(writing, "wb") as pipe:
                try:
                    pickle.dump(work(), pipe)
                except InputError as refusal:
                    pickle.dump(refusal, pipe)
            os._exit(0)
        finally:
            os._exit(1)
    os.close(writing)

    def result() -> Value:
        with os.fdopen(reading, "rb") as pipe:
            sent = pipe.read()
        _, has_failed = os.waitpid(fork, 0)
        if isinstance(answer := work() if has_failed else pickle.loads(sent), InputError):
            raise answer
        return cast(Value, answer)

    return result
