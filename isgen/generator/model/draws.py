"""The random numbers behind a table. With them held fixed, the model alone decides it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import scipy
from numpy.typing import NDArray

from isgen.arrays import Floats, Ints
from isgen.features.splitmix import uniform
from isgen.generator.model.size import Size
from isgen.jit import kernel

MOST_ATTEMPTS = 64
"""At drawing one row again."""
_Stream = np.random.RandomState
"""Stored recipes depend on these very numbers, and numpy freezes only RandomState's streams."""


@dataclass(frozen=True, eq=False)
class Draws:
    order: Ints
    """The rows, shuffled. The classes take consecutive stretches of this."""
    component: Floats
    normal: Floats
    label: Floats
    seed: int
    _kept: dict[tuple[int, ...], Any] = field(default_factory=dict)

    @classmethod
    def of(cls, size: Size, seed: int | np.random.Generator) -> Self:
        """From a seed, or from one that a generator gives."""
        if isinstance(seed, np.random.Generator):
            seed = int(seed.integers(2**32))
        rng = _Stream(seed)
        normal = rng.standard_normal((size.rows, size.continuous))
        label = rng.random_sample((size.categorical, size.rows))
        order = rng.permutation(size.rows).astype(np.int64)
        return cls(order, rng.random_sample(size.rows), normal, label, seed)

    @property
    def rows(self) -> int:
        return len(self.order)

    def with_residuals(self) -> Self:
        """With a second normal number for each attribute, which a mixture with ``residuals`` needs."""
        more = self._numbers(lambda rng: rng.standard_normal(self.normal.shape), 1)
        return replace(self, normal=np.hstack([self.normal, more]))

    def redrawn(self, attempts: Mapping[int, int]) -> Self:
        """With other numbers for these rows, which keep their classes. Each attempt has its own."""
        if not attempts:
            return self
        component, normal, label = self.component.copy(), self.normal.copy(), self.label.copy()
        rows, turns = np.array(list(attempts.items())).T
        chances = _spare_chances(self.seed, rows * MOST_ATTEMPTS + turns, 1 + len(label) + normal.shape[1])
        component[rows], label[:, rows] = chances[:, 0], chances[:, 1 : 1 + len(label)].T
        normal[rows] = scipy.special.ndtri(chances[:, 1 + len(label) :])
        return replace(self, component=component, normal=normal, label=label)

    def noise_order(self) -> Ints:
        """The rows in the order in which they lose their labels."""
        return self._numbers(lambda rng: rng.permutation(self.rows), 2)

    def shuffles(self, count: int) -> Ints:
        return self._numbers(
            lambda rng: np.array([rng.permutation(self.rows) for _ in range(count)]), 3, count
        )

    def cell_chances(self, attributes: int) -> Floats:
        return self._numbers(lambda rng: rng.random_sample((attributes, self.rows)), 4, attributes)

    def _numbers(self, draw: Callable[[_Stream], NDArray[Any]], *key: int) -> NDArray[Any]:
        """Each stage has a stream of its own, so that one stage's setting does not change another's luck."""
        if key not in self._kept:
            self._kept[key] = draw(_Stream([self.seed, key[0]]))
        return np.asarray(self._kept[key])


@kernel
def _spare_chances(seed: int, keys: Ints, width: int) -> Floats:
    """A row of uniform numbers for each key, without drawing those of the other keys."""
    chances = np.empty((len(keys), width))
    for row in range(len(keys)):
        for column in range(width):
            chances[row, column] = max(uniform((seed << 30) + keys[row] * width + column), 1e-12)
    return chances
