"""Run the pieces of a large table's measurement on all cores."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any, NamedTuple

from isgen._support.compiling import cores

OnProgress = Callable[[float], None]
"""Told the share of the work that is done."""


class WorkItem(NamedTuple):
    work: float
    """Roughly the pairs of rows compared, times the attributes."""
    function: Callable[..., Any]
    arguments: tuple[Any, ...]


class Schedule:
    def __init__(self, total_work: float, on_progress: OnProgress | None) -> None:
        self._total, self._done = total_work, 0.0
        self._on_progress = on_progress

    def run(self, *tasks: WorkItem) -> list[Any]:
        """The results in the order of the tasks, whatever the number of threads."""
        self._advance(0)
        pool = ThreadPoolExecutor(cores())
        try:
            futures = {pool.submit(function, *arguments): work for work, function, arguments in tasks}
            for future in as_completed(futures):
                self._advance(futures[future])
            return [future.result() for future in futures]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _advance(self, work: float) -> None:
        self._done += work
        if self._on_progress:
            self._on_progress(min(round(self._done / self._total, 9), 1.0))
