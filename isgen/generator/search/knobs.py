"""The default method's parameters: a few knobs that shape the whole mixture, then details per component."""

from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats
from isgen.generator.model.challenges import falling_counts
from isgen.generator.model.mixture import Mixture, MixtureLayout, apportion, softmax
from isgen.generator.model.size import Size


class Knobs(NamedTuple):
    """The knobs that shape a mixture, each from 0 to 1. Lengths are in units of the largest class's noise."""

    imbalance: float
    """How steeply class sizes fall from the first class to the last."""
    dominance: float
    """How far the first class outnumbers all the others."""
    separation: float
    """The distance between the classes' centres."""
    scatter: float
    """How far a class's components lie from its centre."""
    clustering: float
    """The distance between clusters that all classes share."""
    focus: float
    """How much of the signal is held in the first few attributes."""
    rarity: float
    """How much rarer each further component of a class is."""
    tails: float
    """How much wider each further component of a class is."""
    minority_spread: float
    """The noise of the other classes against that of the first."""
    correlation: float
    """Noise that all classes share, along one diagonal."""
    twist: float
    """Noise along a diagonal of each class's own."""
    label_skew: float
    """How much all classes favour the same labels."""


MOST_BLENDED = 10
"""So many attributes can be mixed into each other, which gives correlations that no knob does."""
N_KNOBS = len(Knobs._fields)
SHARE_KNOBS = slice(0, 2)
STEEPNESS = 5
"""The logarithm of the ratio of class sizes when the knob ``imbalance`` is at 1."""
PLAIN_KNOBS = np.array(Knobs(0, 0, 0.5, 0.4, 0, 0.2, 0.2, 0, 0.5, 0.2, 0.3, 0.1))
"""An unremarkable mixture, which the search prefers where the target leaves it the choice."""


def _length(knob: float, most: float) -> float:
    """A knob as a length from 0 to ``most``, evenly near zero and by equal factors further up."""
    return float(most * np.sinh(5 * knob) / np.sinh(5))


def _latin(rng: np.random.Generator, count: int, *shape: int) -> Floats:
    """Evenly spaced values in a new order for each column, so that every seed gives a like spread."""
    values = np.linspace(-1, 1, count) if count > 1 else np.zeros(1)
    return values[rng.random((count, *shape)).argsort(axis=0)]


def _projectors(directions: Floats) -> Floats:
    lengths = np.maximum((directions**2).sum(axis=-1), 1e-9)[..., None, None]
    return np.asarray(directions[..., :, None] * directions[..., None, :] / lengths)


class KnobFamily:
    """Mixtures of one size around one random pattern. θ is the knobs, optionally followed by the details."""

    def __init__(self, size: Size, imbalance: float | None, rng: np.random.Generator) -> None:
        """An ``imbalance`` fixes the class shares, which the knobs otherwise set."""
        self.size = size
        self._counts = None if imbalance is None else falling_counts(imbalance, size.classes, size.rows)
        self.layout = MixtureLayout(size.owners, size.draw_label_counts(rng))
        self._slots = np.arange(size.components) // size.classes
        self._depths = self._slots / max(self._slots[-1], 1)
        self._patterns = self._draw_patterns(rng, size.continuous)
        self._label_patterns = self._draw_label_patterns(rng)
        self._ranks = np.concatenate([np.linspace(0, 1, n) for n in (size.continuous, size.categorical)])

        across = rng.choice([-1.0, 1.0], size.continuous) + 0.2 * rng.standard_normal(size.continuous)
        across -= _projectors(self._patterns[0, 0] - self._patterns[0, 1]) @ across
        self._shared_axis = _projectors(across)
        self._own_axes = _projectors(rng.standard_normal((size.classes, size.continuous)))[size.owners]

        self._blended = min(size.continuous, MOST_BLENDED)
        per_component = size.components * size.continuous
        lengths = [N_KNOBS, size.classes, size.components, per_component, per_component, self._blended**2]
        self._splits = np.cumsum(lengths)
        self.n_details = int(self._splits[-1]) + self._label_patterns[0].size - N_KNOBS

    def _draw_patterns(self, rng: np.random.Generator, *shape: int) -> Floats:
        """Where the classes, the components and the shared clusters lie, before the knobs scale them."""
        size = self.size
        by_class = _latin(rng, size.classes, *shape)[size.owners]
        by_slot = _latin(rng, int(self._slots[-1]) + 1, *shape)[self._slots]
        return np.stack([by_class, _latin(rng, size.components, *shape), by_slot])

    def _draw_label_patterns(self, rng: np.random.Generator) -> Floats:
        """The patterns of the labels: each place on a line favours the label nearest to it."""
        places = self._draw_patterns(rng, self.size.categorical)[..., None]
        n_labels = self.layout.label_counts[:, None]
        label_places = 2 * np.arange(self.layout.has_label.shape[1]) / (n_labels - 1) - 1
        return np.asarray(-np.abs(places - label_places) * (n_labels - 1) / 2)

    def mixture(self, theta: Floats) -> Mixture:
        # Reflecting at the ends keeps a slope for CMA-ES everywhere, which clipping would not.
        knobs = Knobs(*np.abs((theta[:N_KNOBS] + 1) % 2 - 1).tolist())
        details = np.zeros(N_KNOBS + self.n_details)
        details[: len(theta)] = theta
        _, shares, weights, shifts, stretches, blends, labels = np.split(details, self._splits)

        lengths = np.array([_length(knob, 40) for knob in knobs[2:5]])
        gains = np.exp(-6 * knobs.focus**2 * self._ranks)
        noise = np.exp(4 * knobs.tails**2 * self._depths)
        noise[self.layout.owners > 0] *= np.exp(
            16 * (knobs.minority_spread - 0.5) ** 3 + 2 * knobs.minority_spread - 1
        )
        n_continuous = self.size.continuous
        means = _combine(self._patterns, lengths, gains[:n_continuous])
        means += shifts.reshape(means.shape) * np.hypot(1, np.hypot.reduce(lengths) / 2)
        widths = noise[:, None] * np.exp(np.clip(stretches, -4, 4)).reshape(means.shape)
        shapes = (
            _length(knobs.correlation, 60) * self._shared_axis + _length(knobs.twist, 20) * self._own_axes
        )

        logits = (
            _combine(self._label_patterns, 2 * lengths, gains[n_continuous:, None]) / noise[:, None, None]
        )
        logits += 3 * labels.reshape(logits.shape) - _length(knobs.label_skew, 30) * np.arange(
            logits.shape[2]
        )
        blend = np.eye(n_continuous)
        blend[: self._blended, : self._blended] += blends.reshape(self._blended, self._blended)
        masses = np.exp(np.clip(2 * weights, -20, 20) - 8 * knobs.rarity**2 * self._depths)
        return Mixture(
            self._class_shares(knobs, shares),
            self.layout.owners,
            self.layout.within_class(masses),
            means @ blend,
            (np.eye(n_continuous) + shapes) * widths[:, None, :] @ blend,
            self.layout.label_counts,
            self.layout.label_probabilities(logits),
        )

    def _class_shares(self, knobs: Knobs, details: Floats) -> Floats:
        size = self.size
        if self._counts is not None:
            return self._counts / size.rows
        logits = details - STEEPNESS * knobs.imbalance**2 * np.arange(size.classes) / (size.classes - 1)
        logits[0] += 9 * knobs.dominance**2
        return apportion(softmax(logits), size.rows, size.least_per_class) / size.rows


def _combine(patterns: Floats, lengths: Floats, gains: Floats) -> Floats:
    """Sum the scaled patterns. Only those that tell classes apart fade from one attribute to the next."""
    return np.asarray(
        (lengths[0] * patterns[0] + lengths[1] * patterns[1]) * gains + lengths[2] * patterns[2]
    )
