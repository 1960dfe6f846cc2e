"""Decision trees about experiments, grown with J48."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from isgen._support.arrays import Floats, Ints
from isgen.errors import InputError
from isgen.evaluation.folds import FOLDS, STANDARD_SEED, split
from isgen.learners.outline import Node
from isgen.space.sources import folds

LEAF_SHARE = 0.03
"""A leaf holds at least this share of the rows, which keeps the tree small enough to read."""


class MetaTree(NamedTuple):
    nodes: list[Node]
    classes: list[str]
    """In order, as in each node's counts."""
    accuracy: float
    """Cross-validated."""
    baseline: float
    """The share of the largest class."""


def grow_meta_tree(
    X: pd.DataFrame, y: Ints, names: Sequence[str], source_ids: Ints | None = None
) -> MetaTree:
    """Grow and cross-validate a tree. ``y`` indexes ``names``, and a source's rows are held out together."""
    from isgen.learners import J48

    if len(X) < FOLDS or X.columns.empty:
        raise InputError(
            f"A tree needs at least {FOLDS} rows that differ, and there are {len(X)}. Run a sweep for more."
        )
    X = X.astype({name: "category" for name, dtype in X.dtypes.items() if dtype.kind not in "fiu"})
    leaf = max(2, round(LEAF_SHARE * len(X)))
    fold = split(y, STANDARD_SEED).folds if source_ids is None else folds(source_ids, FOLDS)
    if len(fold) < len(y) or not np.ptp(fold):
        fold = folds(np.arange(len(y)), FOLDS)
    right = sum(
        np.count_nonzero(J48(min_leaf=leaf).fit(X[~test], y[~test]).predict(X[test]) == y[test])
        for test in (fold == number for number in np.unique(fold))
    )
    tree = J48(min_leaf=leaf).fit(X, y)
    nodes = [node._replace(prediction=names[int(node.prediction)]) for node in tree.nodes()]
    return MetaTree(
        nodes, [names[code] for code in tree.classes_], float(right / len(y)), np.bincount(y).max() / len(y)
    )


def intervals(scores: Floats, cuts: Sequence[float]) -> tuple[Ints, list[str]]:
    """Each score's class, and the classes' names. A score on a cut belongs below it."""
    shown = [f"{cut:.3g}" for cut in cuts]
    names = [f"≤ {shown[0]}", *(f"{low} to {high}" for low, high in pairwise(shown)), f"> {shown[-1]}"]
    return np.searchsorted(np.add(cuts, 1e-12), scores), names


def margins(gains: Floats, cuts: Sequence[float], first: str, second: str) -> tuple[Ints, list[str]]:
    """By how much the first is ahead: a draw below the first cut, and a large win from the second."""
    steps = np.searchsorted(cuts, np.abs(gains), side="right")
    ranks = ["wins", "wins by far"][: len(cuts)]
    names = [
        *(f"{second} {rank}" for rank in reversed(ranks)),
        "draw",
        *(f"{first} {rank}" for rank in ranks),
    ]
    return len(cuts) + np.where(gains > 0, steps, -steps), names
