"""A generated dataset's model with its random seed: all that is needed to draw it again, or more like it."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from isgen._support.arrays import Floats, Point
from isgen.data import Dataset, complete
from isgen.data.tidy import tidy
from isgen.errors import InputError
from isgen.features.registry import PAPER_FEATURES, FeatureSet
from isgen.generator.model import explanation, recipe_format
from isgen.generator.model.bayes import bayes_error, is_too_wide
from isgen.generator.model.challenges import NO_CHALLENGES, Challenges, Warp
from isgen.generator.model.duel_report import DuelReport
from isgen.generator.model.mixture import Mixture, Size
from isgen.generator.model.recipe_format import Parts
from isgen.generator.model.sampling import Draws
from isgen.generator.model.table import Heading, Schema, draw_table, warps_of
from isgen.generator.settings import check_recipe
from isgen.space import PAPER_SPACE, Space

SIZE_NOTE = "A dataset's position depends on its size, so a sample with other rows lands somewhere else."
"""The note that is shown with a fresh sample."""

_MOST_SAMPLES, _FEWEST_SAMPLES, _SAMPLING_COST = 20, 3, 1.0
_EXPLAINED_CELLS = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Recipe:
    """The model and the seed of a generated dataset, which draw it again or draw fresh tables like it.

    Take one from ``Generated.recipe`` or ``Recipe.from_text``. docs/suites.md describes the file.

    Attributes
    ----------
    model : Mixture
        The distribution that rows are drawn from.
    rows, seed : int
        The size of the recipe's own table, and the seed of its random numbers.
    challenges : Challenges
        What is done to the rows after they are drawn.
    schema : Schema or None
        A look-alike's columns.
    redrawn : mapping of int to int
        The rows that were drawn again, as an original's copies or to land, each with its last attempt.
    space : Space
        The space that the table was made in. A fitted one travels with the recipe.
    duel : DuelReport or None
        The algorithms that the table was made to tell apart, with their errors and the cause.

    Examples
    --------
    >>> import isgen
    >>> made = isgen.generate(label_noise=0.1, rows=120, continuous=4, seed=0, max_evals=5)
    >>> recipe = isgen.Recipe.from_text(made.recipe.to_text())
    >>> recipe.rebuild().to_frame().equals(made.frame)
    True
    >>> recipe.sample(rows=1000, seed=1).to_frame().shape
    (1000, 5)
    """

    model: Mixture
    rows: int
    seed: int
    challenges: Challenges = NO_CHALLENGES
    schema: Schema | None = None
    redrawn: Mapping[int, int] = field(default_factory=dict)
    space: Space = PAPER_SPACE
    duel: DuelReport | None = None

    def __repr__(self) -> str:
        size = self.size
        attributes = size.attributes + self.challenges.irrelevant
        return f"<Recipe of {size.rows:,} rows, {attributes:,} attributes and {size.classes} classes>"

    @classmethod
    def from_text(cls, text: str | bytes) -> Self:
        """Read a recipe from its JSON, as this or any earlier release wrote it.

        Parameters
        ----------
        text : str or bytes
            The content of a recipe's file.

        Raises
        ------
        InputError
            If it is no recipe, is damaged, or is beyond the generator's limits.
        """
        recipe = cls(*recipe_format.parse(text))
        recipe.check()
        return recipe

    def to_text(self) -> str:
        """The recipe as JSON, which ``from_text`` reads."""
        parts = Parts(
            self.model,
            self.rows,
            self.seed,
            self.challenges,
            self.schema,
            self.redrawn,
            self.space,
            self.duel,
        )
        return recipe_format.write(parts, self.irrelevant_attributes)

    @property
    def size(self) -> Size:
        """The rows and the mixture's dimensions, which leave out the irrelevant attributes."""
        model = self.model
        counts = model.label_counts.tolist()
        labels = (min(counts, default=2), max(counts, default=2))
        classes, components = len(model.class_shares), len(model.owners)
        return Size(self.rows, model.continuous, model.categorical, classes, components, labels, 1)

    @property
    def cost(self) -> float:
        """Roughly the seconds that it takes to draw and measure the table."""
        size, challenges = self.size, self.challenges
        passes = 2 * bool(challenges.missing_share) + bool(challenges.skew)
        by_attribute = passes * (size.attributes + challenges.irrelevant) * (6e-5 + 5e-8 * self.rows)
        proposals = self.rows * size.classes * (size.attributes + size.classes + 20)
        rules = self.model.rules
        by_rules = 0 if rules is None else 4e-3 + 3e-8 * proposals if rules.offsets.any() else 1e-3
        return size.cost_with(challenges.irrelevant) + by_attribute + by_rules

    @property
    def irrelevant_attributes(self) -> tuple[str, ...]:
        """The names of the attributes that say nothing of the class."""
        heading = Heading.of(self.model, self.challenges, self.schema)
        drawn = zip(heading.attributes, heading.order, strict=True)
        return tuple(attribute.name for attribute, place in drawn if place >= self.size.attributes)

    def draws(self) -> Draws:
        """The random numbers of the recipe's own table, before any row is drawn again."""
        if self.model.rules:  # Its rows make their own numbers, as many as each needs.
            return Draws.of(replace(self.size, continuous=0, categorical=0), self.seed)
        draws = Draws.of(self.size, self.seed)
        return draws if self.model.residuals is None else draws.with_residuals()

    def draw(self, draws: Draws) -> Dataset:
        """The recipe's own table, for a search that keeps ``draws()`` from one model to the next."""
        return draw_table(self.model, draws.redrawn(self.redrawn), self.challenges, self.schema)

    def rebuild(self) -> Dataset:
        """Draw the very table that the recipe was made for."""
        return tidy(self.draw(self.draws()))

    def sample(self, rows: int | None = None, seed: int | None = None) -> Dataset:
        """Draw a fresh table from the same model.

        It declares the same labels in the same order as the recipe's own, so one can test the other.

        Parameters
        ----------
        rows : int, optional
            The recipe's own number by default.
        seed : int, optional
            The same seed gives the same table.
        """
        seed = secrets.randbits(32) if seed is None else seed
        fresh = replace(self, rows=self.rows if rows is None else rows, seed=seed)
        fresh.check()
        return replace(tidy(self._fresh(int(fresh.rows), int(fresh.seed))), class_order=self._own_classes)

    def bayes_error(self) -> float:
        """The share of rows that even a classifier that knows the model gets wrong."""
        return bayes_error(self.model, self.size, self.challenges)

    def credible_bayes_error(self) -> float | None:
        """The Bayes error, or None for a look-alike of a wide table, where it is far too low."""
        return None if self.schema and is_too_wide(self.rows, self.size.attributes) else self.bayes_error()

    def explanation(self) -> list[str]:
        """Sentences that say what decides the class, and which attributes matter."""
        heading = Heading.of(self.model, self.challenges, self.schema)
        attributes = [heading.attributes[place] for place in np.argsort(heading.order)]
        rows = max(
            min(explanation.ROWS, _EXPLAINED_CELLS // self.size.attributes),
            2 * self.size.classes,
            self.size.labels[1],
        )
        draws, rules = replace(self, rows=rows).draws(), self.schema.rules_in_words if self.schema else ()
        kept = [f"Its rows keep these rules: {'; '.join(rules)}."] if rules else []
        return [*explanation.explain(self.model, draws, attributes, self.challenges), *kept]

    def fresh_features(
        self, poll: Callable[[], None] = lambda: None, features: FeatureSet = PAPER_FEATURES
    ) -> Floats:
        """The features of fresh samples of the same size, one per row. A large table gets fewer samples.

        Parameters
        ----------
        poll : callable, optional
            Is called often, and may raise to stop the work.
        features : FeatureSet, default the paper's ten
            Which features to measure, such as a space's ``features``.
        """
        count = np.clip(int(_SAMPLING_COST / self.cost), _FEWEST_SAMPLES, _MOST_SAMPLES)
        samples = []
        for seed in np.random.default_rng(self.seed).integers(2**32, size=count).tolist():
            poll()
            samples.append(features.measure(complete(self._fresh(self.rows, seed)), lambda _share: poll()))
        return np.array(samples)

    def fresh_positions(self, space: Space | None = None) -> list[Point]:
        """The positions at which fresh samples of the same size land.

        Parameters
        ----------
        space : Space, default the recipe's own
            The space of the positions.
        """
        space = space or self.space
        return [space.position(values) for values in self.fresh_features(features=space.features)]

    def check(self) -> None:
        """Raise ``InputError`` if the table is beyond the generator's limits."""
        try:
            check_recipe(
                self.size,
                self.seed,
                self.challenges,
                is_lookalike=bool(self.schema),
                has_rules=bool(self.model.rules),
            )
        except InputError as error:
            raise InputError(f"Cannot draw this table. {error}") from None

    def _fresh(self, rows: int, seed: int) -> Dataset:
        if (rows, seed) == (self.rows, self.seed):
            return self.draw(self.draws())
        draws = replace(self, rows=rows, seed=seed).draws()
        return draw_table(self.model, draws, self.challenges, self.schema, self._own_warps)

    @cached_property
    def _own_classes(self) -> tuple[str, ...]:
        return self.draw(self.draws()).classes

    @cached_property
    def _own_warps(self) -> list[Warp] | None:
        if not self.challenges.skew:
            return None
        return warps_of(self.model, self.draws().redrawn(self.redrawn), self.challenges, self.schema)
