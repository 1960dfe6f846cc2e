"""The ten features of a complete table."""

import numpy as np

from isgen.arrays import Bools, Floats, Ints, Singles
from isgen.data import Dataset
from isgen.features.boundary import boundary_share, spanning_tree
from isgen.features.density import spread, weighted_distances
from isgen.features.distances import BLOCK, unit_scaled
from isgen.features.information import information_features
from isgen.features.linear import centred, linear_error
from isgen.features.nonlinearity import MAX_POINTS, stray_share
from isgen.features.overlap import efficiencies
from isgen.features.scheduling import OnProgress, Schedule, WorkItem
from isgen.jit import kernel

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
    columns: Floats, label_counts: Ints, y: Ints, on_progress: OnProgress | None = None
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

    Examples
    --------
    >>> import numpy as np
    >>> from isgen.features import measure_columns
    >>> columns = np.random.default_rng(0).normal(size=(3, 40))
    >>> measure_columns(columns, np.zeros(3, dtype=np.int64), np.arange(40) % 2).shape
    (10,)
    """
    n_rows, class_counts, order = len(y), np.bincount(y), columns.argsort(axis=1)
    table = unit_scaled(columns)
    n_labels = len(class_counts) if len(class_counts) > 2 else 1
    tree_work = density_work = n_rows * table.size
    class_work = 2 * min(n_rows, MAX_POINTS) * table.size
    work = tree_work + density_work + n_labels * class_work
    if work < THREADED_FROM:
        return _gathered(
            columns, order, label_counts, y, class_counts, *_in_turn(columns, order, table, y, n_labels)
        )

    schedule, rows = Schedule(work, on_progress), centred(table)
    (parents, nearest, largest), *by_class = schedule.run(
        WorkItem(tree_work, spanning_tree, (table,)),
        *(
            WorkItem(class_work, _against_the_rest, (columns, order, table, rows, y, k))
            for k in range(n_labels)
        ),
    )
    # The density needs the largest distance, which the tree has found on its way.
    blocks = [(start, min(start + _ROWS_PER_TASK, n_rows)) for start in range(0, n_rows, _ROWS_PER_TASK)]
    means = schedule.run(
        *(
            WorkItem(density_work / len(blocks), weighted_distances, (table, nearest, largest, *b))
            for b in blocks
        )
    )
    return _gathered(
        columns, order, label_counts, y, class_counts, parents, np.array(by_class), np.concatenate(means)
    )


@kernel
def _in_turn(
    columns: Floats, order: Ints, table: Singles, y: Ints, n_labels: int
) -> tuple[Ints, Floats, Floats]:
    """A small table's tasks in one call, since Python's part in them would be a fifth of the time."""
    rows, by_class = centred(table), np.empty((n_labels, 4))
    for label in range(n_labels):
        for index, value in enumerate(_against_the_rest(columns, order, table, rows, y, label)):
            by_class[label, index] = value
    parents, nearest, largest = spanning_tree(table)
    return parents, by_class, weighted_distances(table, nearest, largest, 0, len(y))


@kernel
def _gathered(
    columns: Floats,
    order: Ints,
    label_counts: Ints,
    y: Ints,
    class_counts: Ints,
    parents: Ints,
    by_class: Floats,
    means: Floats,
) -> Floats:
    f3 = f4 = l2 = n4 = 0.0
    count = len(by_class)
    for row in by_class:
        f3, f4, l2, n4 = f3 + row[0], f4 + row[1], l2 + row[2], n4 + row[3]
    h_x, h_c, mi, dn_er = information_features(columns, order, label_counts, y, class_counts)
    n1 = boundary_share(parents, y, count)
    return np.array([h_x, h_c, mi, dn_er, spread(means), f3 / count, f4 / count, l2 / count, n1, n4 / count])


@kernel
def _against_the_rest(
    columns: Floats, order: Ints, table: Singles, rows: Floats, y: Ints, label: int
) -> tuple[float, float, float, float]:
    """f3, f4, l2 and n4 for one class."""
    inside: Bools = y == label
    own_strays = stray_share(table, len(columns), inside, 2 * label)
    other_strays = stray_share(table, len(columns), ~inside, 2 * label + 1)
    f3, f4 = efficiencies(columns, order, inside)
    return f3, f4, linear_error(rows, inside), (own_strays + other_strays) / 2
