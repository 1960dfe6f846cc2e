"""The paper's parameters (its Algorithms 1 and 2), with each component tied to a class."""

from collections.abc import Iterator

import numpy as np

from isgen.arrays import Floats
from isgen.generator.model.draws import Draws
from isgen.generator.model.mixture import Mixture, MixtureLayout, apportion
from isgen.generator.model.recipe import Recipe
from isgen.generator.model.size import COMPONENTS_PER_CLASS, Size
from isgen.generator.request import Request
from isgen.generator.search.evolution import bipop
from isgen.generator.search.tally import Tally

_BOUND = 10.0


def paper_size(request: Request) -> Size:
    """The size for the paper's method. What the request leaves open is as in Iris: 150 by 4, 3 classes."""
    classes = request.classes or min(3, request.components or 3)
    rows = request.rows or max(150, 5 * classes, 2 * request.labels[0])
    continuous, categorical = request.continuous or 0, request.categorical or 0
    if continuous + categorical == 0:
        continuous, categorical = (0, 4) if request.continuous == 0 else (4, 0)
    components = request.components or COMPONENTS_PER_CLASS * classes
    return Size(rows, continuous, categorical, classes, components, request.labels, rows // classes)


class PaperFamily:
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


def search_as_in_paper(request: Request, tally: Tally, rng: np.random.Generator) -> Iterator[object]:
    """Search by the paper's method without end, and yield after every evaluation."""
    size = paper_size(request)
    family, draws = PaperFamily(size, rng), Draws.of(size, rng)
    return bipop(
        lambda theta: tally.score(Recipe.of(family.mixture(theta), size, draws.seed), draws).mse,
        lambda: family.start(rng),
        family.steps,
        rng,
    )
