"""Which runs isgen ships: Vanschoren and Blockeel's design, on the corpus."""

import json
import random
from collections.abc import Iterator
from functools import cache
from itertools import product

import numpy as np

from isgen.data.corpus import ShippedMeasurement, catalogue, shipped_measurements
from isgen.experiments.designs import Design, variations
from isgen.experiments.folds import cost
from isgen.experiments.naming import learner_info
from isgen.experiments.setups import Params
from isgen.experiments.shipped import SHOWCASE, RunKey
from isgen.features.registry import PAPER_FEATURES
from isgen.learners import LEARNERS, learner_named
from isgen.space import PAPER_SPACE

SWEPT_TABLES = 87
"""Besides the showcase."""
VARIED = ("J48", "OneR", "L_SVM", "poly_SVM", "RBF_SVM", "MLP", "RandF", "LightGBM")
"""One parameter at a time."""
SLOW = ("GP", "GradBoost", "EBM")
"""These run on the swept tables alone."""
J48_SETTINGS = 2_720
SHOWCASE_SEEDS = 3
SHOWCASE_SETTINGS = {"J48": 500, "poly_SVM": 100, "RBF_SVM": 30, "MLP": 15}
"""How many random combinations of suggested values the showcase has too."""


def planned(measured: ShippedMeasurement) -> Iterator[RunKey]:
    """The sweeps, each with its own run at the defaults, are on one plain split, which saves hours."""
    table = measured.name
    is_small = table in (SHOWCASE, *swept_tables())
    usual = (each.name for each in LEARNERS if is_small or each.name not in SLOW)
    yield from (RunKey(table, name, folds=measured.folds) for name in usual)
    if table == SHOWCASE:
        for learner in LEARNERS:
            yield from _sweep(table, learner.name, "defaults", SHOWCASE_SEEDS)
        for name in VARIED:
            yield from _sweep(table, name, "one-at-a-time", SHOWCASE_SEEDS)
            yield from _sweep(table, name, "random", SHOWCASE_SEEDS)
    elif is_small:
        for name in VARIED:
            yield from _sweep(table, name, "one-at-a-time", seeds=1)
        yield from (RunKey(table, "J48", params) for params in _j48_settings())


@cache
def swept_tables() -> tuple[str, ...]:
    """Small tables without a known flaw, each of another source, and each as far as can be from the rest."""
    entries = {entry.name: entry for entry in catalogue()}
    small = [
        each
        for each in sorted(shipped_measurements(), key=cost)
        if 50 <= each.rows <= 1000 and each.attributes <= 40 and each.classes <= 12
        if not entries[each.name].flaw and entries[each.name].source != entries[SHOWCASE].source
    ]
    z = PAPER_SPACE.project(np.array([[each.features[key] for key in PAPER_FEATURES.keys] for each in small]))
    sources = np.array([entries[each.name].source for each in small])
    distances, chosen = np.full(len(small), np.inf), []
    for _ in range(SWEPT_TABLES):
        chosen.append(farthest := int(distances.argmax()))
        distances = np.minimum(distances, np.linalg.norm(z - z[farthest], axis=1))
        distances[sources == sources[farthest]] = -np.inf
    return tuple(small[row].name for row in chosen)


def _sweep(table: str, name: str, design: Design, seeds: int) -> Iterator[RunKey]:
    info, count = learner_info(learner_named(name)), SHOWCASE_SETTINGS.get(name, 0)
    for params, seed in variations(info, design, count=count, repeats=seeds, seed=0):
        yield RunKey(table, name, json.dumps(params, sort_keys=True), seed)


@cache
def _j48_settings() -> list[str]:
    """Random settings from a finer grid than the suggested values. None differs by an unused parameter."""
    confidences = (0.001, 0.005, 0.01, 0.02, 0.03, 0.05, 0.075, *(step / 20 for step in range(2, 11)))
    prunings: list[Params] = [
        *(
            {"confidence": each, "subtree_raising": raising}
            for each in confidences
            for raising in (True, False)
        ),
        *({"reduced_error_pruning": True, "folds": folds} for folds in range(2, 11)),
        {"unpruned": True},
    ]
    leaves, defaults = (*range(1, 33), 40, 50, 64, 100), learner_named("J48").defaults
    grid = [
        {**pruning, "min_leaf": leaf, "binary_splits": binary}
        for pruning, leaf, binary in product(prunings, leaves, (False, True))
    ]
    random.Random(0).shuffle(grid)
    changes = ({name: value for name, value in each.items() if value != defaults[name]} for each in grid)
    return [json.dumps(each, sort_keys=True) for each in changes][:J48_SETTINGS]
