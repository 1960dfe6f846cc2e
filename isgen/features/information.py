"""Features from counts: the entropies, the mutual information and the error of one split.

``columns`` holds one attribute per row, and ``order`` the argsort of each.
"""

import math
from functools import lru_cache

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.compiling import inline_kernel, kernel
from isgen.features.counts import place_of_most, zero_counts

_TIE = 1e-10


def information_features(
    columns: Floats, order: Ints, is_categorical: Ints, y: Ints, class_counts: Ints
) -> tuple[float, float, float, float]:
    """h_x, h_c, mi and dn_er."""
    return _from_counts(columns, order, is_categorical, y, class_counts, bin_cuts(len(y)))


@kernel
def _from_counts(
    columns: Floats, order: Ints, is_categorical: Ints, y: Ints, class_counts: Ints, cuts: Ints
) -> tuple[float, float, float, float]:
    n_attributes, n_rows = columns.shape
    clogc, class_sum = np.empty(n_rows + 1), 0.0
    for count in range(n_rows + 1):
        clogc[count] = count * math.log(count) if count else 0.0
    for count in class_counts:
        class_sum += clogc[count]
    class_entropy = (clogc[n_rows] - class_sum) / n_rows

    largest_entropy = total_information = 0.0
    best_ratio, best_attribute, best_size = -1.0, 0, 0
    for attribute in range(n_attributes):
        values, rows = columns[attribute], order[attribute]
        entropy, joint_entropy = _entropies(
            values, rows, cuts, is_categorical[attribute] > 0, y, len(class_counts), clogc
        )
        largest_entropy = max(largest_entropy, entropy)
        total_information += max(entropy + class_entropy - joint_entropy, 0.0)
        ratio, size = _best_split(values, rows, y, class_counts, clogc)
        if ratio > best_ratio + _TIE:
            best_ratio, best_attribute, best_size = ratio, attribute, size

    split_error = _weighted_error(order[best_attribute], best_size, y, class_counts)
    log_rows = math.log(n_rows)
    return largest_entropy / log_rows, class_entropy / log_rows, total_information / n_attributes, split_error


@lru_cache(64)
def bin_cuts(n_rows: int) -> Ints:
    """The sorted positions whose values close each equal-frequency bin, the last bin included."""
    # The published table took int(n ** (1/3)) in floating point, which drops a bin at each cube from 64 up.
    n_bins = 2
    while (n_bins + 1) ** 3 < n_rows or (n_bins == 2 and n_rows == 27):
        n_bins += 1
    cuts = np.empty(n_bins, dtype=np.int64)
    for cut in range(1, n_bins):
        cuts[cut - 1] = cut * (n_rows // n_bins) - (0 if cut <= n_rows % n_bins else 1)
    cuts[-1] = n_rows - 1
    return cuts


@inline_kernel
def _entropies(
    values: Floats, rows: Ints, cuts: Ints, is_categorical: bool, y: Ints, n_classes: int, clogc: Floats
) -> tuple[float, float]:
    """The entropy of the binned attribute, alone and jointly with the class."""
    n_rows = len(rows)
    in_bin = zero_counts(n_classes)
    bins = cells = 0.0
    end = cut = 0
    while end < n_rows:
        start = end
        while cuts[cut] < start:
            cut += 1
        ceiling = values[rows[start if is_categorical else cuts[cut]]]
        while end < n_rows and values[rows[end]] <= ceiling:
            in_bin[y[rows[end]]] += 1
            end += 1
        bins += clogc[end - start]
        for label in range(n_classes):
            cells += clogc[in_bin[label]]
            in_bin[label] = 0
    return (clogc[n_rows] - bins) / n_rows, (clogc[n_rows] - cells) / n_rows


@inline_kernel
def _best_split(values: Floats, rows: Ints, y: Ints, class_counts: Ints, clogc: Floats) -> tuple[float, int]:
    """The highest gain ratio of a split ``attribute <= value``, and the number of rows on its left."""
    n_rows = len(rows)
    left = zero_counts(len(class_counts))
    cell_change = 0.0
    best_ratio, best_size = -1.0, 0
    for size in range(1, n_rows):
        label = y[rows[size - 1]]
        moved, waiting = left[label], class_counts[label] - left[label]
        cell_change += clogc[moved + 1] - clogc[moved] + clogc[waiting - 1] - clogc[waiting]
        left[label] += 1
        if values[rows[size - 1]] < values[rows[size]]:
            split_information = clogc[n_rows] - clogc[size] - clogc[n_rows - size]
            ratio = 1.0 + cell_change / split_information
            if ratio > best_ratio + _TIE:
                best_ratio, best_size = ratio, size
    return best_ratio, best_size


@inline_kernel
def _weighted_error(rows: Ints, left_size: int, y: Ints, class_counts: Ints) -> float:
    """Each side predicts its majority. A mistake costs the shares of the true and the predicted class."""
    cost = 0
    for start, stop in ((0, left_size), (left_size, len(rows))):
        counts = zero_counts(len(class_counts))
        for place in range(start, stop):
            counts[y[rows[place]]] += 1
        predicted = place_of_most(counts)
        for label in range(len(counts)):
            if label != predicted:
                cost += counts[label] * (class_counts[label] + class_counts[predicted])
    return cost / (len(rows) * len(rows))
