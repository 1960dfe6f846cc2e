"""Datasets that are cut from one source: they share a weight, and a fold."""

import re
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from isgen._support.arrays import Floats, Ints

LARGEST_SOURCE = 0.15
"""A group with more of the rows than this is a whole collection, such as UCI, rather than one source."""


def numbered(labels: Iterable[Hashable]) -> Ints:
    number_of: dict[Hashable, int] = {}
    return np.array([number_of.setdefault(label, len(number_of)) for label in labels], dtype=np.int64)


def are_sources(groups: Ints) -> bool:
    sizes = np.bincount(groups, minlength=1)
    return bool(sizes.max() <= LARGEST_SOURCE * len(groups) or np.median(sizes) == 1)


def guessed_from(names: Sequence[str]) -> Ints:
    """Guess sources from names that begin with the same word, as ``heart_va`` and ``heart_h`` do."""
    groups = numbered(re.split(r"[\W\d_]", name.casefold())[0] or name for name in names)
    plausible = np.bincount(groups, minlength=1).max() <= LARGEST_SOURCE * len(names)
    return groups if plausible else np.arange(len(names))


def shared_weights(source_ids: Ints) -> Floats:
    return 1 / np.bincount(source_ids)[source_ids]


def folds(source_ids: Ints, count: int) -> Ints:
    """Each row's fold. The sources are dealt out in a fixed random order."""
    distinct, source = np.unique(source_ids, return_inverse=True)
    return np.random.default_rng(0).permutation(len(distinct))[source] % count
