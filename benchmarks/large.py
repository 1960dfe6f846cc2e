"""Measuring and generating large tables: ``python -m benchmarks.large``."""

import resource
import sys
import time

import numpy as np
import shapely

import isgen
from isgen.generator import GeneratorSettings, reach, warm_up

ROWS = (12_500, 25_000, 50_000)
SEARCH_SIZE = {"rows": 5000, "continuous": 50}
SEARCHES = 3


def measuring(rng: np.random.Generator) -> None:
    for rows in ROWS:
        y = rng.integers(3, size=rows)
        X = rng.normal(size=(rows, 20)) + 0.5 * rng.normal(size=(3, 20))[y]
        wall, processor = time.perf_counter(), time.process_time()
        isgen.measure(X, y)
        wall, processor = time.perf_counter() - wall, time.process_time() - processor
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
        print(f"{rows:,}×20: {wall:.2f} s, {processor / wall:.1f} cores, peak of the process {peak:.0f} MB")


def generating(rng: np.random.Generator) -> None:
    from benchmarks.peer import pymfe_measure, seconds

    region = reach(GeneratorSettings(**SEARCH_SIZE)).usual.buffer(-0.2)
    spots = rng.uniform(-3, 3, (1000, 2))
    for target in spots[shapely.contains_xy(region, spots)][:SEARCHES]:
        started = time.process_time()
        generated = isgen.generate(target, **SEARCH_SIZE)
        print(
            f"5,000×50 at {target.round(2)}: MSE {generated.mse:.5f}, {generated.evaluations} evaluations, "
            f"{time.process_time() - started:.1f} processor seconds"
        )
    y = rng.integers(2, size=SEARCH_SIZE["rows"])
    X = rng.normal(size=(len(y), SEARCH_SIZE["continuous"])) + 0.3 * y[:, None]
    print(f"one pymfe measurement of 5,000×50: {seconds(lambda: pymfe_measure(X, y)):.1f} processor seconds")


if __name__ == "__main__":
    warm_up()
    measuring(np.random.default_rng())
    generating(np.random.default_rng())
