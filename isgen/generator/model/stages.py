"""The steps after the mixture that give a table its challenges. ``columns`` holds one attribute per row."""

from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import scipy

from isgen.arrays import Bools, Floats, Ints
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.mixture import apportion

FULL_SKEWNESS = 3.0
_KNOTS = 25
_LOWER_SLOPE = 0.1


class Warp(NamedTuple):
    """The curve that skews an attribute. It rises strictly, so no information is lost."""

    knots: Floats
    values: Floats

    @classmethod
    def skewing(cls, column: Floats, skew: float) -> Self:
        """Takes the column that far towards log-normal values in the same order and the same range."""
        ordered = np.sort(column)
        ranks, lognormal = _lognormal(len(column))
        knots, first = np.unique(ordered[ranks], return_index=True)
        if len(knots) < 2:
            return cls(knots, knots)
        skewed = lognormal[first] - lognormal[0]
        low, width = knots[0], knots[-1] - knots[0]
        values = (1 - skew) * (knots - low) / width / (column / width).std() + skew * skewed
        return cls(knots, low + width * (values / values[-1]))

    def __call__(self, column: Floats) -> Floats:
        below, above = np.minimum(column - self.knots[0], 0), np.maximum(column - self.knots[-1], 0)
        return np.asarray(np.interp(column, self.knots, self.values) + _LOWER_SLOPE * below + above)


@lru_cache(16)
def _lognormal(rows: int) -> tuple[Ints, Floats]:
    """Some ranks among so many rows, and their values in a sample of unit variance and full skewness."""
    scores = scipy.special.ndtri((np.arange(rows) + 0.5) / rows)
    # A small sample lacks the far tail, so it needs a wider log-normal for the same skewness.
    for width in np.arange(0.7, 1.5, 0.01):
        values = np.exp(width * scores)
        values = (values - values.mean()) / values.std()
        if np.mean(values**3) >= FULL_SKEWNESS:
            break
    ranks = np.unique(
        np.rint(rows * scipy.special.ndtr(np.linspace(scores[0], scores[-1], _KNOTS)) - 0.5).astype(np.int64)
    )
    return ranks, values[ranks]


def blank_share(columns: Floats, is_categorical: Bools, chances: Floats, share: float) -> None:
    """Blank exactly that share of the cells. Those blank at a smaller share are among them."""
    count = round(share * columns.size)
    chances = np.where(_essential(columns, is_categorical), np.inf, chances).ravel()
    cells = np.argpartition(chances, count)[:count]
    columns.flat[cells[chances[cells] < np.inf]] = np.nan


def blank_where(columns: Floats, is_categorical: Bools, unlucky: Bools) -> None:
    """Blank the unlucky cells, except those that an attribute needs to keep its range and labels."""
    kept, each = _essential(columns, is_categorical), np.arange(len(columns))
    kept[each, columns.argmin(axis=1)] = kept[each, columns.argmax(axis=1)] = True
    columns[unlucky & ~kept] = np.nan


def _essential(columns: Floats, is_categorical: Bools) -> Bools:
    """The cells without which an attribute might lose a label, or stop varying."""
    essential = np.zeros(columns.shape, dtype=np.bool_)
    for kept, column, has_labels in zip(essential, columns, is_categorical, strict=True):
        if has_labels:
            kept[np.unique(column, return_index=True)[1]] = True
        else:
            kept[[0, (column != column[0]).argmax()]] = True
    return essential


def mislabelled(classes: Ints, challenges: Challenges, order: Ints) -> Ints:
    """The classes after label noise. Each class gives up its rows in this order."""
    counts = np.bincount(classes)
    flows = _whole_flows(challenges, counts)
    labels, queue = classes.copy(), classes[order]
    for true_class, outflow in enumerate(flows):
        wrong = np.repeat(np.arange(len(counts)), outflow)
        if challenges.imbalance is None:
            wrong = wrong[: counts[true_class] - 1]  # Nothing may be flowing in, and no class may vanish.
        rows = order[queue == true_class][: len(wrong)]
        labels[rows] = wrong[: len(rows)]
    return labels


def _whole_flows(challenges: Challenges, counts: Ints) -> Ints:
    flows = challenges.mislabelling(counts / counts.sum())
    total = challenges.label_noise * int(counts.sum())
    if challenges.imbalance is not None:
        pairs = _in_whole_rows(np.triu(flows), round(total / 2))
        return np.asarray(pairs + pairs.T)
    return _in_whole_rows(flows, round(total))


def _in_whole_rows(flows: Floats, total: int) -> Ints:
    rows, used = np.zeros(flows.shape, dtype=np.int64), flows > 0
    rows[used] = apportion(flows[used] / flows.sum(), total, 0)
    return rows
