"""The dimensions of a generated table, which stay fixed while CMA-ES tunes its model."""

from dataclasses import dataclass

import numpy as np

from isgen.arrays import Ints
from isgen.data.tidy import looks_like_ids

COMPONENTS_PER_CLASS = 3


@dataclass(frozen=True)
class Size:
    rows: int
    continuous: int
    categorical: int
    classes: int
    components: int
    labels: tuple[int, int]
    least_per_class: int

    @property
    def attributes(self) -> int:
        return self.continuous + self.categorical

    @property
    def owners(self) -> Ints:
        """The class of each component. They are dealt out to the classes in turn."""
        return np.arange(self.components) % self.classes

    @property
    def cost(self) -> float:
        """Roughly the seconds that one evaluation takes. Budgets use this, since a clock would not repeat."""
        return self.cost_with(0)

    def cost_with(self, irrelevant: int) -> float:
        sides = 2 * self.classes if self.classes > 2 else 2
        width = self.attributes + irrelevant + 4
        pairs = self.rows * (sides * min(self.rows, 2000) * width + self.rows * (1.5 * width + 25))
        by_row = self.rows * (20 * sides * width + self.continuous**2)
        model = self.components * (self.continuous**2 + 10 * self.categorical * self.labels[1])
        return 4e-4 + 1e-5 * sides + 2.5e-11 * pairs + 5e-10 * by_row + 4e-9 * model

    def draw_label_counts(self, rng: np.random.Generator) -> Ints:
        """How many labels each categorical attribute has: never so many that it would be read as an id."""
        fewest, most = self.labels
        while most > fewest and (most > self.rows or looks_like_ids(most, self.rows)):
            most -= 1
        return rng.integers(fewest, most + 1, self.categorical)
