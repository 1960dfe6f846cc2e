"""Putting a user's classifier on the map, and running it on the datasets there."""

from collections.abc import Sequence

import pandas as pd

from isgen.console import progress_bar
from isgen.experiments.foreign import Code
from isgen.experiments.metrics import METRICS
from isgen.experiments.parallel import check_processes
from isgen.experiments.sandbox import check_time_limit
from isgen.experiments.setups import Setup
from isgen.services.services import Services
from isgen.store.experiments.records import AlgorithmResult
from isgen.store.records import DatasetRecord


def add_and_run(
    services: Services,
    setup: Setup,
    code: Code | None,
    datasets: Sequence[str] | None,
    *,
    processes: int | None,
    time_limit: float,
    retry: bool,
) -> pd.DataFrame:
    """A row for each dataset. Runs that are stored already are only read, which is how it resumes."""
    check_time_limit(time_limit)
    check_processes(processes)
    records = services.datasets.with_rows(datasets)
    services.algorithms.add(setup, code)
    rows: dict[str, dict[str, object]] = {}
    with progress_bar(len(records), setup.learner.name) as advance:

        def keep(record: DatasetRecord, result: AlgorithmResult) -> None:
            errors: dict[str, object] = {metric: result.error(metric) for metric in METRICS}
            rows[record.name] = errors | {
                "seconds": result.seconds,
                "status": result.status,
                "reason": result.reason,
            }
            advance(record.name)

        services.evaluator.evaluate_all(
            [setup], records, processes=processes, time_limit=time_limit, retry=retry, on_run=keep
        )
    numbers = dict.fromkeys((*METRICS, "seconds"), float)
    return pd.DataFrame.from_dict(rows, orient="index").astype(numbers).sort_index().rename_axis("dataset")
