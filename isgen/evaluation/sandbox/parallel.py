"""Work spread over several sandboxes."""

import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from typing import TypeVar

from isgen.errors import InputError
from isgen.evaluation.sandbox.runner import Sandbox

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
