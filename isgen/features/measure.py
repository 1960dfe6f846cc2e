"""The ten features of a complete table."""

from functools import reduce
from itertools import pairwise
from math import sqrt
from operator import add

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints, Singles
from isgen.data import Dataset
from isgen.features.boundary import boundary_share, spanning_tree
from isgen.features.density import spread, weighted_distances
from isgen.features.distances import BLOCK, unit_scaled
from isgen.features.information import information_features
from isgen.features.linear import centred, linear_error
from isgen.features.nonlinearity import MAX_POINTS, stray_share
from isgen.features.overlap import efficiencies
from isgen.features.scheduling import OnProgress, Schedule, WorkItem

THREADED_FROM = 5e8
"""In the units of ``WorkItem.work``: some tens of milliseconds, below which threads do not pay."""
_ROWS_PER_TASK = 4 * BLOCK


def measure_features(dataset: Dataset, on_progress: OnProgress | None = None) -> Floats:
    """Compute the ten features of a dataset, in the order of ``FEATURE_KEYS``.

    Parameters
    ----------
    dataset : Dataset
        A table without missing values, as ``isgen.data.complete`` gives.
    on_progress : callable, optional
        Called with the share of the work that is done. Only a large table reports.

    Examples
    --------
    >>> from isgen.data.corpus import load_table
    >>> from isgen.features import FEATURE_KEYS, measure_features
    >>> features = dict(zip(FEATURE_KEYS, measure_features(load_table("iris"))))
    >>> print(f"{features['n1']:.1f}")
    0.1
    """
    columns = np.ascontiguousarray(dataset.values.T)
    return measure_columns(columns, dataset.label_counts, dataset.y, on_progress)


def measure_columns(
    columns: Floats,
    label_counts: Ints,
    y: Ints,
    on_progress: OnProgress | None = None,
    pair_rows: int | None = None,
) -> Floats:
    """Compute the ten features from bare arrays, which are not checked.

    Parameters
    ----------
    columns : ndarray of shape (attributes, rows)
        The values, as C-contiguous floats with none missing.
    label_counts : ndarray of shape (attributes,)
        How many labels each attribute has, with 0 for a numeric one.
    y : ndarray of shape (rows,)
        Each row's class, numbered from 0 in order of first appearance.
    on_progress : callable, optional
        Called with the share of the work that is done. Only a large table reports.
    pair_rows : int, optional
        Only estimate SD(ν) and N1, whose cost grows with rows², from so many of the first rows.

    Examples
    --------
    >>> import numpy as np
    >>> from isgen.features import measure_columns
    >>> columns = np.random.default_rng(0).normal(size=(3, 40))
    >>> measure_columns(columns, np.zeros(3, dtype=np.int64), np.arange(40) % 2).shape
    (10,)
    """
    class_counts, order, table = np.bincount(y), columns.argsort(axis=1), unit_scaled(columns)
    n_labels, rows = len(class_counts) if len(class_counts) > 2 else 1, centred(table)
    sides = [(columns, order, table, rows, y, label) for label in range(n_labels)]
    paired = table[:pair_rows]
    pair_work, side_work = len(paired) * paired.size, 2 * min(len(y), MAX_POINTS) * table.size
    if (work := 2 * pair_work + n_labels * side_work) < THREADED_FROM:
        parents, nearest, largest = spanning_tree(paired)
        means = weighted_distances(paired, nearest, largest, 0, len(paired))
        by_class = [_against_the_rest(*side) for side in sides]
    else:
        schedule = Schedule(work, on_progress)
        (parents, nearest, largest), *by_class = schedule.run(
            WorkItem(pair_work, spanning_tree, (paired,)),
            *(WorkItem(side_work, _against_the_rest, side) for side in sides),
        )
        # The density needs the largest distance, which the tree has found on its way.
        blocks = list(pairwise([*range(0, len(paired), _ROWS_PER_TASK), len(paired)]))
        tasks = (
            WorkItem(pair_work / len(blocks), weighted_distances, (paired, nearest, largest, *b))
            for b in blocks
        )
        means = np.concatenate(schedule.run(*tasks))
    # Not sum(), whose rounding differs between versions of Python.
    f3, f4, l2, n4 = (reduce(add, values) / n_labels for values in zip(*by_class, strict=True))
    counted = information_features(columns, order, label_counts, y, class_counts)
    sd_v, n1 = spread(means) * sqrt(len(y) / len(paired)), boundary_share(parents, y[:pair_rows], n_labels)
    return np.array([*counted, sd_v, f3, f4, l2, n1, n4])


def _against_the_rest(
    columns: Floats, order: Ints, table: Singles, rows: Floats, y: Ints, label: int
) -> tuple[float, float, float, float]:
    """f3, f4, l2 and n4 for one class."""
    inside: Bools = y == label
    n4 = stray_share(table, len(columns), inside, label)
    return *efficiencies(columns, order, inside), linear_error(rows, inside), n4
