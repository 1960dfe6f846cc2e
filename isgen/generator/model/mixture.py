"""The model: Gaussian components with generalized Bernoulli labels, each owned by one class."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isgen.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Mixture:
    class_shares: Floats
    owners: Ints
    """The class of each component."""
    weights: Floats
    """Each component's share of its own class."""
    means: Floats
    """Components by continuous attributes."""
    factors: Floats
    """One matrix A for each component, whose covariance is AᵀA. It is square unless there are residuals."""
    label_counts: Ints
    label_probabilities: Floats
    """Components by categorical attributes by labels, and 0 past an attribute's last label."""
    residuals: Floats | None = None
    """Components by continuous attributes: deviations of noise that is each attribute's own."""
    missing: Floats | None = None
    """Components by all attributes: the chance that a value is missing."""

    @property
    def continuous(self) -> int:
        return int(self.means.shape[1])

    @property
    def categorical(self) -> int:
        return len(self.label_counts)


class MixtureLayout(NamedTuple):
    """What stays fixed about a model while its parameters change."""

    owners: Ints
    label_counts: Ints

    @property
    def has_label(self) -> Bools:
        return np.arange(self.label_counts.max(initial=1)) < self.label_counts[:, None]

    def within_class(self, masses: Floats) -> Floats:
        return masses / np.bincount(self.owners, masses)[self.owners]

    def label_probabilities(self, logits: Floats) -> Floats:
        if logits.size == 0:
            return logits
        return softmax(np.where(self.has_label, logits, -np.inf))


def softmax(logits: Floats) -> Floats:
    masses = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(masses / masses.sum(axis=-1, keepdims=True))


def apportion(shares: Floats, rows: int, least: int) -> Ints:
    """Whole class sizes that sum to ``rows``: ``least`` each, and the other rows by share."""
    spare = rows - least * len(shares)
    ends = np.minimum(np.rint(np.cumsum(shares) * spare).astype(np.int64), spare)
    ends[-1] = spare
    ends[1:] -= ends[:-1].copy()
    return ends + least
