"""A small neural network that guesses a mixture's features and soundness from its size and knobs.

It only picks where a search starts. Every figure that the user sees is measured on a real table.
``python -m isgen.generator.search.training`` rebuilds its weights.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import NamedTuple, Self

import numpy as np

from isgen.arrays import Floats, Ints, Singles
from isgen.features import FEATURE_KEYS
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.size import COMPONENTS_PER_CLASS, Size

WEIGHTS_FILE = "surrogate.npz"
MOST_ROWS, MOST_ATTRIBUTES, MOST_CLASSES, MOST_LABELS, MOST_SHARE = 8000, 64, 64, 24, 0.6
"""The largest sizes in the training sample. The network takes larger ones for these."""
_VANISHED = 1e-20
"""Training shrinks unused weights to subnormal numbers, which Intel's processors multiply very slowly."""


class Candidates(NamedTuple):
    """Many candidate sizes with their knobs, one candidate per row."""

    rows: Ints
    continuous: Ints
    categorical: Ints
    classes: Ints
    least_per_class: Ints
    labels: tuple[int, int]
    components: int | None
    challenges: Challenges
    knobs: Floats

    def size(self, index: int) -> Size:
        rows, continuous, categorical, classes, least = (int(column[index]) for column in self[:5])
        components = self.components or COMPONENTS_PER_CLASS * classes
        return Size(rows, continuous, categorical, classes, components, self.labels, least)

    def inputs(self) -> Singles:
        """What the network sees, all roughly between -1 and 1."""
        per_class = (self.components or 0) / self.classes if self.components else COMPONENTS_PER_CLASS
        has_labels, challenges = self.categorical > 0, self.challenges
        sizes = np.broadcast_arrays(
            np.log(np.minimum(self.rows, MOST_ROWS) / 150) / 2,
            np.log1p(np.minimum(self.continuous, MOST_ATTRIBUTES)) - 1.5,
            np.log1p(np.minimum(self.categorical, MOST_ATTRIBUTES)) - 1,
            self.continuous > 0,
            has_labels,
            np.log(np.minimum(self.classes, MOST_CLASSES) / 4),
            self.classes == 2,
            np.log(np.minimum(self.rows / self.classes, MOST_ROWS) / self.least_per_class) / 2 - 1,
            np.log(np.minimum(per_class, 8) / COMPONENTS_PER_CLASS),
            *(has_labels * np.log(min(end, MOST_LABELS) / 2) for end in self.labels),
            challenges.imbalance is not None,
            4 * min(challenges.label_noise, MOST_SHARE),
            np.log1p(min(challenges.irrelevant, MOST_ATTRIBUTES)) / 2,
            3 * min(challenges.missing_share, MOST_SHARE),
            challenges.skew * (self.continuous > 0),
        )
        return np.column_stack([*sizes, 3 * self.knobs - 1.5]).astype(np.float32)


class Guess(NamedTuple):
    """The surrogate's predictions, with one row for each candidate."""

    features: Floats
    """After ``paper_transform``."""
    vitals: Floats


@dataclass(frozen=True, eq=False)
class Surrogate:
    weights: list[Singles]
    biases: list[Singles]

    @classmethod
    def from_arrays(cls, arrays: list[Singles]) -> Self:
        arrays = [np.where(np.abs(each) < _VANISHED, 0, each) for each in arrays]
        return cls(arrays[0::2], arrays[1::2])

    def predict(self, settings: Candidates) -> Guess:
        activity = settings.inputs()
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            activity = np.maximum(activity @ weights + biases, 0)
        outputs = (activity @ self.weights[-1] + self.biases[-1]).astype(np.float64)
        if not (settings.categorical.any() or settings.challenges.missing_share):
            # Evenly filled bins make h_x a step function of the rows, which the network would blur.
            bins = np.maximum(np.ceil(np.cbrt(settings.rows)) - 1, 2)
            outputs[:, FEATURE_KEYS.index("h_x")] = np.log(bins) / np.log(settings.rows)
        return Guess(*np.hsplit(outputs, [len(FEATURE_KEYS)]))


@cache
def shipped_surrogate() -> Surrogate:
    with (files("isgen.generator.search") / WEIGHTS_FILE).open("rb") as file, np.load(file) as arrays:
        return Surrogate.from_arrays(list(arrays.values()))
