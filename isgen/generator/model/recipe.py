"""A generated dataset's model with its random seed: all that is needed to draw it again, or more like it."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from isgen.arrays import Floats, Point
from isgen.data import Dataset
from isgen.data.tidy import tidy
from isgen.errors import InputError
from isgen.generator.model import recipe_format
from isgen.generator.model.bayes import bayes_error
from isgen.generator.model.mixture import Mixture
from isgen.generator.model.sampling import Draws, sample
from isgen.generator.model.size import Size
from isgen.generator.request import Request
from isgen.space import PAPER_SPACE, Space

SIZE_NOTE = "A dataset's position depends on its size, so a sample with other rows lands somewhere else."

_MOST_SAMPLES, _FEWEST_SAMPLES, _SAMPLING_COST = 20, 3, 1.0


@dataclass(frozen=True, eq=False)
class Recipe:
    model: Mixture
    rows: int
    seed: int

    @classmethod
    def of(cls, model: Mixture, size: Size, seed: int) -> Self:
        return cls(model, size.rows, seed)

    @classmethod
    def from_text(cls, text: str | bytes) -> Self:
        recipe = cls(*recipe_format.parse(text))
        recipe._check()
        return recipe

    def to_text(self) -> str:
        return recipe_format.write(self.model, self.rows, self.seed)

    @property
    def size(self) -> Size:
        model = self.model
        counts = model.label_counts.tolist()
        labels = (min(counts, default=2), max(counts, default=2))
        classes, components = len(model.class_shares), len(model.owners)
        return Size(self.rows, model.means.shape[1], len(counts), classes, components, labels, 1)

    def rebuild(self) -> Dataset:
        """The very table that the search found."""
        return tidy(sample(self.model, Draws.of(self.size, self.seed)).to_dataset())

    def sample(self, rows: int | None = None, seed: int | None = None) -> Dataset:
        """A fresh table from the same model, by default of the same size."""
        seed = secrets.randbits(32) if seed is None else seed
        fresh = replace(self, rows=self.rows if rows is None else rows, seed=seed)
        fresh._check()
        return replace(fresh, rows=int(fresh.rows), seed=int(fresh.seed)).rebuild()

    def bayes_error(self) -> float:
        """The share of rows that even a classifier that knows the model gets wrong."""
        return bayes_error(self.model, self.size)

    def fresh_features(self, poll: Callable[[], None] = lambda: None) -> Floats:
        """The features of fresh samples of the same size, one per row. A large table gets fewer samples.

        ``poll`` is called often, and may raise to stop the work.
        """
        size = self.size
        count = np.clip(int(_SAMPLING_COST / size.cost), _FEWEST_SAMPLES, _MOST_SAMPLES)
        seeds = np.random.default_rng(self.seed).integers(2**32, size=count).tolist()
        features = []
        for seed in seeds:
            poll()
            features.append(sample(self.model, Draws.of(size, seed)).features(lambda _share: poll()))
        return np.array(features)

    def fresh_positions(self, space: Space = PAPER_SPACE) -> list[Point]:
        return [space.position(features) for features in self.fresh_features()]

    def _check(self) -> None:
        """A recipe is held to the generator's own limits."""
        size = self.size
        most_labels = size.labels[1]
        try:
            Request(
                target=(0, 0),
                rows=self.rows,
                continuous=size.continuous,
                categorical=size.categorical,
                classes=size.classes,
                components=size.components,
                labels=(most_labels, most_labels),
                seed=self.seed,
            )
        except InputError as error:
            raise InputError(f"Cannot draw this table. {error}") from None
