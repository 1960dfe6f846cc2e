"""Running the ten algorithms on the corpus, into a file from which an interrupted run carries on."""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path

from isgen.data import content_hash
from isgen.data.corpus import ShippedMeasurement, load_table, shipped_measurements
from isgen.experiments.folds import STANDARD_SEED, used_counts
from isgen.experiments.machine import this_machine
from isgen.experiments.naming import setups_named
from isgen.experiments.outcome import Failure, Success
from isgen.experiments.sandbox import Sandbox
from isgen.experiments.setups import LearnerInfo, Setup
from isgen.experiments.shipped import CorpusResults, CorpusRun, read_results, write_results

SAVE_SECONDS = 10.0


class CorpusEvaluation:
    """The runs that the file lacks. A time-out is tried again only with a higher limit."""

    def __init__(
        self, path: Path, tables: Sequence[str], algorithms: Sequence[str], time_limit: float
    ) -> None:
        self._path = path
        self._time_limit = time_limit
        self.results = _still_valid(read_results(path) if path.exists() else CorpusResults())
        setups = setups_named(algorithms)
        chosen = sorted((each for each in shipped_measurements() if each.name in tables), key=_cost)
        work = ((table.name, [each for each in setups if self._is_due(table, each)]) for table in chosen)
        self._queue = deque((name, due) for name, due in work if due)
        self.due = sum(len(due) for _, due in self._queue)
        self._lock = threading.Lock()
        self._stopping = threading.Event()
        self._saved_at = time.monotonic()

    def run(self, processes: int, on_run: Callable[[str], None]) -> None:
        """Cheapest tables first. ``on_run`` is given the table's name after each run."""
        with ThreadPoolExecutor(processes) as pool:
            try:
                futures = [pool.submit(self._work, on_run) for _ in range(processes)]
                for future in wait(futures, return_when=FIRST_EXCEPTION).done:
                    future.result()
            finally:
                self._stopping.set()
                with self._lock:
                    write_results(self.results, self._path)

    def _is_due(self, table: ShippedMeasurement, setup: Setup) -> bool:
        run = self.results.runs.get((table.name, setup.learner.name))
        if run is None or run.content_hash != table.content_hash:
            return True
        timed_out = isinstance(run.outcome, Failure) and run.outcome.status == "timeout"
        return timed_out and run.time_limit < self._time_limit

    def _work(self, on_run: Callable[[str], None]) -> None:
        with Sandbox() as sandbox:
            run = partial(sandbox.run, seed=STANDARD_SEED, time_limit=self._time_limit, poll=self._poll)
            while work := self._next():
                name, setups = work
                table = load_table(name)
                made = partial(
                    CorpusRun,
                    content_hash=content_hash(table),
                    machine=this_machine(),
                    time_limit=self._time_limit,
                )
                for setup in setups:
                    self._poll()
                    outcome = run(setup, table)
                    if isinstance(outcome, Success):
                        outcome = replace(outcome, predictions=None)
                    self._keep((name, setup.learner.name), made(outcome=outcome))
                    on_run(name)

    def _next(self) -> tuple[str, list[Setup]] | None:
        with self._lock:
            return self._queue.popleft() if self._queue else None

    def _poll(self) -> None:
        if self._stopping.is_set():
            raise CancelledError

    def _keep(self, key: tuple[str, str], run: CorpusRun) -> None:
        with self._lock:
            self.results.runs[key] = run
            if time.monotonic() > self._saved_at + SAVE_SECONDS:
                write_results(self.results, self._path)
                self._saved_at = time.monotonic()


def _still_valid(saved: CorpusResults) -> CorpusResults:
    """Without the runs of any learner whose version or defaults have changed since."""
    learners = {setup.learner.name: setup.learner for setup in setups_named()}
    same = {name for name, old in saved.learners.items() if _identity(old) == _identity(learners.get(name))}
    return CorpusResults(learners, {key: run for key, run in saved.runs.items() if key[1] in same})


def _identity(learner: LearnerInfo | None) -> object:
    return learner and (learner.version, learner.defaults)


def _cost(table: ShippedMeasurement) -> float:
    return float(
        sum(used_counts(table.class_counts)) ** 1.5 * (table.attributes + 3 * table.categorical + 20)
    )
