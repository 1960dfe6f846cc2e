"""The mixtures of a duel: those of the default method, with more knobs for the shape of the boundary."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats
from isgen.data import Dataset
from isgen.generator.model.mixture import Mixture
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.size import Size
from isgen.generator.request import Request
from isgen.generator.search.knobs import KnobFamily, Knobs


class Shapes(NamedTuple):
    """The knobs that shape the boundary in the continuous attributes, each from 0 (no change) to 1."""

    stripes: float
    """The distance between components that take turns by class along the first attribute."""
    centring: float
    """How far the classes' means are drawn together, so that only their shapes differ."""
    slant: float
    """The distance between the classes along a diagonal of all the attributes."""
    haze: float
    """Noise in every direction but that diagonal."""
    crossing: float
    """Correlations of each class's own, which leave all attributes equally wide."""


KNOB_NAMES = (*Shapes._fields, *Knobs._fields)
N_SHAPES = len(Shapes._fields)


class DuelFamily:
    """Mixtures of one size. θ is the knobs in ``KNOB_NAMES``."""

    def __init__(self, size: Size, request: Request, rng: np.random.Generator) -> None:
        self.size, self.challenges = size, request.challenges
        self._plain = KnobFamily(size, request.fixed_imbalance, rng)
        signs = np.resize([1.0, -1.0], size.continuous)
        self._diagonal = rng.permutation(signs) / np.sqrt(max(size.continuous, 1))
        # Each class's axis differs from the first class's in about half of its signs.
        flips = np.array([np.abs(signs), *(rng.permutation(signs) for _ in range(size.classes - 1))])
        self._own_axes = (flips * np.abs(self._diagonal))[size.owners]

    def mixture(self, theta: Floats) -> Mixture:
        model = self._plain.mixture(theta[N_SHAPES:])
        if not self.size.continuous:
            return model
        shapes = Shapes(*np.arccos(np.cos(np.pi * theta[:N_SHAPES])) / np.pi)  # Reflected at 0 and 1.
        across = np.eye(self.size.continuous) - np.outer(self._diagonal, self._diagonal)
        along_own = self._own_axes[:, :, None] * self._own_axes[:, None, :]
        factors = model.factors + 40 * shapes.haze**3 * across + 40 * shapes.crossing**3 * along_own
        return replace(model, means=self._means(model, shapes), factors=factors)

    def _means(self, model: Mixture, shapes: Shapes) -> Floats:
        means = model.means.copy()
        means[:, 0] += 12 * shapes.stripes**2 * (np.arange(len(means)) - (len(means) - 1) / 2)
        centres = np.zeros((self.size.classes, self.size.continuous))
        np.add.at(centres, model.owners, model.weights[:, None] * means)
        means -= shapes.centring * centres[model.owners]
        places = model.owners - (self.size.classes - 1) / 2
        return means + 10 * shapes.slant**2 * np.outer(places, self._diagonal)


class Entrant(NamedTuple):
    family: DuelFamily
    theta: Floats

    @property
    def size(self) -> Size:
        return self.family.size

    def recipe(self, seed: int, rows: int | None = None) -> Recipe:
        return Recipe(self.family.mixture(self.theta), rows or self.size.rows, seed, self.family.challenges)

    def table(self, seed: int, rows: int | None = None) -> Dataset:
        recipe = self.recipe(seed, rows)
        return recipe.draw(recipe.draws())
