"""Commands in the shell: ``python -m benchmarks.waits [PART ...]``.

The parts are first, warm, evaluate and duel. Each time is a whole command's, from its start to its exit.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from unittest.mock import patch

import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.timing import isgen, print_median, python
from isgen.learners import ALGORITHMS


def table(folder: Path, rows: int, seed: int) -> Path:
    X, y = make_classification(rows, 6, n_informative=4, random_state=seed)
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(path := folder / f"{rows}-{seed}.csv", index=False)
    return path


def generate(folder: Path, seed: int) -> float:
    return isgen(
        "generate", "--target", 0.5, 0.5, "--max-evals", 40, "--seed", seed, "--out", folder / "new.csv"
    )


def measure(folder: Path, seed: int) -> float:
    return isgen("measure", table(folder, 30, seed))


def first(folder: Path) -> None:
    def after_installing(command: Callable[[Path, int], float], seed: int) -> float:
        with patch.dict(os.environ, NUMBA_CACHE_DIR=mkdtemp(dir=folder), ISGEN_HOME=mkdtemp(dir=folder)):
            return command(folder, seed)

    print_median("The first generate", lambda seed: after_installing(generate, seed), 3)
    print_median("The first measure", lambda seed: after_installing(measure, seed), 3)


def warm(folder: Path) -> None:
    print_median("import numba, pandas", lambda _: python("-c", "import numba, pandas"), 7)
    print_median("measure, 30 rows", lambda seed: measure(folder, seed), 7, warm_up=1)
    print_median("generate, at most 40 evaluations", lambda seed: generate(folder, seed), 7, warm_up=1)


def evaluate(folder: Path) -> None:
    ten = [f"--algorithm={name}" for name in ALGORITHMS]
    title = "evaluate, the paper's ten on 300 new rows"
    print_median(title, lambda seed: isgen("evaluate", table(folder, 300, seed), *ten), 5, warm_up=1)


def duel(folder: Path) -> None:
    def seconds(seed: int) -> float:
        budget = [] if seed else ["--max-evals", 1]  # The first only compiles.
        pair = ["--favour", "KNN", "--over", "RandF"]
        return isgen("generate", *pair, *budget, "--seed", seed, "--out", folder / "new.csv")

    print_median("generate, KNN over RandF", seconds, 1, warm_up=1)


def main(*parts: str) -> None:
    every = {part.__name__: part for part in (first, warm, evaluate, duel)}
    with TemporaryDirectory() as folder, patch.dict(os.environ, ISGEN_HOME=f"{folder}/home"):
        for name in parts or every:
            every[name](Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
