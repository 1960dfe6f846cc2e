"""Where the generator gives sound tables, and how fast: ``python -m benchmarks.reach METADATA.csv``.

METADATA.csv is the published table, whose datasets give the hull. Times are processor time on one thread.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
import shapely
from scipy.stats import qmc
from threadpoolctl import threadpool_limits

import isgen
from benchmarks.runs import scores_on
from isgen._support.arrays import Floats
from isgen.data import Dataset
from isgen.generator import GeneratorSettings, reach, warm_up
from isgen.space import PAPER_SPACE

LOW, HIGH = (-2.40, -2.33), (2.20, 2.83)
SIZES = {
    "automatic": {},
    "iris": {"rows": 150, "continuous": 4, "classes": 3},
    "heart": {"rows": 43, "continuous": 4, "categorical": 7, "classes": 5},
}


JUDGES = ("RandF", "RBF_SVM", "L_SVM")
"""None is among the search's quick learners."""


def is_sound(table: Dataset) -> bool:
    """The rules as the manual states them, with no code of the search's."""
    repeated = table.to_frame().iloc[:, :-1].duplicated().mean()
    if table.n_rows < 100 or table.n_attributes < 4 or table.class_counts.min() < 10 or repeated > 0.05:
        return False
    errors = [scores.balanced_error for scores in scores_on(table, JUDGES)]
    return 1 - min(errors) / (1 - 1 / table.n_classes) >= 0.1 and max(errors) > 0


def search(target: Floats, sizes: dict[str, int]) -> dict[str, object]:
    started = time.process_time()
    generated = isgen.generate(target, **sizes)
    seconds = time.process_time() - started
    landings = np.array(generated.recipe.fresh_positions())
    return {
        "reached": generated.reached,
        "claimed": generated.quality.sound,
        "sound": is_sound(generated.dataset),
        "mse": generated.mse,
        "seconds": seconds,
        "drift": np.median(np.linalg.norm(landings - generated.z, axis=1)),
    }


def report(runs: pd.DataFrame) -> None:
    parts = {"all": runs, "inside the hull": runs[runs.inside], "in the shade": runs[runs.shaded]}
    for name, part in (parts | {"outside the shade": runs[~runs.shaded]}).items():
        print(
            f"{name}, {len(part)}: {(part.reached & part.sound).sum()} reached and sound, "
            f"{part.reached.sum()} reached, mean MSE {part.mse.mean():.4f}, "
            f"seconds: median {part.seconds.median():.3f}, longest {part.seconds.max():.1f}"
        )
    print(f"called sound: {runs.claimed.sum()}, of which the judges confirm {runs[runs.claimed].sound.sum()}")
    drift = runs[runs.reached].drift
    print(f"drift of fresh samples: median {drift.median():.2f}, 90% {drift.quantile(0.9):.2f}")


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
    runs["shaded"] = shapely.contains_xy(reach(GeneratorSettings(**sizes)).usual, targets)
    report(runs)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
