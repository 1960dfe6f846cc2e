"""Estimate a mixture from a real table."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.generator import limits
from isgen.generator.lookalike.clusters import LABEL_PRIOR, CodedRows, memberships
from isgen.generator.lookalike.coding import Coded
from isgen.generator.model.mixture import MixtureLayout

MOST_DIRECTIONS = 40
"""The covariances are full within so many directions. Beyond them each attribute has its own noise."""
_VARIANCE_FLOOR = 0.002
_MOST_LABELS, _MOST_ROWS = 20, 5000

Members = list[tuple[Ints, Floats]]
"""For each component, its class's rows and their shares in it."""


@dataclass(frozen=True, eq=False)
class Estimate:
    """The parts of a mixture, in a form that knobs can blend."""

    layout: MixtureLayout
    class_shares: Floats
    weights: Floats
    means: Floats
    basis: Floats
    """Directions by continuous attributes."""
    roots: Floats
    """The symmetric root of each component's covariance in that basis, so a mean of roots is one too."""
    residuals: Floats
    log_chances: Floats
    missing: Floats | None


def estimate(
    coded: Coded, y: Ints, components: int | None, rng: np.random.Generator
) -> Generator[None, None, Estimate]:
    """Fit a mixture. Given ``components`` go to the classes in turn, and else each gets as many as help."""
    label_counts, classes = coded.label_counts, int(y.max()) + 1
    gaps = coded.gaps[:, coded.gaps.any(axis=0)].astype(np.int64)
    members, owners = [], []
    for label in range(classes):
        rows = np.flatnonzero(y == label)
        count = None if components is None else len(range(label, components, classes))
        clustered = CodedRows.of(
            coded.latent[rows], *_common_flags(np.hstack([coded.codes[rows], gaps[rows]]))
        )
        shares = yield from memberships(clustered, count, rng)
        if components is None:
            shares = shares[:, shares.sum(axis=0) >= min(1, shares.sum(axis=0).max())]
        members += [(rows, column + 1e-12) for column in shares.T]
        owners += [label] * shares.shape[1]

    layout = MixtureLayout(np.array(owners), label_counts)
    limits.check_model(len(owners) + classes, 0, len(label_counts), int(label_counts.max(initial=0)))
    sizes = np.array([weights.sum() for _, weights in members])
    means = np.array([weights @ coded.latent[rows] for rows, weights in members]) / sizes[:, None]
    missing = np.array([weights @ coded.gaps[rows] for rows, weights in members]) / sizes[:, None]
    return Estimate(
        layout,
        np.bincount(y) / len(y),
        layout.within_class(sizes),
        means,
        *_covariances(coded.latent, members, means, sizes),
        _log_chances(coded.codes, members, layout),
        np.minimum(missing, 1) if coded.gaps.any() else None,
    )


def _common_flags(codes: Ints) -> tuple[Floats, Ints]:
    """A flag for each common label of the attributes that vary, and the attribute of each flag."""
    blocks = [np.empty((len(codes), 0), dtype=np.bool_)]
    for column in codes.T:
        labels, counts = np.unique(column[column >= 0], return_counts=True)
        if len(labels) > 1:
            blocks.append(column[:, None] == labels[np.argsort(-counts, kind="stable")[:_MOST_LABELS]])
    widths = [block.shape[1] for block in blocks[1:]]
    return np.hstack(blocks).astype(np.float64), np.repeat(np.arange(len(widths)), widths)


def _covariances(
    latent: Floats, members: Members, means: Floats, sizes: Floats
) -> tuple[Floats, Floats, Floats]:
    """The basis, the roots and the residuals. A small component leans on what all components share."""
    within = latent.copy()
    for (rows, weights), mean in zip(members, means, strict=True):
        within[rows] -= weights[:, None] * mean
    basis = np.linalg.svd(within[:: 1 + len(within) // _MOST_ROWS], full_matrices=False)[2]
    basis = basis[: min(MOST_DIRECTIONS, max(len(latent) // 4, 4))]
    scatters, leftovers = [], []
    for (rows, weights), mean in zip(members, means, strict=True):
        offsets = (latent[rows] - mean) * np.sqrt(weights)[:, None]
        along = offsets @ basis.T
        scatters.append(along.T @ along)
        leftovers.append(((offsets - along @ basis) ** 2).sum(axis=0))

    prior = 1 + len(basis) / 3
    covariances, variances = (
        ((sums + prior * sums.sum(axis=0) / len(latent)).T / (sizes + prior)).T
        for sums in (np.array(scatters), np.array(leftovers))
    )
    widths, axes = np.linalg.eigh(covariances)
    roots = (axes * np.sqrt(np.maximum(widths, 0))[:, None]) @ axes.mT
    return basis, roots, np.sqrt(variances + _VARIANCE_FLOOR)


def _log_chances(codes: Ints, members: Members, layout: MixtureLayout) -> Floats:
    counts = np.zeros((len(members), *layout.has_label.shape))
    for own, (rows, weights) in zip(counts, members, strict=True):
        for tally, column in zip(own, codes[rows].T, strict=True):
            tally += np.bincount(column + 1, weights, len(tally) + 1)[1:]
    overall = counts.sum(axis=0) / counts.sum(axis=(0, 2))[:, None]
    masses = counts + LABEL_PRIOR / 2 * overall
    return np.asarray(np.log(np.maximum(masses / masses.sum(axis=2, keepdims=True), 1e-12)))
