"""Commands in the shell, beside the first release: ``python -m benchmarks.waits [PART ...]``.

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

from benchmarks.release import HEADER, compare, isgen, python
from isgen.learners import ALGORITHMS


def table(folder: Path, rows: int, seed: int) -> Path:
    X, y = make_classification(rows, 6, n_informative=4, random_state=seed)
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(path := folder / f"{rows}-{seed}.csv", index=False)
    return path


def generate(folder: Path, seed: int) -> float:
    return isgen(
        "generate", "--target", 0.5, 0.5, "--max-evals", 40, "--seed", seed, "--out", folder / "new.csv"
    )[0]


def measure(folder: Path, seed: int) -> float:
    return isgen("measure", table(folder, 30, seed))[0]


def first(folder: Path) -> None:
    def after_installing(command: Callable[[Path, int], float], seed: int) -> float:
        with patch.dict(os.environ, NUMBA_CACHE_DIR=mkdtemp(dir=folder), ISGEN_HOME=mkdtemp(dir=folder)):
            return command(folder, seed)

    compare("The first generate", folder, lambda seed: after_installing(generate, seed), 3)
    compare("The first measure", folder, lambda seed: after_installing(measure, seed), 3)


def warm(folder: Path) -> None:
    compare("import numba, pandas", folder, lambda _: python("-c", "import numba, pandas")[0], 7)
    compare("measure, 30 rows", folder, lambda seed: measure(folder, seed), 7, warm_up=1)
    compare("generate, at most 40 evaluations", folder, lambda seed: generate(folder, seed), 7, warm_up=1)


def evaluate(folder: Path) -> None:
    ten = [f"--algorithm={name}" for name in ALGORITHMS]
    title = "evaluate, the paper's ten on 300 new rows"
    compare(title, folder, lambda seed: isgen("evaluate", table(folder, 300, seed), *ten)[0], 5, warm_up=1)


def duel(folder: Path) -> None:
    def seconds(seed: int) -> float:
        budget = [] if seed else ["--max-evals", 1]  # The first only compiles.
        pair = ["--favour", "KNN", "--over", "RandF"]
        return isgen("generate", *pair, *budget, "--seed", seed, "--out", folder / "new.csv")[0]

    compare("generate, KNN over RandF", folder, seconds, 1, warm_up=1)


def main(*parts: str) -> None:
    every = {part.__name__: part for part in (first, warm, evaluate, duel)}
    print(HEADER)
    with TemporaryDirectory() as folder:
        for name in parts or every:
            every[name](Path(folder))


if __name__ == "__main__":
    main(*sys.argv[1:])
