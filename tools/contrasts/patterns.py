"""Mixtures that each reward one way of learning. The larger their ``gap``, the easier they are."""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.stats import ortho_group

from isgen._support.arrays import Floats, Ints
from isgen.generator.model.mixture import Mixture, softmax

Rng = np.random.Generator


class Blobs(NamedTuple):
    owners: Ints
    means: Floats
    factors: Floats

    def turned(self, rng: Rng) -> "Blobs":
        """No attribute says much by itself any more."""
        rotation = ortho_group.rvs(self.means.shape[1], random_state=rng)
        return Blobs(self.owners, self.means @ rotation, self.factors @ rotation)

    def mixture(self, categorical: int, rng: Rng) -> Mixture:
        """With categorical attributes of three labels, which lean a little towards a class."""
        counts = np.bincount(self.owners)
        leanings = softmax(0.25 * rng.standard_normal((len(counts), categorical, 3)))[self.owners]
        shares, weights = np.full(len(counts), 1 / len(counts)), 1 / counts[self.owners]
        return Mixture(
            shares,
            self.owners,
            weights,
            self.means.round(4),
            self.factors.round(4),
            np.full(categorical, 3),
            leanings,
        )


def _diagonal(deviations: Floats, count: int) -> Floats:
    return np.broadcast_to(deviations, (count, deviations.shape[-1]))[:, None] * np.eye(deviations.shape[-1])


def ledges(width: int, classes: int, gap: float, rng: Rng) -> Blobs:
    """The classes lie side by side along a slanting direction, which far wider noise hides."""
    means = np.outer(gap * np.arange(classes), np.arange(width) == 0)
    deviations = np.r_[1, np.geomspace(60, 300, width - 1)]
    return Blobs(np.arange(classes), means / 10, _diagonal(deviations / 10, classes)).turned(rng)


def knots(width: int, classes: int, gap: float, rng: Rng) -> Blobs:
    """Tight clusters in a cloud that is the last class. All classes have the same spread as a whole."""
    owners = np.r_[np.arange(width) % (classes - 1), classes - 1]
    deviations = np.where(owners < classes - 1, 1 / gap, 1)[:, None]
    places = np.r_[ortho_group.rvs(width, random_state=rng), np.zeros((1, width))]
    means = places * np.sqrt(width * (1 - deviations**2))
    return Blobs(owners, means, _diagonal(deviations * np.ones(width), len(owners)))


def threads(width: int, classes: int, gap: float, rng: Rng) -> Blobs:
    """Bundles of thin, slanting threads. Each has a scale of its own, so no bandwidth suits them all."""
    scales, means, factors = (0.02, 0.2, 2), [], []
    for scale in scales:
        centre, along = 20 * rng.standard_normal(width), rng.permutation(np.resize([1.0, -1.0], width))
        across = along * np.resize([1, 1, -1, -1], width)[rng.permutation(width)]
        means += [centre + scale * gap * step * across for step in range(2 * classes)]
        factors += [scale * (np.outer(along, along) / np.sqrt(width) + gap / 3 * np.eye(width))] * 2 * classes
    return Blobs(np.arange(len(means)) % classes, np.array(means), np.array(factors))


def stripes(width: int, classes: int, gap: float, rng: Rng) -> Blobs:
    """The classes take turns along the first attribute, and the others are noise."""
    count = max(3 * classes, 8)
    means = np.outer(gap * np.arange(count), np.arange(width) == 0)
    return Blobs(np.arange(count) % classes, means, _diagonal(np.ones(width), count))


def corners(width: int, classes: int, gap: float, rng: Rng) -> Blobs:
    """The class is the sum of a cube's three coordinates, wrapped around. The cube is tilted, amid noise."""
    cube = np.array(list(product((0, 1), repeat=3)))
    means = np.pad(gap * (cube - 0.5), ((0, 0), (0, width - 3)))
    deviations = np.r_[np.ones(3), np.full(width - 3, np.hypot(1, gap / 2))]
    return Blobs(cube.sum(axis=1) % classes, means, _diagonal(deviations, len(cube))).turned(rng)


def spokes(width: int, classes: int, gap: float, rng: Rng) -> Blobs:
    """The classes take turns around a ring, in a tilted plane amid noise that is as wide as the ring."""
    angles = np.linspace(0, 2 * np.pi, 4 * classes, endpoint=False)
    radius = gap / angles[1]
    means = np.pad(radius * np.c_[np.cos(angles), np.sin(angles)], ((0, 0), (0, width - 2)))
    deviations = np.r_[1, 1, np.full(width - 2, radius / 1.6)]
    return Blobs(np.arange(len(angles)) % classes, means, _diagonal(deviations, len(angles))).turned(rng)


def needles(width: int, classes: int, gap: float, rng: Rng) -> Blobs:
    """The classes share a centre, and each is thin in directions of its own."""
    thin = np.where(np.arange(width) < 2, 1 / gap, 1)
    factors = thin[:, None] * ortho_group.rvs(width, classes, random_state=rng)
    return Blobs(np.arange(classes), np.zeros((classes, width)), factors)
