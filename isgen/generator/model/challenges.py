"""The troubles of real data that a table can be given, and the steps that add them to a model's rows."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np
import scipy

from isgen._support.arrays import Bools, Floats, Ints
from isgen.generator.model.mixture import apportion

CHALLENGE_NAMES = ("imbalance", "label_noise", "irrelevant", "missing_share", "skew")

FULL_SKEWNESS = 3.0
_KNOTS = 25
_LOWER_SLOPE = 0.1


@dataclass(frozen=True, kw_only=True)
class Challenges:
    imbalance: float | None = None
    """The rows of the largest class over those of the smallest. None leaves the mixture's own shares."""
    label_noise: float = 0.0
    irrelevant: int = 0
    missing_share: float = 0.0
    skew: float = 0.0
    irrelevant_categorical: int | None = None
    """How many of the irrelevant attributes are categorical. By default, in the mixture's proportion."""

    def class_shares(self, own: Floats) -> Floats:
        return own if self.imbalance is None else _ranked_as(own, falling_shares(self.imbalance, len(own)))

    def class_counts(self, own: Floats, rows: int) -> Ints:
        """The rows of each class, for a mixture with these shares."""
        if self.imbalance is not None:
            return _ranked_as(own, falling_counts(self.imbalance, len(own), rows)).astype(np.int64)
        counts = apportion(own, rows, 0)
        return counts if counts.all() else apportion(own, rows, 1)

    def mislabelling(self, shares: Floats) -> Floats:
        """The share of all rows that are of one class and labelled as another, true classes by labels.

        A fixed imbalance must outlast the noise, so there the classes trade equal numbers of rows.
        """
        partners = np.ones(len(shares)) if self.imbalance is None else shares
        flows = np.outer(shares, partners)
        np.fill_diagonal(flows, 0)
        return np.asarray(self.label_noise * flows / flows.sum())

    def worst_noise(self, classes: int) -> float:
        """The largest share of any one class that is mislabelled. Above 1, no such table exists."""
        shares = falling_shares(self.imbalance or 1, classes)
        return float((self.mislabelling(shares).sum(axis=1) / shares).max())

    def fewest_classes(self, most: int) -> int:
        """The fewest classes at which the label noise does not swamp the smallest."""
        bearable = max(0.35, (1 + self.label_noise) / 2 if self.label_noise > 0.3 else 0)
        return next(
            (classes for classes in range(2, most) if self.worst_noise(classes) <= bearable), max(most, 2)
        )

    def irrelevant_sources(self, continuous: int, categorical: int) -> list[int]:
        """For each irrelevant attribute, the one of the mixture whose values it holds in shuffled order."""
        labelled = self.irrelevant_categorical
        if labelled is None:
            labelled = round(self.irrelevant * categorical / (continuous + categorical))
        numeric = [index % continuous for index in range(self.irrelevant - labelled)]
        return numeric + [continuous + index % categorical for index in range(labelled)]


NO_CHALLENGES = Challenges()


def falling_shares(imbalance: float, classes: int) -> Floats:
    """Class shares that fall from the largest to the smallest by equal factors."""
    masses = imbalance ** np.linspace(1, 0, classes)
    return np.asarray(masses / masses.sum())


def falling_counts(imbalance: float, classes: int, rows: int) -> Ints:
    """Whole class sizes. The two ends keep their ratio, and the classes between take up the rounding."""
    shares = falling_shares(imbalance, classes)
    smallest = min(max(round(rows * shares[-1]), 1), rows // classes)
    between = classes - 2
    # The classes between must fit between the two ends.
    least, most = -((smallest - rows) // (classes - 1)), rows - smallest * (classes - 1)
    largest = min(max(round(imbalance * smallest), least), most)
    if not between:
        return np.array([largest, smallest])
    middle = np.clip(np.rint(rows * shares[1:-1]).astype(np.int64), smallest, largest)
    while spare := rows - largest - smallest - int(middle.sum()):
        step = 1 if spare > 0 else -1
        middle[np.flatnonzero(middle != (largest if spare > 0 else smallest))[: abs(spare)]] += step
    return np.array([largest, *middle, smallest])


def _ranked_as(own: Floats, falling: Floats | Ints) -> Floats:
    """The falling values in the order of the mixture's own shares, so the largest class stays largest."""
    return np.asarray(falling[np.argsort(np.argsort(-own, kind="stable"))], dtype=np.float64)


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
