"""Making the runs that the database lacks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from isgen.data import Dataset
from isgen.experiments.folds import STANDARD_SEED, Folding
from isgen.experiments.outcome import Outcome
from isgen.experiments.sandbox import TIME_LIMIT, Sandbox
from isgen.experiments.setups import Setup
from isgen.services.datasets.datasets import Datasets
from isgen.services.errors import NotFoundError
from isgen.services.jobs.outages import outlast_outage
from isgen.store import Database
from isgen.store.experiments import run_changes, run_queries
from isgen.store.experiments.records import AlgorithmResult


@dataclass(frozen=True)
class MissingRuns:
    """Runs on one dataset. Each is stored as it ends, so stopping loses only the one under way.

    A run that timed out is made again if the limit is now longer, and with ``retry`` any that failed.
    An outage of the database is waited out.
    """

    database: Database
    datasets: Datasets
    dataset_id: int
    seed: int = STANDARD_SEED
    time_limit: float = TIME_LIMIT
    retry: bool = False

    def make(self, setup: Setup, sandbox: Sandbox, poll: Callable[[], None]) -> AlgorithmResult:
        result = outlast_outage(lambda: self._stored(setup), poll)
        if (
            result is None
            or (self.retry and result.status != "ok")
            or result.could_finish_in(self.time_limit)
        ):
            table, folding = outlast_outage(lambda: self._table, poll)
            outcome = sandbox.run(
                setup, table, seed=self.seed, folding=folding, time_limit=self.time_limit, poll=poll
            )
            result = outlast_outage(lambda: self._store(setup, outcome), poll)
        if result is None:
            raise NotFoundError("The dataset was removed while it was being evaluated.")
        return result

    @cached_property
    def _table(self) -> tuple[Dataset, Folding]:
        return self.datasets.table(self.dataset_id), self.datasets.get(self.dataset_id).folding

    def _store(self, setup: Setup, outcome: Outcome) -> AlgorithmResult | None:
        with self.database.write() as connection:
            run_changes.add(
                connection, self.dataset_id, setup, outcome, seed=self.seed, time_limit=self.time_limit
            )
        return self._stored(setup)

    def _stored(self, setup: Setup) -> AlgorithmResult | None:
        with self.database.read() as connection:
            return run_queries.find(connection, self.dataset_id, setup, self.seed)
