"""Split one class's rows among components, by expectation-maximisation on numbers and labels together."""

from collections.abc import Generator
from typing import NamedTuple, Self

import numpy as np
import scipy

from isgen.arrays import Floats, Ints
from isgen.generator.model.mixture import softmax

COUNTS = (1, 2, 3, 5, 8, 12, 18, 27, 40)
"""The numbers of components that are tried in turn, until two in a row do no better on held-out rows."""
ROWS_PER_COMPONENT = 12
LABEL_PRIOR = 1.0
"""In rows: how far a component's label probabilities are drawn towards its class's."""
_DIRECTIONS, _ITERATIONS, _MOST_ROWS = 12, 25, 2500
_VARIANCE_FLOOR = 0.01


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
            centred = centred @ np.linalg.svd(centred[:_MOST_ROWS], full_matrices=False)[2][:_DIRECTIONS].T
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
        pooled = scatters.sum(axis=0) / len(numbers) + _VARIANCE_FLOOR * np.eye(width)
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
    shuffled = rng.permutation(len(rows.numbers))[:_MOST_ROWS]
    if count is None:
        count = yield from _best_count(rows, shuffled, rng)
    sample, fits = rows.taken(shuffled), []
    for _ in range(3 if count > 1 else 1):
        fits.append(_fit(sample, count, rng))
        yield
    best = max(fits, key=lambda fit: _likelihood(fit, sample))
    blocks = np.array_split(np.arange(len(rows.numbers)), 1 + len(rows.numbers) // _MOST_ROWS)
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
