"""The models that the default method and a duel search among: a few knobs around one random pattern."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen.generator.model.challenges import falling_counts
from isgen.generator.model.mixture import (
    LEAST_BEND,
    ClassRules,
    Mixture,
    MixtureLayout,
    Recording,
    Size,
    Thresholds,
    Waves,
    apportion,
    scored_labels,
    softmax,
)
from isgen.generator.model.sampling import proposals


class Knobs(NamedTuple):
    """The numbers that shape a model, each from 0 to 1. At 0 a knob does nothing, except ``spread``."""

    imbalance: float = 0
    """How steeply class sizes fall from the first class to the last."""
    dominance: float = 0
    """How far the first class outnumbers all the others."""
    separation: float = 0
    """The distance between the classes' centres."""
    scatter: float = 0
    """How far a class's components lie from its centre."""
    spread: float = 0.5
    """The other classes' noise against the first's. They are equal at 0.5."""
    twist: float = 0
    """Correlations that are each class's own."""
    linear: float = 0
    """The strength of the linear rule."""
    thresholds: float = 0
    """The strength of the threshold rules."""
    smooth: float = 0
    """The strength of the smooth rule."""
    focus: float = 0
    """How much of the signal is held in a few attributes."""
    redundancy: float = 0
    """How far the classes differ along what the attributes share, so that these repeat each other."""
    correlation: float = 0
    """Correlations that all classes share."""
    clustering: float = 0
    """The distance between clusters that all classes share."""
    tails: float = 0
    """How much wider and rarer each further component of a class is."""
    uneven_labels: float = 0
    """How much the labels of an attribute differ in frequency."""
    coarseness: float = 0
    """How few different values a number takes."""
    skew: float = 0
    """How long the numbers' tails are on one side."""
    floors: float = 0
    """The share of the numbers that have many rows on their lowest or highest value."""


class ExtraKnobs(NamedTuple):
    """What a duel may set besides the knobs. The features do not see the first, and hardly see the second."""

    units: float | None = None
    """The deviation of the numbers' scales, in powers of ten. By default it is as in some real table."""
    single_conditions: bool = False
    """Whether each threshold rule tests one attribute, so that the rules hold no interaction."""


N_KNOBS = len(Knobs._fields)
_USUAL_EXTRAS = ExtraKnobs()
STEEPNESS = 5
"""The logarithm of the ratio of class sizes when the knob ``imbalance`` is at 1."""
_FACTOR_STRENGTHS = np.array([1, 0.75, 0.55, 0.4])
_THRESHOLD_RULES, _CONDITIONS, _WAVES = 8, 3, 6
_PILOT_ROWS, _PILOT_PER_CLASS = 400, 12
_OPEN = 1e11
"""A floor or a ceiling that no value reaches."""


def _length(knob: float, most: float) -> float:
    """A knob as a length from 0 to ``most``, evenly near zero and by equal factors further up."""
    return float(most * np.sinh(5 * knob) / np.sinh(5))


def _evenly(rng: np.random.Generator, count: int, *shape: int) -> Floats:
    """Evenly spaced values in a new order for each column, so that every seed gives a like spread."""
    values = np.linspace(-1, 1, count) if count > 1 else np.zeros(1)
    return values[rng.random((count, *shape)).argsort(axis=0)]


def _unit(vectors: Floats, axis: int) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=axis, keepdims=True), 1e-9))


class KnobModels:
    """The models of one size around one random pattern. θ is the knobs, and optionally the details.

    The details shift single components and columns. They help where many features must match at once.
    """

    def __init__(self, size: Size, imbalance: float | None, rng: np.random.Generator) -> None:
        """An ``imbalance`` fixes the class shares, which the knobs otherwise set."""
        self.size = size
        self._counts = None if imbalance is None else falling_counts(imbalance, size.classes, size.rows)
        # Two thirds of the corpus's categorical attributes have two labels.
        has_fewest = rng.random(size.categorical) < 0.55
        self.layout = MixtureLayout(
            size.owners, np.where(has_fewest, size.labels[0], size.draw_label_counts(rng))
        )
        slots = np.arange(size.components) // size.classes
        self._depths = slots / max(slots[-1], 1)
        self.ranks = rng.permutation(size.attributes)
        """Each attribute's place by importance."""
        self._factors = _FACTOR_STRENGTHS[: size.continuous, None]

        # Where the classes, their components and the shared clusters lie, by attribute and by factor.
        width = size.attributes + len(self._factors)
        self._patterns = np.stack(
            [
                _evenly(rng, size.classes, width)[size.owners],
                _evenly(rng, size.components, width),
                _evenly(rng, int(slots[-1]) + 1, width)[slots],
            ]
        )
        # An attribute leans on one factor most, and some attributes far more than others.
        shape = len(self._factors), size.continuous
        self._directions = _unit(self._factors * (rng.standard_normal(shape) + 0.5) ** 3, axis=0)
        self._leanings = np.exp(_evenly(rng, size.continuous))
        self._twists = rng.choice([-1.0, 1.0], (size.classes, *shape))[size.owners] * np.abs(self._directions)

        has_label = self.layout.has_label
        order = np.where(has_label, rng.random(has_label.shape), 2).argsort(axis=1).argsort(axis=1)
        self.label_scores = has_label * (2 * order / (self.layout.label_counts[:, None] - 1) - 1)
        rarities = np.where(has_label, rng.random(has_label.shape), 2).argsort(axis=1).argsort(axis=1)
        self._rarities = np.log1p(rarities) * rng.exponential(size=(size.categorical, 1))

        self._columns = _ColumnPattern(size.continuous, rng)
        self._rules = _RulePattern(size, rng)
        per_component = size.components * size.continuous
        lengths = [size.classes, size.components, per_component, per_component, self._directions.size]
        self._splits = np.cumsum([N_KNOBS, *lengths, 2 * size.continuous])
        self.n_details = int(self._splits[-1]) + size.components * has_label.size - N_KNOBS

    def mixture(self, theta: Floats, extras: ExtraKnobs = _USUAL_EXTRAS) -> Mixture:
        # Reflecting at the ends keeps a slope for CMA-ES everywhere, which clipping would not.
        knobs = Knobs(*np.abs((theta[:N_KNOBS] + 1) % 2 - 1).tolist())
        details = np.zeros(N_KNOBS + self.n_details)
        details[: len(theta)] = theta
        _, shares, weights, shifts, stretches, loadings, shapes, labels = np.split(details, self._splits)
        owners, continuous = self.layout.owners, self.size.continuous

        class_shares = self._class_shares(knobs, shares)
        weights = self.layout.within_class(
            np.exp(np.clip(2 * weights, -20, 20) - 3 * knobs.tails * self._depths)
        )
        importance = _unit((1.0 + self.ranks) ** (-3 * knobs.focus**1.5), axis=0)
        lengths = np.array([_length(knobs.separation, 50), _length(knobs.scatter, 60)])
        lengths = np.append(lengths, _length(knobs.clustering, 25))
        noise = np.exp(3 * knobs.tails**2 * self._depths)
        noise[owners > 0] *= np.exp(16 * (knobs.spread - 0.5) ** 3 + 2 * knobs.spread - 1)

        shared = _length(knobs.correlation, 40) * self._leanings * self._directions
        shared = shared + loadings.reshape(shared.shape)
        factors = shared + _length(knobs.twist, 20) * self._twists
        means = self._means(knobs, lengths, importance, weights, np.hypot(1, np.linalg.norm(shared, axis=0)))
        means += shifts.reshape(means.shape) * np.hypot(1, means.std(axis=0))
        residuals = noise[:, None] * np.exp(np.clip(stretches, -4, 4)).reshape(means.shape)
        factors = factors * residuals[:, None, :]

        # Each attribute gets a mean of 0 and a variance of 1, which the recording expects.
        masses = class_shares[owners] * weights
        means -= masses @ means
        deviations = np.sqrt(masses @ (means**2 + residuals**2 + (factors**2).sum(axis=1)))

        logits = self._label_logits(lengths, importance[continuous:]) / noise[:, None, None]
        logits += 3 * labels.reshape(logits.shape) - 8 * knobs.uneven_labels**1.5 * self._rarities
        model = Mixture(
            class_shares,
            owners,
            weights,
            means / deviations,
            factors / deviations,
            self.layout.label_counts,
            self.layout.label_probabilities(logits),
            residuals / deviations,
            recording=self._columns.recording(knobs, extras.units, *np.split(shapes, 2)),
        )
        by_class = self._patterns[0, : self.size.classes, : self.size.attributes]
        rules = self._rules.rules(knobs, extras, model, importance, by_class, self.label_scores)
        return replace(model, rules=rules)

    def _class_shares(self, knobs: Knobs, details: Floats) -> Floats:
        size = self.size
        if self._counts is not None:
            return self._counts / size.rows
        logits = details - STEEPNESS * knobs.imbalance**2 * np.arange(size.classes) / (size.classes - 1)
        logits[0] += 9 * knobs.dominance**2
        return apportion(softmax(logits), size.rows, size.least_per_class) / size.rows

    def _means(
        self, knobs: Knobs, lengths: Floats, importance: Floats, weights: Floats, widths: Floats
    ) -> Floats:
        size, owners = self.size, self.layout.owners
        by_class, own, clusters = self._patterns
        # Scatter leaves a class's centre where it is, so that only a curved boundary can use it.
        centres = ((owners == np.arange(size.classes)[:, None]) * weights) @ own
        signal = lengths[0] * by_class + lengths[1] * (own - centres[owners])
        gains = importance[: size.continuous]
        direct = signal[:, : size.continuous] * gains
        through_factors = signal[:, size.attributes :] * self._factors.T @ self._directions
        through_factors *= widths * np.sqrt(gains / np.sqrt(size.attributes))
        apart = np.sqrt(1 - knobs.redundancy) * direct + np.sqrt(knobs.redundancy) * through_factors
        return np.asarray(apart + lengths[2] * clusters[:, : size.continuous] * self._leanings / 2)

    def _label_logits(self, lengths: Floats, importance: Floats) -> Floats:
        """Each place in a pattern favours the label whose score is nearest to it."""
        places = self._patterns[:, :, self.size.continuous : self.size.attributes, None]
        nearness = -np.abs(places - self.label_scores) * (self.layout.label_counts[:, None] - 1)
        signal = lengths[0] * nearness[0] + lengths[1] * nearness[1]
        return np.asarray(signal * importance[:, None] + lengths[2] * nearness[2] / 2)


class _ColumnPattern:
    """How the numbers of one table differ from each other. The constants follow the corpus's columns."""

    def __init__(self, count: int, rng: np.random.Generator) -> None:
        self._fineness = rng.normal(0, rng.uniform(0.15, 0.8), count)
        self._bends = rng.lognormal(0, 0.6, count) * np.where(rng.random(count) < 0.8, 1, -0.6)
        self._floor_turns = (_evenly(rng, count) + 1) / 2 * 0.9 + rng.uniform(0.01, 0.09, count)
        self._cuts = rng.uniform(-1.3, 0.8, count)
        # Some real columns, such as years and ages, fill their range evenly.
        is_flat = rng.random(count) < rng.uniform(0, 0.45)
        self._flatness = np.where(is_flat, rng.uniform(0.4, 0.9, count), LEAST_BEND)
        self._has_ceiling = rng.random(count) < 0.3
        # A quarter of real columns start at zero, and one in fourteen has negative values.
        self._distances = np.where(rng.random(count) < 0.4, 0, rng.lognormal(0.3, 1.1, count))
        self._is_signed = rng.random(count) < (0.6 if rng.random() < 0.1 else 0.02)
        self._magnitude, self._units = rng.normal(0.6, 0.5), rng.uniform(0.1, 0.9)
        self._magnitudes = rng.standard_normal(count)

    def recording(
        self, knobs: Knobs, units: float | None, more_bend: Floats, more_flatness: Floats
    ) -> Recording:
        flatness = np.clip(self._flatness + more_flatness, LEAST_BEND, 1)
        bends = np.clip(1.3 * knobs.skew**1.5 * self._bends + more_bend, -1.2, 1.8)
        bends = np.where(np.abs(bends) < LEAST_BEND, LEAST_BEND, bends)
        # The logarithm of the recorded values to one deviation: from a thousand down to about one.
        fineness = np.clip(3 * (1 - knobs.coarseness) + self._fineness * min(3 * knobs.coarseness, 1), 0, 4)
        gains = 10**fineness

        def units_at(gaussian: Floats | float) -> Floats:
            return np.asarray(gains * np.expm1(bends * np.tanh(flatness * gaussian) / flatness) / bends)

        is_cut, is_long_below = self._floor_turns < knobs.floors, bends < 0
        lowest = units_at(np.where(is_cut & ~is_long_below, self._cuts, -3.2))
        highest = units_at(np.where(is_long_below, -self._cuts, 1.6))
        # A number that is cut or strongly skewed is mostly a count or an amount, which starts at zero.
        distances = np.where(is_cut | (bends > 0.5), 0, gains * self._distances)
        origins = np.where(self._is_signed & ~is_cut, 0, distances - lowest)
        floors = np.where(self._is_signed & ~is_cut, -_OPEN, 0)
        ceilings = np.maximum(np.rint(origins + highest), 2)
        ceilings = np.where(is_cut & (is_long_below | self._has_ceiling), ceilings, _OPEN)
        magnitudes = self._magnitude + (self._units if units is None else units) * self._magnitudes
        decimals = np.clip(np.rint(fineness - magnitudes), 0, 5).astype(np.int64)
        return Recording(flatness, bends, gains, origins, floors, ceilings, decimals)


class _RulePattern:
    """The random part of the rules. A pilot sample of the mixture gives them their cuts and their scale."""

    def __init__(self, size: Size, rng: np.random.Generator) -> None:
        shape = _THRESHOLD_RULES, _CONDITIONS
        self._picks = rng.random(shape)
        self._depths = rng.integers(1, _CONDITIONS + 1, (_THRESHOLD_RULES, 1))
        self._coverage = rng.uniform(0.15, 0.6, shape)
        self._kinds = rng.integers(3, size=shape)
        self._threshold_effects = _evenly(rng, size.classes, _THRESHOLD_RULES).T * rng.uniform(
            0.4, 1, (shape[0], 1)
        )
        self._wave_weights = rng.standard_normal((size.attributes, _WAVES))
        self._frequencies, self._phases = rng.uniform(0.8, 2, _WAVES), rng.uniform(0, 2 * np.pi, _WAVES)
        self._wave_effects = _evenly(rng, size.classes, _WAVES).T
        per_class = max(_PILOT_ROWS // size.classes, _PILOT_PER_CLASS)
        self._classes: Ints = np.repeat(np.arange(size.classes), per_class)
        self._seed = int(rng.integers(2**32))

    def rules(
        self,
        knobs: Knobs,
        extras: ExtraKnobs,
        model: Mixture,
        importance: Floats,
        by_class: Floats,
        label_scores: Floats,
    ) -> ClassRules:
        if knobs.linear == knobs.thresholds == knobs.smooth == 0:
            return ClassRules.indifferent(label_scores, *by_class.shape)
        rows, _ = proposals(model, self._classes, np.arange(len(self._classes)), self._seed)
        inputs, masses = scored_labels(rows, label_scores), model.class_shares[self._classes]
        masses = masses / masses.sum()
        centres = masses @ inputs
        # An attribute that hardly varies in the pilot must not get a weight that its rare values blow up.
        deviations = np.maximum(np.sqrt(masses @ (inputs - centres) ** 2), 0.15 * np.ptp(inputs, axis=0))
        deviations[np.ptp(inputs, axis=0) == 0] = np.inf

        thresholds = self._thresholds(inputs, importance, np.where(extras.single_conditions, 1, self._depths))
        directions = self._wave_weights * (importance / deviations)[:, None]
        directions *= self._frequencies / np.maximum(
            np.sqrt(masses @ ((inputs - centres) @ directions) ** 2), 0.3
        )
        waves = Waves(directions, self._phases - centres @ directions)

        parts = (
            (knobs.linear, inputs, (importance / deviations)[:, None], by_class.T),
            (knobs.thresholds, thresholds.hold(inputs), 1, self._threshold_effects),
            (knobs.smooth, waves.heights(inputs), 1, self._wave_effects),
        )
        effects, scores, offsets = [], np.zeros((len(rows), len(by_class))), np.zeros(len(by_class))
        for knob, terms, gains, pattern in parts:
            usual = masses @ terms
            effect = gains * (pattern + 2 * self._leanings(terms, masses))
            effect -= effect.mean(axis=1, keepdims=True)
            raw = (terms - usual) @ effect
            scale = _length(knob, 40) / max(float(np.sqrt(masses @ (raw**2).mean(axis=1))), 0.05)
            effects.append(scale * effect)
            scores, offsets = scores + scale * raw, offsets - usual @ effects[-1]

        balancing = _balancing_offsets(scores, masses, model.class_shares)
        own = softmax(scores + balancing)[np.arange(len(rows)), self._classes]
        peaks = np.maximum(own.reshape(len(by_class), -1).max(axis=1), 0.01)
        linear, steps, smooth = effects
        return ClassRules(label_scores, linear, thresholds, steps, waves, smooth, offsets + balancing, peaks)

    def _thresholds(self, inputs: Floats, importance: Floats, depths: Ints) -> Thresholds:
        """A condition holds above a cut, up to one, or between two."""
        shares = np.cumsum(importance**2)
        attributes = np.minimum(np.searchsorted(shares / shares[-1], self._picks), len(shares) - 1)
        # A condition holds for more rows in a longer rule, so that the rule as a whole still holds for some.
        is_tested, coverage = np.arange(_CONDITIONS) < depths, self._coverage ** (1 / depths)
        starts = (1 - coverage) * self._kinds / 2
        values = np.sort(inputs[:, attributes], axis=0)

        def cut(share: Floats) -> Floats:
            """It lies below the largest value, or the condition would be the same for all rows."""
            places = (share * (len(values) - 1)).astype(np.int64)
            below_largest = np.where(values < values[-1], values, values[0]).max(axis=0)
            return np.asarray(np.minimum(np.take_along_axis(values, places[None], axis=0)[0], below_largest))

        above, up_to = cut(starts), cut(starts + coverage)
        has_top = is_tested & (self._kinds < 2) & ((self._kinds == 0) | (above < up_to))
        has_bottom = is_tested & (self._kinds > 0)
        return Thresholds(attributes, np.where(has_bottom, above, -np.inf), np.where(has_top, up_to, np.inf))

    def _leanings(self, terms: Floats, masses: Floats) -> Floats:
        """Terms by classes: how far each class's components already lie to one side, in deviations.

        The rules lean the same way, or they would reject nearly all that a well separated class proposes.
        """
        centred = terms - masses @ terms
        means = centred.reshape(self._classes[-1] + 1, -1, terms.shape[1]).mean(axis=1)
        return np.asarray(np.clip(means / np.sqrt(masses @ centred**2 + 1e-12), -2, 2).T)


def _balancing_offsets(scores: Floats, masses: Floats, shares: Floats) -> Floats:
    """Offsets with which the rules give each class about its share of the rows, by Sinkhorn's iteration.

    It would take long on sharp scores, so it runs on softened ones.
    """
    sharpness = max(float(np.sqrt(masses @ (scores**2).mean(axis=1))) / 3, 1)
    odds, factors = softmax(scores / sharpness) + 1e-12, np.ones(len(shares))
    for _ in range(12):
        factors = np.maximum(shares, 0.02) / ((masses / (odds @ factors)) @ odds)
    return np.asarray(sharpness * np.log(factors / factors.max()))
