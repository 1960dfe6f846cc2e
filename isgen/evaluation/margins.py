"""A score for each class, from whatever a classifier's ``decision_function`` gives."""

import numpy as np

from isgen._support.arrays import Floats, Ints


def class_margins(given: Floats, named: Ints, classes: int) -> Floats | None:
    """Rows by classes, or None if the values cannot be read so. ``named`` are the predicted classes."""
    given = given.reshape(len(named), -1)
    if np.isnan(given).any():
        return None
    if classes == 2 and given.shape[1] == 1:
        return np.hstack([-given, given])
    readings = [given] if given.shape[1] == classes else []
    if given.shape[1] == classes * (classes - 1) // 2:
        readings.append(_from_pairs(given, classes))
    # Three classes have three pairs, so only the predictions tell which of the two the columns are.
    return max(readings, key=lambda margins: int((margins.argmax(axis=1) == named).sum()), default=None)


def _from_pairs(given: Floats, classes: int) -> Floats:
    """Each class's wins against the others, with ties broken by its summed margins, as SVC's own are."""
    first, second = (np.eye(classes)[side] for side in np.triu_indices(classes, 1))
    wins, sums = (given >= 0) @ first + (given < 0) @ second, given @ (first - second)
    return np.asarray(wins + sums / (3 * (np.abs(sums) + 1)))
