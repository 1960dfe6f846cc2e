"""The difficulties that a table can be given on top of its mixture."""

from dataclasses import dataclass

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.generator.model.mixture import apportion

CHALLENGE_NAMES = ("imbalance", "label_noise", "irrelevant", "missing_share", "skew")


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
