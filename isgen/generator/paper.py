"""The paper's parameters (its Algorithms 1 and 2), with each component tied to a class."""

from collections.abc import Iterator

import numpy as np

from isgen._support.arrays import Floats, Point
from isgen.generator.evolution import bipop
from isgen.generator.model.mixture import COMPONENTS_PER_CLASS, Mixture, MixtureLayout, Size, apportion
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.sampling import Draws
from isgen.generator.model.table import features_of
from isgen.generator.planning import is_hopeless
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Outcome, Progress
from isgen.generator.search import HOPELESS, Search
from isgen.generator.settings import GeneratorSettings
from isgen.space import Space

EVALUATIONS = 100_000
_BOUND = 10.0
_UNUSABLE_MSE = 1e6


def paper_size(settings: GeneratorSettings) -> Size:
    """The size for the paper's method. What the settings leave open is as in Iris: 150 by 4, 3 classes."""
    classes = settings.classes or min(3, settings.components or 3)
    rows = settings.rows or max(150, 5 * classes, 2 * settings.labels[0])
    continuous, categorical = settings.continuous or 0, settings.categorical or 0
    if continuous + categorical == 0:
        continuous, categorical = (0, 4) if settings.continuous == 0 else (4, 0)
    components = settings.components or COMPONENTS_PER_CLASS * classes
    return Size(rows, continuous, categorical, classes, components, settings.labels, rows // classes)


class PaperModels:
    """The paper's mixtures. θ is the means, unmasked Cholesky entries, weights and label logits."""

    def __init__(self, size: Size, rng: np.random.Generator) -> None:
        self.size = size
        self.layout = MixtureLayout(size.owners, size.draw_label_counts(rng))
        self._shares = apportion(np.full(size.classes, 1 / size.classes), size.rows, 0) / size.rows
        # The diagonal is never masked, or attributes would come out constant.
        coins = rng.random((size.components, size.continuous, size.continuous)) < 0.5
        self._in_factor = np.triu(coins) | np.eye(size.continuous, dtype=bool)
        self._lengths = [
            size.components * size.continuous,
            int(self._in_factor.sum()),
            size.components,
            size.components * int(self.layout.label_counts.sum()),
        ]
        self.steps = np.repeat([_BOUND / 2, _BOUND / 2, 0.25, 2.0], self._lengths)

    def start(self, rng: np.random.Generator) -> Floats:
        low = np.repeat([-_BOUND, -_BOUND, 0, 0], self._lengths)
        return rng.uniform(low, np.repeat([_BOUND, _BOUND, 1, 1], self._lengths))

    def mixture(self, theta: Floats) -> Mixture:
        size, layout = self.size, self.layout
        means, entries, weights, labels = np.split(theta, np.cumsum(self._lengths[:-1]))
        factors = np.zeros(self._in_factor.shape)
        factors[self._in_factor] = entries
        logits = np.zeros((size.components, *layout.has_label.shape))
        logits[:, layout.has_label] = labels.reshape(size.components, -1)
        return Mixture(
            self._shares,
            layout.owners,
            layout.within_class(np.abs(weights) + 1e-12),
            means.reshape(size.components, size.continuous),
            factors,
            layout.label_counts,
            layout.label_probabilities(logits),
        )


class PaperSearch(Search):
    """BIPOP-CMA-ES on every parameter of one mixture. It does not care whether its table is sound."""

    def __init__(self, request: Request, space: Space) -> None:
        super().__init__(request, space)
        self.budget.max_evaluations = self.settings.max_evals or EVALUATIONS
        self.warning = HOPELESS if is_hopeless(request, space) else None
        self._size = paper_size(self.settings)
        self._models, self._draws = PaperModels(self._size, self.rng), Draws.of(self._size, self.rng)
        self._best: tuple[float, Point, Recipe] | None = None

    def _search(self) -> Iterator[object]:
        return bipop(self._mse, lambda: self._models.start(self.rng), self._models.steps, self.rng)

    def _mse(self, theta: Floats) -> float:
        self.budget.spend()
        recipe = Recipe(self._models.mixture(theta), self._size.rows, self._draws.seed)
        table = recipe.draw(self._draws)
        if not np.ptp(table.values, axis=0).all():
            return _UNUSABLE_MSE  # A reader would drop the constant column.
        mse = self.objective.mse(features := features_of(table))
        if self._best is None or mse < self._best[0]:
            self._best = mse, self.objective.space.position(features), recipe
        return mse

    def _is_done(self) -> bool:
        return self._best is not None and self._best[0] < REACHED_MSE

    def _progress(self) -> Progress | None:
        return self._best and Progress(self.budget.evaluations, *self._best[:2])

    def _outcome(self) -> Outcome:
        assert self._best is not None
        mse, z, recipe = self._best
        return Outcome(recipe, None, () if mse < REACHED_MSE else (self._miss_note(z, mse),))
