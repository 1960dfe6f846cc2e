"""Footprints, the selector and fitting, on one thread: ``python -m benchmarks.footprints [METADATA.csv]``."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

from isgen.services import open_services
from isgen.settings import Settings
from isgen.space import PAPER_SPACE
from isgen.space.fitting import fit_space
from isgen.space.footprints import GoodRule
from isgen.space.metadata import Metadata, read_metadata
from isgen.space.selector import SelectorScore
from isgen.space.study import KINDS, Study

THRESHOLDS = (0.02, 0.05, 0.1, 0.2, 0.3)
CROWD = 5000
TASKS: dict[str, Callable[[Study, GoodRule], object]] = {
    "good and best": lambda study, rule: [study.footprints(rule, kind) for kind in KINDS],
    "validated purity": lambda study, rule: [study.validated_purity(rule, kind) for kind in KINDS],
    "selector": lambda study, _: _scores(study),
    "fit": lambda study, _: fit_space(study, "fitted"),
}


def main() -> None:
    for title, table in _tables():
        print(f"{title}: {len(table.names)} datasets, {len(table.algorithms)} algorithms")
        for task, run in TASKS.items():
            times = [_seconds(run, table, GoodRule(threshold=threshold)) for threshold in THRESHOLDS]
            print(f"  {task:<18} median {median(times):.3f} s, slowest {max(times):.3f} s")
        if title != "synthetic":
            for inputs, score in _scores(Study.of(table, PAPER_SPACE)).items():
                print(
                    f"  by {inputs}: {score.error:.4f} ± {score.margin:.4f}, {score.best_single} "
                    f"{score.best_single_error:.4f}, oracle {score.oracle_error:.4f}. {score.verdict}"
                )


def _tables() -> Iterator[tuple[str, Metadata]]:
    with TemporaryDirectory() as home, open_services(Settings(Path(home))) as services:
        tables = {"corpus": services.spaces.own_table()}
    tables |= {path: read_metadata(Path(path).read_bytes()) for path in sys.argv[1:]}
    filled = [(title, table) for title, table in tables.items() if table.names]
    yield from filled
    for _, table in filled[:1]:
        yield "synthetic", _crowd(table)


def _crowd(table: Metadata) -> Metadata:
    """Noisy copies, which stand in for thousands of generated datasets."""
    random = np.random.default_rng(0)
    rows = random.integers(len(table.names), size=CROWD)
    features, errors = (
        values[rows] * random.uniform(0.7, 1, values[rows].shape) for values in (table.features, table.errors)
    )
    names = tuple(map(str, range(CROWD)))
    return replace(
        table,
        names=names,
        sources=names,
        profiles=None,
        features=features,
        errors=errors,
        failed=np.isnan(errors),
        baselines=None,
    )


def _scores(study: Study) -> dict[str, SelectorScore]:
    selector = study.selector
    return {"features": selector.feature_score, "position": selector.point_score} if selector else {}


def _seconds(run: Callable[[Study, GoodRule], object], table: Metadata, rule: GoodRule) -> float:
    """Processor time, with nothing remembered from an earlier call."""
    start = time.process_time()
    run(Study.of(table, PAPER_SPACE), rule)
    return time.process_time() - start


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
