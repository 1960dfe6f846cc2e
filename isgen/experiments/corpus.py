"""Running the ten algorithms on the corpus, into a file from which an interrupted run carries on."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from isgen.data import content_hash
from isgen.data.corpus import ShippedMeasurement, load_table, shipped_measurements
from isgen.experiments.folds import STANDARD_SEED, cost
from isgen.experiments.machine import this_machine
from isgen.experiments.naming import setups_named
from isgen.experiments.outcome import Failure, Success
from isgen.experiments.parallel import Poll, in_sandboxes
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
        chosen = sorted((each for each in shipped_measurements() if each.name in tables), key=cost)
        work = ((table.name, [each for each in setups if self._is_due(table, each)]) for table in chosen)
        self._queue = [(name, due) for name, due in work if due]
        self.due = sum(len(due) for _, due in self._queue)
        self._lock = threading.Lock()
        self._saved_at = time.monotonic()

    def run(self, processes: int, on_run: Callable[[str], None]) -> None:
        """Cheapest tables first. ``on_run`` is given the table's name after each run."""
        try:
            in_sandboxes(self._queue, partial(self._work, on_run), processes)
        finally:
            write_results(self.results, self._path)

    def _is_due(self, table: ShippedMeasurement, setup: Setup) -> bool:
        run = self.results.runs.get((table.name, setup.learner.name))
        if run is None or run.content_hash != table.content_hash:
            return True
        timed_out = isinstance(run.outcome, Failure) and run.outcome.status == "timeout"
        return timed_out and run.time_limit < self._time_limit

    def _work(
        self, on_run: Callable[[str], None], due: tuple[str, list[Setup]], sandbox: Sandbox, poll: Poll
    ) -> None:
        name, setups = due
        table = load_table(name)
        made = partial(
            CorpusRun, content_hash=content_hash(table), machine=this_machine(), time_limit=self._time_limit
        )
        for setup in setups:
            poll()
            outcome = sandbox.run(setup, table, seed=STANDARD_SEED, time_limit=self._time_limit, poll=poll)
            if isinstance(outcome, Success):
                outcome = replace(outcome, predictions=None)
            self._keep((name, setup.learner.name), made(outcome=outcome))
            on_run(name)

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
