"""Fit a mixture to a real table: code its columns, cluster each class's rows, and estimate the components."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import scipy

from isgen._support.arrays import Bools, Floats, Ints
from isgen.data import Dataset
from isgen.generator import settings
from isgen.generator.lookalike.margins import Distribution, decimals_of
from isgen.generator.model.column_rules import ColumnRule, Order
from isgen.generator.model.mixture import MixtureLayout, softmax
from isgen.generator.model.table import Column

FEW_VALUES = 5
"""A numeric column with no more values than this is modelled as labels."""

COUNTS = (1, 2, 3, 5, 8, 12, 18, 27, 40)
"""The numbers of components that are tried in turn, until two in a row do no better on held-out rows."""
ROWS_PER_COMPONENT = 12
LABEL_PRIOR = 1.0
"""In rows: how far a component's label probabilities are drawn towards its class's."""
_DIRECTIONS, _ITERATIONS, _MOST_CLUSTERED_ROWS = 12, 25, 2500
_CLUSTER_VARIANCE_FLOOR = 0.01
MOST_DIRECTIONS = 40
"""The covariances are full within so many directions. Beyond them each attribute has its own noise."""
_VARIANCE_FLOOR = 0.002
_MOST_LABELS, _MOST_ROWS = 20, 5000
Members = list[tuple[Ints, Floats]]
"""For each component, its class's rows and their shares in it."""


@dataclass(frozen=True, eq=False)
class Coded:
    columns: tuple[Column, ...]
    """The continuous ones, still without their margins, and then the categorical ones."""
    latent: Floats
    """Rows by continuous attributes. A gap holds another value of the same class."""
    codes: Ints
    """Rows by categorical attributes, with -1 for a gap."""
    gaps: Bools
    distributions: tuple[Distribution, ...]
    """Of the continuous attributes."""
    rules: tuple[ColumnRule, ...]

    @classmethod
    def of(cls, table: Dataset, rules: tuple[ColumnRule, ...], rng: np.random.Generator) -> Self:
        gaps, table = np.isnan(table.values), _with_differences(table, rules)
        continuous, categorical, codes = [], [], []
        for position, ((name, labels), values) in enumerate(
            zip(table.attributes, table.values.T, strict=True)
        ):
            distinct = np.unique(values[~np.isnan(values)])
            if labels is None and len(distinct) > FEW_VALUES:
                continuous.append(Column(name, position))
                continue
            names = labels and tuple(labels[int(code)] for code in distinct)
            categorical.append(
                Column(name, position, None, names, None if labels else tuple(distinct.tolist()))
            )
            codes.append(np.where(np.isnan(values), -1, np.searchsorted(distinct, values)))
        columns = (*continuous, *categorical)
        numbers = [table.values[:, column.position] for column in continuous]
        return cls(
            columns,
            np.reshape([_latent(values, table.y, rng) for values in numbers], (-1, table.n_rows)).T,
            np.array(codes, dtype=np.int64).reshape(-1, table.n_rows).T,
            gaps[:, [column.position for column in columns]],
            tuple(map(Distribution.of, numbers)),
            rules,
        )

    @property
    def label_counts(self) -> Ints:
        return np.asarray(self.codes.max(axis=0, initial=0) + 1)


def _with_differences(table: Dataset, rules: tuple[ColumnRule, ...]) -> Dataset:
    """A column that closely follows another, as a stay's end does its start, becomes their difference."""
    values = table.values.copy()
    for rule in rules:
        if isinstance(rule, Order) and rule.difference_within:
            difference = table.values[:, rule.target] - table.values[:, rule.source]
            values[:, rule.target] = np.where(rule.sign * difference < 0, np.nan, difference).round(
                max(rule.decimals, decimals_of(table.values[:, rule.source]))
            )
    return replace(table, values=values)


def _latent(values: Floats, y: Ints, rng: np.random.Generator) -> Floats:
    """A column made near normal: normal scores tame long tails, and its values keep gaps between clusters."""
    is_known = ~np.isnan(values)
    distinct, inverse, counts = np.unique(values[is_known], return_inverse=True, return_counts=True)
    scores = scipy.special.ndtri((np.cumsum(counts) - counts / 2) / counts.sum())[inverse]
    scaled = (distinct / np.abs(distinct).max())[inverse]
    tamed = np.clip(scaled, *np.quantile(scaled, [0.03, 0.97]))
    mixed = _standard(scores) + _standard(tamed)
    latent = np.zeros(len(values))
    latent[is_known] = _standard(mixed)
    for label in np.unique(y[~is_known]):
        donors, needy = latent[is_known & (y == label)], ~is_known & (y == label)
        latent[needy] = rng.choice(donors if len(donors) else latent[is_known], needy.sum())
    return latent


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / max(values.std(), 1e-300))


class CodedRows(NamedTuple):
    numbers: Floats
    flags: Floats
    """A column for each label, and all 0 for an attribute whose value is missing."""
    groups: Ints
    """The attribute of each flag."""

    @classmethod
    def of(cls, latent: Floats, flags: Floats, groups: Ints) -> Self:
        """The rows as clustering sees them, with only the main directions of the continuous attributes."""
        centred = latent - latent.mean(axis=0)
        if latent.shape[1] > _DIRECTIONS:
            centred = (
                centred
                @ np.linalg.svd(centred[:_MOST_CLUSTERED_ROWS], full_matrices=False)[2][:_DIRECTIONS].T
            )
        return cls(centred, flags, groups)

    def taken(self, rows: Ints) -> "CodedRows":
        return CodedRows(self.numbers[rows], self.flags[rows], self.groups)


def label_chances(counts: Floats, groups: Ints, prior: Floats) -> Floats:
    """Each component's chance of each label, from its counts of them."""
    masses = counts + LABEL_PRIOR * prior
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    return masses / np.add.reduceat(masses, starts, axis=-1)[..., groups] if len(groups) else masses


class _Clusters(NamedTuple):
    log_weights: Floats
    means: Floats
    covariances: Floats
    log_chances: Floats

    @classmethod
    def of(cls, rows: CodedRows, memberships: Floats) -> Self:
        numbers, width = rows.numbers, rows.numbers.shape[1]
        sizes = memberships.sum(axis=0) + 1e-9
        means = memberships.T @ numbers / sizes[:, None]
        offsets = numbers - means[:, None]
        scatters = (offsets * memberships.T[..., None]).mT @ offsets
        pooled = scatters.sum(axis=0) / len(numbers) + _CLUSTER_VARIANCE_FLOOR * np.eye(width)
        covariances = (scatters + (width + 2) * pooled) / (sizes + width + 2)[:, None, None]
        prior = label_chances(rows.flags.sum(axis=0), rows.groups, np.full(len(rows.groups), 0.3))
        chances = label_chances(memberships.T @ rows.flags, rows.groups, prior)
        return cls(np.log(sizes / sizes.sum()), means, covariances, np.log(chances))

    def log_densities(self, rows: CodedRows) -> Floats:
        """The weighted log density of each row in each component."""
        roots = np.linalg.cholesky(self.covariances)
        standard = (rows.numbers - self.means[:, None]) @ np.linalg.inv(roots).mT
        spreads = np.log(np.diagonal(roots, axis1=1, axis2=2)).sum(axis=1)
        gaussian = -0.5 * np.einsum("crd,crd->rc", standard, standard) - spreads
        return np.asarray(self.log_weights + gaussian + rows.flags @ self.log_chances.T)


def memberships(
    rows: CodedRows, count: int | None, rng: np.random.Generator
) -> Generator[None, None, Floats]:
    """Each row's share in each component. Yields after every fit, so that a long one can be cancelled."""
    shuffled = rng.permutation(len(rows.numbers))[:_MOST_CLUSTERED_ROWS]
    if count is None:
        count = yield from _best_count(rows, shuffled, rng)
    sample, fits = rows.taken(shuffled), []
    for _ in range(3 if count > 1 else 1):
        fits.append(_fit(sample, count, rng))
        yield
    best = max(fits, key=lambda fit: _likelihood(fit, sample))
    blocks = np.array_split(np.arange(len(rows.numbers)), 1 + len(rows.numbers) // _MOST_CLUSTERED_ROWS)
    return np.vstack([softmax(best.log_densities(rows.taken(block))) for block in blocks])


def _best_count(rows: CodedRows, shuffled: Ints, rng: np.random.Generator) -> Generator[None, None, int]:
    held_out, train = (rows.taken(part) for part in np.split(shuffled, [len(shuffled) // 4]))
    scores = {1: 0.0}
    for count in COUNTS:
        is_falling = max(scores, key=scores.__getitem__) not in list(scores)[-2:]
        if is_falling or count * ROWS_PER_COMPONENT > len(shuffled):
            break
        scores[count] = _likelihood(_fit(train, count, rng), held_out)
        yield
    return max(scores, key=scores.__getitem__)


def _likelihood(clusters: _Clusters, rows: CodedRows) -> float:
    return float(scipy.special.logsumexp(clusters.log_densities(rows), axis=1).sum())


def _fit(rows: CodedRows, count: int, rng: np.random.Generator) -> _Clusters:
    points = np.hstack([rows.numbers, rows.flags])
    seeds = points[rng.choice(len(points), count, replace=count > len(points))]
    clusters = _Clusters.of(rows, softmax(points @ seeds.T - 0.5 * (seeds**2).sum(axis=1)))
    for _ in range(_ITERATIONS if count > 1 else 0):
        clusters = _Clusters.of(rows, softmax(clusters.log_densities(rows)))
    return clusters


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
    settings.check_model(len(owners) + classes, 0, len(label_counts), int(label_counts.max(initial=0)))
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
