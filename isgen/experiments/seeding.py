"""Seeding every part of somebody's estimator, so that its runs can be repeated."""

import random
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

SEED = "random_state"
OTHER_SEEDS = frozenset({"seed", "random_seed"})
"""LightGBM's, XGBoost's and CatBoost's own names for it. CatBoost refuses to be given two."""

Seedable = TypeVar("Seedable")


def seeded(thing: Seedable, seed: int) -> Seedable:
    """Set each seed that is None, in place: in nested estimators, a search's candidates and its splitter."""
    part: Any = thing
    if isinstance(part, type):
        return thing
    if hasattr(part, "get_params") and hasattr(part, "set_params"):
        params = part.get_params(deep=False)
        if params.get(SEED, seed) is None and all(params.get(name) is None for name in OTHER_SEEDS):
            part.set_params(**{SEED: seed})
        seeded(params, seed)
    elif isinstance(part, Mapping | list | tuple):
        for inner in part.values() if isinstance(part, Mapping) else part:
            seeded(inner, seed)
    elif getattr(part, SEED, seed) is None and getattr(part, "shuffle", True):
        setattr(part, SEED, seed)
    return thing


def seed_globals(seed: int) -> None:
    """For code that has no seed of its own to set."""
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
