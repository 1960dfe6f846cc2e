"""Gaps between algorithms, on one thread: ``python -m benchmarks.duel RESULTS.jsonl [PART ...]``.

The parts are pairs, table and targets. Every search has a fresh seed. Finished searches are kept in the
file, so that a stopped run goes on where it was.
"""

import json
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from isgen.data import Dataset
from isgen.evaluation.folds import standard_splits
from isgen.evaluation.naming import setups_named
from isgen.evaluation.outcome import Success
from isgen.evaluation.validation import Trial, cross_validate
from isgen.generator import Request, search_for
from isgen.generator.request import REACHED_MSE
from isgen.learners import ALGORITHMS

PAIRS = (("KNN", "LDA"), ("LDA", "CART"), ("QDA", "NB"), ("CART", "L_SVM"))
SEEDS, TARGETS = 5, 3
TABLE_EVALUATIONS, FOREST_EVALUATIONS = 150, 60


class Run(NamedTuple):
    gap: float
    is_real: bool
    delivered_gap: float | None
    mse: float | None
    seconds: float
    seed: int


class Log:
    def __init__(self, path: Path) -> None:
        self._path = path
        lines = path.read_text().splitlines() if path.exists() else []
        self._runs = {key: Run(*run) for key, run in map(json.loads, lines)}

    def run(self, part: str, favour: str, over: str, **settings: Any) -> Run:
        key = f"{part}: {favour} over {over}"
        if key not in self._runs:
            self._runs[key] = _search(Request.of(favour=favour, over=over, **settings))
            with self._path.open("a") as file:
                print(json.dumps([key, self._runs[key]]), file=file)
        return self._runs[key]


def _search(request: Request) -> Run:
    started = time.process_time()
    found = search_for(request).run()
    seconds = time.process_time() - started
    assert found.duel is not None
    assert found.request.settings.seed is not None
    delivered = None
    if request.settings.max_evals is None:
        delivered = _evaluated(found.dataset, found.duel.over) - _evaluated(found.dataset, found.duel.favour)
    return Run(found.duel.gap, found.duel.is_real, delivered, found.mse, seconds, found.request.settings.seed)


def _evaluated(dataset: Dataset, algorithm: str) -> float:
    """The error that ``isgen evaluate`` gives."""
    [setup] = setups_named([algorithm])
    outcome = cross_validate(Trial(setup.build, dataset, standard_splits(dataset), float("inf")))
    assert isinstance(outcome, Success)
    return outcome.scores.error


def pairs(log: Log) -> Iterator[list[str]]:
    yield ["Pair", "Gap on fresh samples", "Gap on the delivered table", "Seconds"]
    for pair in PAIRS:
        runs = [log.run(f"seed {index}", *pair) for index in range(SEEDS)]
        gaps = _spread(run.gap for run in runs), _spread(run.delivered_gap or 0 for run in runs)
        yield [" over ".join(pair), *gaps, f"{median(run.seconds for run in runs):.1f}"]


def table(log: Log) -> Iterator[list[str]]:
    yield ["Favoured ↓ over →", *ALGORITHMS]
    for favour in ALGORITHMS:
        yield [favour, *("" if over == favour else _cell(log, favour, over) for over in ALGORITHMS)]


def _cell(log: Log, favour: str, over: str) -> str:
    budget = FOREST_EVALUATIONS if "RandF" in (favour, over) else TABLE_EVALUATIONS
    run = log.run("table", favour, over, max_evals=budget)
    return f"{run.gap:.2f}" if run.is_real else f"({run.gap:.2f})"


def targets(log: Log) -> Iterator[list[str]]:
    """Each search aims at a random point in the middle of the map."""
    yield ["Pair", "On the target", "With a real gap", "Gap on fresh samples", "Seconds"]
    rng = np.random.default_rng()
    for pair in PAIRS:
        runs = [log.run(f"target {index}", *pair, target=rng.uniform(-1, 1, 2)) for index in range(TARGETS)]
        counts = sum((run.mse or 0) < REACHED_MSE for run in runs), sum(run.is_real for run in runs)
        yield [
            " over ".join(pair),
            *(f"{count} of {TARGETS}" for count in counts),
            _spread(run.gap for run in runs),
            f"{median(run.seconds for run in runs):.1f}",
        ]


def _spread(gaps: Iterable[float]) -> str:
    ordered = sorted(gaps)
    return f"{fmean(ordered):.2f} ({ordered[0]:.2f} to {ordered[-1]:.2f})"


def main(results: str, *parts: str) -> None:
    log = Log(Path(results))
    every = {part.__name__: part for part in (pairs, table, targets)}
    with threadpool_limits(1):
        search_for(
            Request.of(favour="J48", over="LDA", max_evals=1)
        ).run()  # Imports and compiling are not timed.
        for name in parts or every:
            header, *rows = every[name](log)
            for cells in (header, ["---"] * len(header), *rows):
                print(f"| {' | '.join(cells)} |")
            print(flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
