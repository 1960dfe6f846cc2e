"""The ten features of a complete table."""

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.data import Dataset
from isgen.features.boundary import boundary_share, spanning_tree
from isgen.features.density import spread, weighted_distances
from isgen.features.distances import unit_scaled
from isgen.features.information import information_features
from isgen.features.linear import centred, linear_error
from isgen.features.nonlinearity import stray_share
from isgen.features.overlap import efficiencies


def measure_features(dataset: Dataset) -> Floats:
    """In the order of ``FEATURE_KEYS``."""
    return measure_columns(np.ascontiguousarray(dataset.values.T), dataset.label_counts, dataset.y)


def measure_columns(columns: Floats, label_counts: Ints, y: Ints) -> Floats:
    """As ``measure_features``, for a table with one attribute per row and classes coded as in a Dataset."""
    n_attributes, n_rows = columns.shape
    class_counts = np.bincount(y)
    order = columns.argsort(axis=1)
    table = unit_scaled(columns)
    rows = centred(table)
    parents, nearest, largest = spanning_tree(table)

    def against_the_rest(label: int) -> tuple[float, ...]:
        inside = y == label
        f3, f4 = efficiencies(columns, order, inside)
        own_strays = stray_share(table, n_attributes, inside, 2 * label)
        other_strays = stray_share(table, n_attributes, ~inside, 2 * label + 1)
        n4 = (own_strays + other_strays) / 2
        return f3, f4, linear_error(rows, inside), boundary_share(parents, inside), n4

    labels = range(len(class_counts) if len(class_counts) > 2 else 1)
    by_class = [against_the_rest(label) for label in labels]
    return np.array(
        [
            *information_features(columns, order, label_counts, y, class_counts),
            spread(weighted_distances(table, nearest, largest, 0, n_rows)),
            *(sum(values) / len(values) for values in zip(*by_class, strict=True)),
        ]
    )
