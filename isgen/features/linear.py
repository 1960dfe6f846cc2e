"""L2: the training error of a linear soft-margin SVM with an unpenalised bias.

The dual is solved by coordinate descent with shrinking (Hsieh et al., 2008). That method has no bias, so
the constraint that the bias imposes, sum(alpha * sign) = 0, is kept by an augmented Lagrangian.
"""

import numpy as np

from isgen._support.arrays import Bools, Floats, Singles
from isgen._support.compiling import inline_kernel, kernel, summing_kernel
from isgen.features.splitmix import uniform

C = 0.05
_TOLERANCE = 2e-4
_MAX_PASSES = 500
"""Bounds the work, in passes over the whole table."""


def centred(table: Singles) -> Floats:
    """Moving the origin leaves the solution as it is, and the descent converges sooner."""
    rows = table.astype(np.float64)
    rows -= np.add.reduce(rows) / len(rows)
    return rows


def linear_error(rows: Floats, inside: Bools) -> float:
    return _error(_scores(rows, inside), inside)


@kernel
def _error(scores: Floats, inside: Bools) -> float:
    # A kink is the bias that would put a row on its margin.
    kinks, n_inside, errors = np.empty(len(scores)), 0, 0
    for row in range(len(scores)):
        kinks[row] = (1.0 if inside[row] else -1.0) - scores[row]
        n_inside += inside[row]
    # Given the normal, the hinge loss is least between these two kinks. libsvm too takes the middle.
    lower, upper = _either_side(kinks, n_inside)
    for row in range(len(scores)):
        errors += (scores[row] > -(lower + upper) / 2) != inside[row]
    return errors / len(inside)


@inline_kernel
def _either_side(values: Floats, count: int) -> tuple[float, float]:
    """The largest of the ``count`` lowest values, and the next one, by Hoare's selection in place."""
    low, high = 0, len(values) - 1
    while low < high:
        pivot, left, right = values[count], low, high
        while left <= right:
            while values[left] < pivot:
                left += 1
            while values[right] > pivot:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        low, high = left if right < count else low, right if count < left else high
    lower = values[0]
    for place in range(count):
        lower = max(lower, values[place])
    return lower, values[count]


@summing_kernel
def _scores(rows: Floats, inside: Bools) -> Floats:
    """Each row's score under the best normal, without the bias."""
    n_rows, width = rows.shape
    norms, alpha, active = np.empty(n_rows), np.empty(n_rows), np.empty(n_rows, dtype=np.int64)
    normal, scores, total = np.empty(width), np.empty(n_rows), 0.0
    normal[:] = scores[:] = 0
    for row in range(n_rows):
        norms[row], alpha[row], active[row] = 0.0, 0.0, row
        for attribute in range(width):
            norms[row] += rows[row, attribute] * rows[row, attribute]
        total += norms[row]
    penalty, n_active = total / n_rows, n_rows
    bias = imbalance = 0.0
    slack = np.inf
    visits = 0
    while visits < _MAX_PASSES * n_rows:
        was_whole = n_active == n_rows
        violation = 0.0
        slot = 0
        while slot < n_active:
            pick = slot + int(uniform(visits) * (n_active - slot))
            visits += 1
            row = active[pick]
            active[pick], active[slot] = active[slot], row
            sign = 1.0 if inside[row] else -1.0
            score = bias + penalty * imbalance
            for attribute in range(width):
                score += rows[row, attribute] * normal[attribute]
            gradient = sign * score - 1
            if (alpha[row] == 0 and gradient > slack) or (alpha[row] == C and gradient < -slack):
                n_active -= 1
                active[slot], active[n_active] = active[n_active], row
                continue
            slot += 1
            moved = min(max(alpha[row] - gradient / (norms[row] + penalty), 0.0), C)
            if moved != alpha[row]:
                step = sign * (moved - alpha[row])
                violation = max(violation, abs(gradient))
                alpha[row] = moved
                imbalance += step
                for attribute in range(width):
                    normal[attribute] += step * rows[row, attribute]
        bias += penalty * imbalance
        slack = violation
        if violation < _TOLERANCE and abs(imbalance) < _TOLERANCE * C:
            if was_whole:
                break
            n_active, slack = n_rows, np.inf
        elif n_active == 0:
            n_active, slack = n_rows, np.inf
    for row in range(n_rows):
        for attribute in range(width):
            scores[row] += rows[row, attribute] * normal[attribute]
    return scores
