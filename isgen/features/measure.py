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
from isgen.features.scheduling import OnProgress, Schedule, Task
from isgen.jit import kernel

_ROWS_PER_TASK = 4 * BLOCK


def measure_features(dataset: Dataset, on_progress: OnProgress | None = None) -> Floats:
    """In the order of ``FEATURE_KEYS``. Only a large table reports progress."""
    columns = np.ascontiguousarray(dataset.values.T)
    return measure_columns(columns, dataset.label_counts, dataset.y, on_progress)


def measure_columns(
    columns: Floats, label_counts: Ints, y: Ints, on_progress: OnProgress | None = None
) -> Floats:
    """As ``measure_features``, for a table with one attribute per row and classes coded as in a Dataset."""
    n_rows = len(y)
    class_counts = np.bincount(y)
    order = columns.argsort(axis=1)
    table = unit_scaled(columns)
    rows = centred(table)
    labels = range(len(class_counts) if len(class_counts) > 2 else 1)

    tree_work = density_work = n_rows * table.size
    class_work = 2 * min(n_rows, MAX_POINTS) * table.size
    schedule = Schedule(tree_work + density_work + len(labels) * class_work, on_progress)
    (parents, nearest, largest), *by_class = schedule.run(
        Task(tree_work, spanning_tree, (table,)),
        *(Task(class_work, _against_the_rest, (columns, order, table, rows, y, label)) for label in labels),
    )
    # The density needs the largest distance, which the tree has found on its way.
    blocks = [(start, min(start + _ROWS_PER_TASK, n_rows)) for start in range(0, n_rows, _ROWS_PER_TASK)]
    means = schedule.run(
        *(Task(density_work / len(blocks), weighted_distances, (table, nearest, largest, *b)) for b in blocks)
    )

    f3, f4, l2, n4 = [sum(values) / len(labels) for values in zip(*by_class, strict=True)]
    n1 = boundary_share(parents, y, len(labels))
    from_counts = information_features(columns, order, label_counts, y, class_counts)
    return np.array([*from_counts, spread(np.concatenate(means)), f3, f4, l2, n1, n4])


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
