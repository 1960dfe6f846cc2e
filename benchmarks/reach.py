"""How much of the map the generator reaches, and how fast: ``python -m benchmarks.reach METADATA.csv``.

METADATA.csv is the published table, whose datasets give the hull. Times are processor time on one thread.
"""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from scipy.stats import qmc
from sklearn.datasets import load_iris
from threadpoolctl import threadpool_limits

import isgen
from benchmarks.peer import median_seconds, pymfe_measure
from isgen.arrays import Floats
from isgen.generator import Request, reach, warm_up
from isgen.space import PAPER_SPACE

LOW, HIGH = (-2.40, -2.33), (2.20, 2.83)
SIZES = {
    "automatic": {},
    "iris": {"rows": 150, "continuous": 4, "classes": 3},
    "heart": {"rows": 43, "continuous": 4, "categorical": 7, "classes": 5},
}


def search(target: Floats, sizes: dict[str, int]) -> dict[str, object]:
    started = time.process_time()
    generated = isgen.generate(target, **sizes)
    seconds = time.process_time() - started
    landings = np.array(generated.recipe.fresh_positions())
    return {
        "reached": generated.reached,
        "mse": generated.mse,
        "seconds": seconds,
        "rows": generated.dataset.n_rows,
        "usual": generated.reached and not generated.notes,
        "drift": np.median(np.linalg.norm(landings - generated.z, axis=1)),
    }


def report(runs: pd.DataFrame) -> None:
    inside, missed, reached = runs[runs.inside], runs[~runs.reached], runs[runs.reached]
    print(f"all {len(runs)}: {len(reached)} reached, mean MSE {runs.mse.mean():.4f}")
    large = (inside.reached & (inside.rows >= 100)).sum()
    print(
        f"inside the hull {len(inside)}: {inside.reached.sum()} reached, {large} with 100 rows or more, "
        f"{inside.usual.sum()} with no size below the usual"
    )
    print(f"seconds: median {runs.seconds.median():.3f}, longest miss {missed.seconds.max():.1f}")
    print(
        f"drift of fresh samples: median {reached.drift.median():.2f}, 90% {reached.drift.quantile(0.9):.2f}"
    )
    shaded, unshaded = runs[runs.shaded], runs[~runs.shaded]
    print(
        f"reached: {shaded.reached.sum()} of {len(shaded)} in the shade, "
        f"{unshaded.reached.sum()} of {len(unshaded)} outside it"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("published", type=Path)
    parser.add_argument("--targets", type=int, default=100)
    parser.add_argument("--size", choices=SIZES, default="automatic")
    arguments = parser.parse_args()
    published = PAPER_SPACE.project(pd.read_csv(arguments.published).iloc[:, 1:11].to_numpy())
    targets = qmc.scale(qmc.LatinHypercube(2).random(arguments.targets), LOW, HIGH)
    sizes = SIZES[arguments.size]

    warm_up()
    runs = pd.DataFrame([search(target, sizes) for target in targets])
    runs["inside"] = shapely.contains_xy(shapely.multipoints(published).convex_hull, targets)
    runs["shaded"] = shapely.contains_xy(reach(Request(target=(0, 0), **sizes)).any, targets)
    report(runs)
    iris = median_seconds(partial(pymfe_measure, *load_iris(return_X_y=True)), 9)
    print(f"three pymfe measurements of Iris: {3 * iris:.3f} s")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
