"""Making the runs that isgen ships, into a file from which an interrupted run carries on."""

import json
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from isgen.data import content_hash
from isgen.data.corpus import ShippedMeasurement, load_table, shipped_measurements
from isgen.evaluation.folds import STANDARD_SEED, Folding, cost
from isgen.evaluation.machine import this_machine
from isgen.evaluation.naming import built_in
from isgen.evaluation.outcome import Failure, Success
from isgen.evaluation.sandbox.runner import Poll, Sandbox, in_sandboxes
from isgen.evaluation.setups import LearnerInfo
from isgen.evaluation.shipped import CorpusResults, CorpusRun, RunKey, planned, read_results, write_results
from isgen.learners import LEARNERS

SAVE_SECONDS = 10.0
SAVING_SHARE = 0.02
"""A large file is saved less often, so that saving takes at most this share of the time."""


class CorpusEvaluation:
    """The runs that the file lacks. A time-out is tried again only with a higher limit."""

    def __init__(
        self, path: Path, tables: Sequence[str], algorithms: Sequence[str], time_limit: float
    ) -> None:
        self._path = path
        self._time_limit = time_limit
        self._makers = {each.name: built_in(each.name) for each in LEARNERS if not each.trouble}
        self.results = self._still_valid(read_results(path) if path.exists() else CorpusResults())
        chosen = sorted((each for each in shipped_measurements() if each.name in tables), key=cost)
        self._queue = [
            (table, due)
            for table in chosen
            if (
                due := [
                    key
                    for key in dict.fromkeys(planned(table))
                    if key.learner in algorithms and key.learner in self._makers and self._is_due(table, key)
                ]
            )
        ]
        self.due = sum(len(due) for _, due in self._queue)
        self._lock = threading.Lock()
        self._save_at = time.monotonic() + SAVE_SECONDS

    def run(self, processes: int, on_run: Callable[[str], None]) -> None:
        """Make the runs, cheapest tables first, and give ``on_run`` the table's name after each."""
        try:
            in_sandboxes(self._queue, partial(self._work, on_run), processes)
        finally:
            write_results(self.results, self._path)

    def _still_valid(self, saved: CorpusResults) -> CorpusResults:
        """Drop the runs of any learner whose version or defaults have changed since."""
        not_here = {each.name for each in LEARNERS if each.trouble}
        learners = {name: runnable.learner for name, runnable in self._makers.items()}
        learners |= {name: info for name, info in saved.learners.items() if name in not_here}
        same = {
            name for name, old in saved.learners.items() if _identity(old) == _identity(learners.get(name))
        }
        return CorpusResults(learners, {key: run for key, run in saved.runs.items() if key.learner in same})

    def _is_due(self, table: ShippedMeasurement, key: RunKey) -> bool:
        run = self.results.runs.get(key)
        if run is None or run.content_hash != table.content_hash:
            return True
        if isinstance(run.outcome, Failure):
            return run.outcome.status == "timeout" and run.time_limit < self._time_limit
        # A run of an earlier release lacks the AUC within folds, which only the map's runs need.
        return key.is_default and key.folds == table.folds and not run.outcome.scores.spread

    def _work(
        self,
        on_run: Callable[[str], None],
        due: tuple[ShippedMeasurement, list[RunKey]],
        sandbox: Sandbox,
        poll: Poll,
    ) -> None:
        table = load_table(due[0].name)
        made = partial(
            CorpusRun, content_hash=content_hash(table), machine=this_machine(), time_limit=self._time_limit
        )
        for key in due[1]:
            poll()
            setup = self._makers[key.learner].make(json.loads(key.params), key.seed)
            folding, limit = Folding.described_as(key.folds), self._time_limit
            outcome = sandbox.run(
                setup, table, seed=STANDARD_SEED, folding=folding, time_limit=limit, poll=poll
            )
            if isinstance(outcome, Success):
                outcome = replace(outcome, predictions=(), fold_sizes=outcome.fold_sizes * folding.grouped)
            self._keep(key, made(outcome=outcome))
            on_run(key.dataset)

    def _keep(self, key: RunKey, run: CorpusRun) -> None:
        with self._lock:
            self.results.runs[key] = run
            if (started := time.monotonic()) > self._save_at:
                write_results(self.results, self._path)
                self._save_at = started + max(SAVE_SECONDS, (time.monotonic() - started) / SAVING_SHARE)


def _identity(learner: LearnerInfo | None) -> object:
    return learner and (learner.version, learner.defaults)
