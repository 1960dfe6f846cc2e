"""What the quick learners are given: a sample of the rows, as a matrix."""

import numpy as np

from isgen._support.arrays import Floats, Ints


def stratified_rows(y: Ints, share: float, least: int) -> Ints:
    """Evenly spaced rows: that share of each class, and at least ``least`` where it has so many."""
    members = [np.flatnonzero(y == label) for label in range(y.max() + 1)]
    counts = [min(max(round(share * len(rows)), least), len(rows)) for rows in members]
    picks = (rows[np.arange(n) * len(rows) // n] for rows, n in zip(members, counts, strict=True))
    return np.sort(np.concatenate(list(picks)))


def encoded(values: Floats, label_counts: Ints, most_labels: int) -> Floats:
    """Standardised numbers, then a flag for each of an attribute's commonest labels."""
    numbers = values[:, label_counts == 0]
    numbers = numbers / np.maximum(np.abs(numbers).max(axis=0), 1e-300)  # Squares of huge values overflow.
    standard = (numbers - numbers.mean(axis=0)) / np.maximum(numbers.std(axis=0), 1e-300)
    flags = (
        codes[:, None] == np.argsort(-np.bincount(codes), kind="stable")[:most_labels]
        for codes in values[:, label_counts > 0].T.astype(np.int64)
    )
    return np.hstack([standard, *flags])
