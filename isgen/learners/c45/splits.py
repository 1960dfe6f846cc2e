"""Choose a node's test by gain ratio."""

from typing import NamedTuple

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen._support.compiling import inline_kernel, kernel
from isgen.learners.c45.tree import EPSILON, Sample

_SMALLEST_GAP = 1e-5
"""No cut falls between two values that are closer than this."""
_GAIN_SLACK = 1e-3
_UNUSABLE = (-1.0, 0.0, 0.0)


class Rules(NamedTuple):
    label_counts: Ints
    sets_the_bar: Bools
    """Whether an attribute's gain counts towards the mean gain, which the chosen test must reach."""
    n_classes: int
    min_leaf: float
    binary: bool
    bits: Floats
    """w · log2(w) for each whole weight w."""


@inline_kernel
def _bits(weight: float, table: Floats) -> float:
    whole = int(weight)
    if whole == weight:
        return float(table[whole])
    return float(weight * np.log2(weight)) if weight > EPSILON else 0.0


@kernel
def _sum_of_bits(weights: Floats, table: Floats) -> float:
    total = 0.0
    for weight in weights:
        total += _bits(weight, table)
    return total


@kernel
def _information(counts: Floats, table: Floats) -> float:
    """The entropy of the counts, times their sum."""
    return _bits(counts.sum(), table) - _sum_of_bits(counts, table)


@kernel
def _gain_ratio(gain: float, branch_bits: float, known: float, total: float, table: Floats) -> float:
    """The rows without a value count as one more branch."""
    spread = _bits(total, table) - branch_bits - _bits(total - known, table)
    return gain * total / spread if spread > EPSILON else 0.0


@kernel
def _best_cut(
    column: Floats, y: Ints, ordered: Ints, weights: Floats, total: float, rules: Rules, sides: Floats
) -> tuple[float, float, float]:
    """A numeric attribute's gain, gain ratio and cut. ``ordered`` sorts the rows, missing values last."""
    table, left, right = rules.bits, sides[0], sides[1]
    sides[:] = 0.0
    n_known = len(ordered)
    while n_known and np.isnan(column[ordered[n_known - 1]]):
        n_known -= 1
    for row in ordered[:n_known]:
        right[y[row]] += weights[row]
    known = right.sum()
    least = max(rules.min_leaf, min(0.1 * known / rules.n_classes, 25.0))
    if n_known < 2 * least:
        return _UNUSABLE
    before, class_bits = _information(right, table), _sum_of_bits(right, table)
    below, n_cuts, gain, best, best_bits = 0.0, 0, 0.0, 0, 0.0
    for i in range(n_known - 1):
        row = ordered[i]
        k, weight = y[row], weights[row]
        class_bits -= _bits(left[k], table) + _bits(right[k], table)
        left[k] += weight
        right[k] -= weight
        class_bits += _bits(left[k], table) + _bits(right[k], table)
        below += weight
        if (
            column[row] + _SMALLEST_GAP < column[ordered[i + 1]]
            and min(below, known - below) > least - EPSILON
        ):
            n_cuts += 1
            branch_bits = _bits(below, table) + _bits(known - below, table)
            here = (before - branch_bits + class_bits) / total
            if here > gain + EPSILON:
                gain, best, best_bits = here, i, branch_bits
    gain -= np.log2(max(n_cuts, 1)) / total  # The price of naming one cut among many (Quinlan 1996).
    if gain < EPSILON:
        return _UNUSABLE
    low, high = column[ordered[best]], column[ordered[best + 1]]
    middle = low / 2 + high / 2
    return gain, _gain_ratio(gain, best_bits, known, total, table), middle if middle < high else low


@kernel
def _score_branches(counts: Floats, before: float, total: float, rules: Rules) -> tuple[float, float, float]:
    """The gain and gain ratio of a table of branches by classes. Two branches must hold ``min_leaf``."""
    known, after, branch_bits, n_large = 0.0, 0.0, 0.0, 0
    for branch in range(len(counts)):
        size = counts[branch].sum()
        if size > 0:
            known += size
            after += _information(counts[branch], rules.bits)
            branch_bits += _bits(size, rules.bits)
            n_large += size > rules.min_leaf - EPSILON
    if n_large < 2:
        return _UNUSABLE
    gain = (before - after) / total if before - after > EPSILON else 0.0
    return gain, _gain_ratio(gain, branch_bits, known, total, rules.bits), 0.0


@kernel
def _best_labels(
    column: Floats,
    y: Ints,
    rows: Ints,
    weights: Floats,
    total: float,
    rules: Rules,
    sides: Floats,
    width: int,
) -> tuple[float, float, float]:
    """A categorical attribute's gain and gain ratio, and the label that a binary split sets apart."""
    counts, classes = np.zeros((width, sides.shape[1])), np.zeros(sides.shape[1])
    for row in rows:
        if not np.isnan(column[row]):
            counts[int(column[row]), y[row]] += weights[row]
            classes[y[row]] += weights[row]
    before = _information(classes, rules.bits)
    if not rules.binary:
        return _score_branches(counts, before, total, rules)
    best = _UNUSABLE
    for label in range(width):
        for k in range(len(classes)):
            sides[0, k], sides[1, k] = counts[label, k], classes[k] - counts[label, k]
        gain, ratio, _ = _score_branches(sides, before, total, rules)
        if gain >= 0 and (best[0] < 0 or ratio > best[1] + EPSILON):
            best = (gain, ratio, float(label))
    return best


@kernel
def choose_test(
    sample: Sample, rows: Ints, ordered: Ints, weights: Floats, counts: Floats, rules: Rules
) -> tuple[int, float]:
    """The attribute and its cut or label, or −1 for a leaf.

    ``ordered`` holds the rows sorted by each numeric attribute, and ``weights`` is indexed by row.
    """
    total = counts.sum()
    if total < 2 * rules.min_leaf - EPSILON or total - counts.max() < EPSILON:
        return -1, 0.0
    scores, sides = [_UNUSABLE] * len(rules.label_counts), np.empty((2, len(counts)))
    n_numeric, n_usable, all_gains = 0, 0, 0.0
    for j, width in enumerate(rules.label_counts):
        if width:
            scores[j] = _best_labels(sample.columns[j], sample.y, rows, weights, total, rules, sides, width)
        else:
            scores[j] = _best_cut(
                sample.columns[j], sample.y, ordered[n_numeric], weights, total, rules, sides
            )
            n_numeric += 1
        if scores[j][0] >= 0 and rules.sets_the_bar[j]:
            n_usable += 1
            all_gains += scores[j][0]
    best, best_ratio, best_cut = -1, 0.0, 0.0
    for j, (gain, ratio, cut) in enumerate(scores):
        if n_usable and gain >= all_gains / n_usable - _GAIN_SLACK and ratio > best_ratio + EPSILON:
            best, best_ratio, best_cut = j, ratio, cut
    return best, best_cut
