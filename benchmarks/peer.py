"""pymfe's ten measures that come nearest to isgen's features, and a way to time both fairly."""

import time
import warnings
from collections.abc import Callable
from statistics import median

import numpy as np
from pymfe.mfe import MFE
from sklearn.datasets import make_classification

from isgen._support.arrays import Floats, Ints

NEAREST_MEASURES = ["attr_ent", "class_ent", "mut_inf", "best_node", "wg_dist", "f3", "f4", "l2", "n1", "n4"]


def pymfe_measure(X: Floats, y: Ints) -> object:
    with warnings.catch_warnings(action="ignore"):
        groups = ["info-theory", "landmarking", "concept", "complexity"]
        return MFE(groups=groups, features=NEAREST_MEASURES, random_state=0).fit(X, y).extract()


def random_table(rows: int, attributes: int, classes: int) -> tuple[Floats, Ints]:
    """A fresh table on every run, with classes that overlap."""
    informative = max(3, attributes // 2)
    seed = int(np.random.default_rng().integers(2**31))
    X, y = make_classification(
        rows, attributes, n_informative=informative, n_redundant=1, n_classes=classes, random_state=seed
    )
    return X, y


def seconds(work: Callable[[], object]) -> float:
    """Processor time, which other work on the machine hardly disturbs."""
    started = time.process_time()
    work()
    return time.process_time() - started


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    return median(seconds(work) for _ in range(repeats))
