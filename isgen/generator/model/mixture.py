"""The model: Gaussian components with generalized Bernoulli labels, each owned by one class.

The paper's method and a look-alike stop there. The default method records its numbers as people do: skewed,
rounded and bounded. It also has rules by which the class follows the attributes.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen.data.tidy import looks_like_ids

COMPONENTS_PER_CLASS = 3

LEAST_BEND = 1e-3
"""A bend and a flatness are at least this far from 0, where their formulas would divide by zero."""
_WIDEST = 8.0
"""Gaussian values are cut here, so that no bend overflows."""


@dataclass(frozen=True)
class Size:
    rows: int
    continuous: int
    categorical: int
    classes: int
    components: int
    labels: tuple[int, int]
    least_per_class: int

    @property
    def attributes(self) -> int:
        return self.continuous + self.categorical

    @property
    def owners(self) -> Ints:
        """The class of each component. They are dealt out to the classes in turn."""
        return np.arange(self.components) % self.classes

    @property
    def cost(self) -> float:
        """Roughly the seconds that one evaluation takes. Budgets use this, since a clock would not repeat."""
        return self.cost_with(0)

    def cost_with(self, irrelevant: int) -> float:
        model = self.components * (self.continuous**2 + 10 * self.categorical * self.labels[1])
        measuring = float(cost_of(self.rows, self.attributes + irrelevant, self.classes))
        return measuring + 5e-10 * self.rows * self.continuous**2 + 4e-9 * model

    def draw_label_counts(self, rng: np.random.Generator) -> Ints:
        """How many labels each categorical attribute has: never so many that it would be read as an id."""
        fewest, most = self.labels
        while most > fewest and (most > self.rows or looks_like_ids(most, self.rows)):
            most -= 1
        return rng.integers(fewest, most + 1, self.categorical)


def cost_of(rows: Floats | int, attributes: Floats | int, classes: Floats | int) -> Floats:
    """Roughly the seconds that it takes to measure the ten features."""
    sides, width = np.where(classes > 2.5, 2 * classes, 2), attributes + 4
    by_side = 1e-5 + rows * width * (1e-8 + 2.5e-11 * np.minimum(rows, 2000))
    return np.asarray(4e-4 + sides * by_side + cost_of_pairs(rows, attributes))


def cost_of_pairs(rows: Floats | int, attributes: Floats | int) -> Floats:
    """The part of ``cost_of`` that grows with rows²."""
    return np.asarray(2.5e-11 * rows**2 * (1.5 * attributes + 31))


@dataclass(frozen=True, eq=False)
class Recording:
    """Each array has an entry for each continuous attribute.

    A Gaussian value z is flattened to ``u = tanh(flatness * z) / flatness``, and then bent to
    ``origin + gain * (exp(bend * u) - 1) / bend``. That is rounded to a whole number and kept between the
    floor and the ceiling. It counts units of the last decimal.
    """

    flatness: Floats
    bends: Floats
    gains: Floats
    origins: Floats
    floors: Floats
    ceilings: Floats
    decimals: Ints

    def numbers(self, gaussian: Floats) -> Floats:
        """The recorded values of rows of Gaussian ones."""
        flat = np.tanh(self.flatness * np.clip(gaussian, -_WIDEST, _WIDEST)) / self.flatness
        bent = np.expm1(self.bends * flat) / self.bends
        units = np.clip(np.rint(self.origins + self.gains * bent), self.floors, self.ceilings)
        return np.asarray(units / 10.0**self.decimals + 0.0)  # Adding zero turns -0.0 into 0.0.

    def intervals(self, numbers: Floats) -> tuple[Floats, Floats]:
        """The lowest and the highest Gaussian values that are recorded as these numbers."""
        units = np.rint(numbers * 10.0**self.decimals)
        low = np.where(units <= self.floors, -np.inf, self._gaussian(units - 0.5))
        return low, np.where(units >= self.ceilings, np.inf, self._gaussian(units + 0.5))

    def _gaussian(self, units: Floats) -> Floats:
        stretched = 1 + self.bends * (units - self.origins) / self.gains
        flat = np.log(np.maximum(stretched, 1e-300)) / self.bends
        gaussian = np.arctanh(np.clip(self.flatness * flat, -1 + 1e-15, 1 - 1e-15)) / self.flatness
        return np.where(np.abs(gaussian) < _WIDEST, gaussian, np.copysign(np.inf, gaussian))


class Thresholds(NamedTuple):
    """Rules of the form "x2 > 4 and x5 ≤ 0.3". Each array is rules by conditions."""

    attributes: Ints
    above: Floats
    up_to: Floats
    """A side that a condition leaves open is infinite."""

    def hold(self, inputs: Floats) -> Floats:
        """Rows by rules: 1 where all of a rule's conditions hold, and otherwise 0."""
        tested = inputs[:, self.attributes]
        return np.asarray(((tested > self.above) & (tested <= self.up_to)).all(axis=2), dtype=np.float64)


class Waves(NamedTuple):
    """Sines of weighted sums of the attributes. Together they make a smooth, curved surface."""

    weights: Floats
    """Attributes by waves."""
    phases: Floats

    def heights(self, inputs: Floats) -> Floats:
        return np.asarray(np.sin(inputs @ self.weights + self.phases))


@dataclass(frozen=True, eq=False)
class ClassRules:
    """Gives each row a score for each class. The softmax of the scores says how well the row suits a class.

    The rules read the values as the table has them, and a label as its score. Each array of effects has a
    column for each class.
    """

    label_scores: Floats
    """Categorical attributes by labels."""
    linear_effects: Floats
    thresholds: Thresholds
    threshold_effects: Floats
    waves: Waves
    wave_effects: Floats
    offsets: Floats
    peaks: Floats
    """For each class, the softmax from which a row is always accepted. It saves draws for a rare class."""

    @classmethod
    def indifferent(cls, label_scores: Floats, classes: int, attributes: int) -> Self:
        """Rules that accept every row, so that the clusters alone decide the class."""
        always = Thresholds(np.zeros((1, 1), dtype=np.int64), np.array([[-np.inf]]), np.array([[np.inf]]))
        flat, none = Waves(np.zeros((attributes, 1)), np.zeros(1)), np.zeros((1, classes))
        linear = np.zeros((attributes, classes))
        return cls(label_scores, linear, always, none, flat, none, none[0], np.full(classes, 1 / classes))

    def inputs(self, rows: Floats) -> Floats:
        return scored_labels(rows, self.label_scores)

    def parts(self, rows: Floats) -> tuple[Floats, Floats, Floats]:
        """The linear, threshold and smooth parts of the scores, each as rows by classes."""
        inputs = self.inputs(rows)
        return (
            inputs @ self.linear_effects,
            self.thresholds.hold(inputs) @ self.threshold_effects,
            self.waves.heights(inputs) @ self.wave_effects,
        )

    def acceptance(self, rows: Floats) -> Floats:
        """Rows by classes: the chance that the row is kept when it is drawn for that class."""
        return np.minimum(softmax(sum(self.parts(rows), self.offsets)) / self.peaks, 1)


def scored_labels(rows: Floats, label_scores: Floats) -> Floats:
    """The rows, whose last columns hold labels' codes, with each code replaced by its score."""
    first = rows.shape[1] - len(label_scores)
    codes = rows[:, first:].astype(np.int64)
    return np.hstack([rows[:, :first], label_scores[np.arange(len(label_scores)), codes]])


def softmax(logits: Floats) -> Floats:
    masses = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(masses / masses.sum(axis=-1, keepdims=True))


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
    recording: Recording | None = None
    rules: ClassRules | None = None
    """A model has both of these, with residuals, or neither."""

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


def apportion(shares: Floats, rows: int, least: int) -> Ints:
    """Whole class sizes that sum to ``rows``: ``least`` each, and the other rows by share."""
    spare = rows - least * len(shares)
    ends = np.minimum(np.rint(np.cumsum(shares) * spare).astype(np.int64), spare)
    ends[-1] = spare
    ends[1:] -= ends[:-1].copy()
    return ends + least
