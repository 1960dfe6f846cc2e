"""The mixtures around a fitted one: a few knobs that shape it, then details for each attribute and class."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.data import Dataset
from isgen.generator.lookalike.fitting import Coded, Estimate
from isgen.generator.model.challenges import NO_CHALLENGES
from isgen.generator.model.mixture import Mixture, apportion, softmax
from isgen.generator.model.sampling import Draws, sample
from isgen.generator.model.table import Margin, Schema
from isgen.generator.quality import LEAST_PER_CLASS

MOST_DETAILS = 16
"""Of attributes, and of classes. The others share details, in turn."""


class Knobs(NamedTuple):
    """The knobs that reshape a fitted mixture. Each changes nothing at 0, and most are logarithms."""

    separation: float
    """The distance between the classes' centres."""
    label_separation: float
    scatter: float
    """How far a class's components lie from its centre."""
    label_scatter: float
    individuality: float
    """How much the components' covariances differ."""
    independence: float
    """How much of the noise is each attribute's own."""
    focus: float
    """How much of the signal is held in the attributes that have the most."""
    strays: float
    """The share of rows that might be of any class."""
    minority_spread: float
    evenness: float
    """How evenly each column's values fill its range. Only a move uses this and the next two."""
    imbalance: float
    dominance: float


N_KNOBS = len(Knobs._fields)
MOVING_KNOBS, SHARE_KNOBS = slice(N_KNOBS - 3, N_KNOBS), slice(N_KNOBS - 2, N_KNOBS)


class Family:
    """The mixtures around a fitted one. θ is the knobs, then the details."""

    def __init__(self, original: Dataset, coded: Coded, fit: Estimate, has_strays: bool) -> None:
        self._coded, self._fit, self._has_strays = coded, fit, has_strays
        self._names = original.classes, original.class_name
        self._least = int(min(original.class_counts.min(), LEAST_PER_CLASS + 2))
        owners = fit.layout.owners
        self._masses = fit.class_shares[owners] * fit.weights
        by_class = (owners == np.arange(original.n_classes)[:, None]) * fit.weights

        self._centres = by_class @ fit.means
        chances = np.exp(fit.log_chances)
        self._class_logits = np.log(np.tensordot(by_class, chances, 1))
        self._overall_logits = np.log(np.tensordot(self._masses, chances, 1))
        label_signal = np.exp(self._class_logits) * (self._class_logits - self._overall_logits)
        signal = fit.class_shares @ np.hstack([self._centres**2 / 2, label_signal.sum(axis=2)])
        self._ranks: Ints = np.argsort(np.argsort(-signal, kind="stable"))
        self._n_gains = min(len(signal), MOST_DETAILS), min(original.n_classes, MOST_DETAILS)
        self.n_parameters = N_KNOBS + sum(self._n_gains)

        self._pooled_root = np.tensordot(self._masses, fit.roots, 1)
        between = (fit.means * np.sqrt(self._masses)[:, None]) @ fit.basis.T
        widths, axes = np.linalg.eigh(self._pooled_root @ self._pooled_root + between.T @ between)
        self._whole_root = (axes * np.sqrt(np.maximum(widths, 0))) @ axes.T

    def mixture(self, theta: Floats, rows: int) -> Mixture:
        fit, theta = self._fit, np.clip(theta, -4, 4)
        knobs, owners, continuous = Knobs(*theta[:N_KNOBS].tolist()), fit.layout.owners, fit.means.shape[1]
        by_attribute, by_class = np.split(theta[N_KNOBS:], [self._n_gains[0]])
        gains = by_attribute[self._ranks % len(by_attribute)] + knobs.focus * (
            0.6 - 1.6 * np.tanh(self._ranks / 3)
        )
        gains = np.exp(np.clip(gains + np.resize(by_class, len(fit.class_shares))[owners, None], -4, 3))

        centres, logits = self._centres[owners], self._class_logits[owners]
        means = np.exp(knobs.separation) * gains[:, :continuous] * centres
        means += np.exp(knobs.scatter) * (fit.means - centres)
        apart = np.exp(knobs.label_separation) * gains[:, continuous:, None] * (logits - self._overall_logits)
        logits = self._overall_logits + apart + np.exp(knobs.label_scatter) * (fit.log_chances - logits)

        roots = self._pooled_root + min(np.exp(knobs.individuality), 3) * (fit.roots - self._pooled_root)
        factors, residuals = _decorrelated(roots, fit.basis, fit.residuals, knobs.independence)
        widths = np.where(owners == fit.class_shares.argmax(), 1, np.exp(knobs.minority_spread / 2))
        model = Mixture(
            self._class_shares(knobs, rows),
            owners,
            fit.weights,
            means,
            factors * widths[:, None, None],
            fit.layout.label_counts,
            fit.layout.label_probabilities(logits),
            residuals * widths[:, None],
            fit.missing,
        )
        return self._with_strays(model, 0.5 * np.tanh(knobs.strays / 3) ** 2) if self._has_strays else model

    def schema(self, model: Mixture, draws: Draws, theta: Floats) -> Schema:
        """The look-alike's columns, whose margins give a sample of these draws the original's values."""
        coded = self._coded
        counts = NO_CHALLENGES.class_counts(self._fit.class_shares, draws.rows)
        latent = np.sort(sample(model, draws, counts)[0][: model.continuous], axis=1)
        places = coded.levels * (draws.rows - 1)
        below = np.minimum(places.astype(np.int64), draws.rows - 2)
        knots = latent[:, below] + (places - below) * (latent[:, below + 1] - latent[:, below])
        values = _evened(coded.quantiles, coded.levels, Knobs(*theta[:N_KNOBS]).evenness)
        margins = map(Margin, np.maximum.accumulate(knots, axis=1), values, coded.decimals)
        fitted = (
            replace(column, margin=margin) for column, margin in zip(coded.columns, margins, strict=False)
        )
        return Schema((*fitted, *coded.columns[model.continuous :]), *self._names)

    def _class_shares(self, knobs: Knobs, rows: int) -> Floats:
        shares = self._fit.class_shares
        if knobs.imbalance == knobs.dominance == 0:
            return shares
        logits = np.exp(knobs.imbalance) * np.log(shares)
        logits[shares.argmax()] += 2 * knobs.dominance
        least = min(self._least, rows // len(shares))
        spare = np.maximum(softmax(logits) * rows - least, 1e-9)
        return apportion(spare / spare.sum(), rows, least) / rows

    def _with_strays(self, model: Mixture, share: float) -> Mixture:
        """One more component for each class, the same for all, that covers the whole table."""
        fit, classes = self._fit, len(model.class_shares)

        def joined(own: Floats, whole: Floats | None = None) -> Floats:
            whole = np.tensordot(self._masses, own, 1) if whole is None else whole
            return np.concatenate([own, np.broadcast_to(whole, (classes, *whole.shape))])

        assert model.residuals is not None
        return Mixture(
            model.class_shares,
            np.append(model.owners, np.arange(classes)),
            np.append((1 - share) * model.weights, np.full(classes, share)),
            joined(model.means),
            joined(model.factors, self._whole_root @ fit.basis),
            model.label_counts,
            joined(model.label_probabilities),
            joined(model.residuals),
            None if model.missing is None else np.minimum(joined(model.missing), 1),
        )


def _decorrelated(roots: Floats, basis: Floats, residuals: Floats, amount: float) -> tuple[Floats, Floats]:
    """Move noise from the shared directions to each attribute or, below 0, into the strongest directions."""
    if amount < 0:
        strengths = np.exp(amount * np.linspace(0, 1, len(basis)))
        return roots @ (basis * strengths[:, None]), residuals * np.exp(amount)
    factors, moved = roots @ basis, np.tanh(amount / 2)
    return factors * np.sqrt(1 - moved), np.sqrt(residuals**2 + moved * (factors**2).sum(axis=1))


def _evened(quantiles: Floats, levels: Floats, amount: float) -> Floats:
    """Quantiles moved towards an even spread over their range or, below 0, crowded at its lower end."""
    if amount == 0:
        return quantiles
    low, high = quantiles[:, :1], quantiles[:, -1:]
    shares = (quantiles / 2 - low / 2) / (high / 2 - low / 2)
    shares = shares + np.tanh(amount) * (levels - shares) if amount > 0 else shares ** (1 - max(amount, -2))
    return np.maximum.accumulate(np.clip(low * (1 - shares) + high * shares, low, high), axis=1)
