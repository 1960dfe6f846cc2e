"""The mixtures around a fitted one: a few knobs that shape it, then details for each attribute and class."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen.data import Dataset
from isgen.generator.lookalike.fitting import Coded, Estimate
from isgen.generator.model.challenges import NO_CHALLENGES
from isgen.generator.model.mixture import Mixture
from isgen.generator.model.sampling import Draws, sample
from isgen.generator.model.table import Column, Margin, Schema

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
    overlap: float
    """Up to 1, where the classes coincide. Below 0 they move apart. Matching leaves this at 0."""


N_KNOBS = len(Knobs._fields)
OVERLAP = Knobs._fields.index("overlap")


class FittedModels:
    """The mixtures around a fitted one. θ is the knobs, then the details."""

    def __init__(self, original: Dataset, coded: Coded, fit: Estimate, has_strays: bool) -> None:
        self._coded, self._fit, self._has_strays = coded, fit, has_strays
        self._schema = Schema(
            coded.columns, original.classes, original.class_name, coded.rules, original.style
        )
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

    def mixture(self, theta: Floats) -> Mixture:
        fit, theta = self._fit, np.clip(theta, -4, 4)
        knobs, owners, continuous = Knobs(*theta[:N_KNOBS].tolist()), fit.layout.owners, fit.means.shape[1]
        by_attribute, by_class = np.split(theta[N_KNOBS:], [self._n_gains[0]])
        gains = by_attribute[self._ranks % len(by_attribute)] + knobs.focus * (
            0.6 - 1.6 * np.tanh(self._ranks / 3)
        )
        gains -= min(knobs.overlap, 0)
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
            fit.class_shares,
            owners,
            fit.weights,
            means,
            factors * widths[:, None, None],
            fit.layout.label_counts,
            fit.layout.label_probabilities(logits),
            residuals * widths[:, None],
            fit.missing,
        )
        if self._has_strays:
            model = self._with_strays(model, 0.5 * np.tanh(knobs.strays / 3) ** 2)
        return _overlapping(model, fit.basis, min(knobs.overlap, 1)) if knobs.overlap > 0 else model

    def schema(self, model: Mixture, draws: Draws) -> Schema:
        """The look-alike's columns, whose margins give a sample of these draws the original's values."""
        columns, counts = self._coded.columns, NO_CHALLENGES.class_counts(self._fit.class_shares, draws.rows)
        latent, ranks = (
            np.sort(sample(model, draws, counts)[0][: model.continuous]),
            np.linspace(0, 1, draws.rows),
        )
        fitted = (
            Column(
                column.name,
                column.position,
                Margin(np.maximum.accumulate(np.interp(own.levels, ranks, values)), *own[1:]),
            )
            for column, own, values in zip(columns, self._coded.distributions, latent, strict=False)
        )
        return replace(self._schema, columns=(*fitted, *columns[model.continuous :]))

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


def _overlapping(model: Mixture, basis: Floats, share: float) -> Mixture:
    """Replace this share of every component's variation by that of the whole table.

    The classes move together, while the table's covariances and its labels' frequencies stay as they are.
    """
    assert model.residuals is not None
    masses = model.class_shares[model.owners] * model.weights

    def blended(own: Floats) -> Floats:
        return np.asarray((1 - share) * own + share * np.tensordot(masses, own, 1))

    offsets = model.means - masses @ model.means
    along, factors = offsets @ basis.T, model.factors @ basis.T
    covariances = blended(factors.mT @ factors) + share * (along.T * masses) @ along
    widths, axes = np.linalg.eigh(covariances)
    return replace(
        model,
        means=model.means - (1 - np.sqrt(1 - share)) * offsets,
        factors=(axes * np.sqrt(np.maximum(widths, 0))[:, None]) @ axes.mT @ basis,
        residuals=np.sqrt(blended(model.residuals**2) + share * masses @ (offsets - along @ basis) ** 2),
        label_probabilities=blended(model.label_probabilities),
        missing=None if model.missing is None else np.minimum(blended(model.missing), 1),
    )
