"""A small neural network that guesses a model's profile from its size and knobs, and the corpus's profiles.

A profile is a table's features, landmarkers and sizes as a space transforms them, then statistics of its
columns, then figures of its soundness. The network only guides a search: every figure that the user sees
is measured on a real table. ``python -m tools.train_surrogate`` rebuilds its file.
"""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from isgen._support.arrays import Floats, Singles
from isgen.features.registry import SPACE_FEATURES
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.mixture import COMPONENTS_PER_CLASS
from isgen.generator.quality import SAMPLED_ROWS

SURROGATE_FILE = Path(__file__).with_name("surrogate.npz")
COLUMN_STATISTICS = ("label_share", "distinct", "skewness", "ties", "correlation", "top_label")
PROFILE_KEYS = (*SPACE_FEATURES.keys, *COLUMN_STATISTICS, "skill", "mistakes", "repeats")
SOUNDNESS = slice(-3, None)
MOST_ROWS, MOST_ATTRIBUTES, MOST_CLASSES, MOST_LABELS, MOST_SHARE = 20_000, 150, 64, 24, 0.6
"""The largest sizes in the training sample. The network takes larger ones for these."""


def profile_columns(*keys: str) -> list[int]:
    return [PROFILE_KEYS.index(key) for key in keys]


def quick_errors(profiles: Floats) -> Floats:
    """The error of the second best quick learner, from its count of mistakes."""
    rows, mistakes = (profiles[..., PROFILE_KEYS.index(key)] for key in ("rows", "mistakes"))
    return np.asarray(np.expm1(mistakes) / np.minimum(np.exp(rows), SAMPLED_ROWS))


_SIZES = profile_columns("rows", "attributes", "classes")
_BY_ROWS = profile_columns("h_x", "h_c", "sd_v")


class Candidates(NamedTuple):
    """Many sizes with their knobs, one candidate per row. The sizes need not be whole numbers."""

    rows: Floats
    continuous: Floats
    categorical: Floats
    classes: Floats
    knobs: Floats
    least_per_class: int
    labels: tuple[int, int]
    components_per_class: Floats | int
    challenges: Challenges

    def inputs(self) -> Singles:
        """What the network sees, all roughly between -1 and 1."""
        has_numbers, has_labels = np.minimum(self.continuous, 1), np.minimum(self.categorical, 1)
        challenges = self.challenges
        sizes = (
            np.log(np.minimum(self.rows, MOST_ROWS) / 400) / 2,
            np.log1p(np.minimum(self.continuous, MOST_ATTRIBUTES)) - 2,
            np.log1p(np.minimum(self.categorical, MOST_ATTRIBUTES)) - 1,
            2 * self.categorical / (self.continuous + self.categorical) - 1,
            has_numbers,
            has_labels,
            np.log(np.minimum(self.classes, MOST_CLASSES) / 4),
            np.maximum(3 - self.classes, 0),
            np.log(np.clip(self.rows / self.classes / self.least_per_class, 1, MOST_ROWS)) / 2 - 1,
            np.log(np.minimum(self.components_per_class, 8) / COMPONENTS_PER_CLASS),
            *(has_labels * np.log(min(end, MOST_LABELS) / 2) for end in self.labels),
            challenges.imbalance is not None,
            4 * min(challenges.label_noise, MOST_SHARE),
            np.log1p(min(challenges.irrelevant, MOST_ATTRIBUTES)) / 2,
            3 * min(challenges.missing_share, MOST_SHARE),
            challenges.skew * has_numbers,
        )
        inputs = np.empty((len(self.rows), len(sizes) + self.knobs.shape[1]), dtype=np.float32)
        for column, values in enumerate(sizes):
            inputs[:, column] = values
        inputs[:, len(sizes) :] = 3 * self.knobs - 1.2
        return inputs

    def known_factors(self) -> Floats:
        """The factors by which three features follow the rows by definition. The network learns the rest."""
        factors, log_rows = np.ones((len(self.rows), len(PROFILE_KEYS))), np.log(self.rows)
        bins = np.maximum(np.ceil(np.cbrt(np.rint(self.rows))) - 1, 2)
        factors[:, _BY_ROWS] = np.column_stack([np.log(bins) / log_rows, log_rows**-0.5, self.rows**0.25])
        return factors


class RealTables(NamedTuple):
    """The corpus's observed tables, one per row. A search takes one near its target as its example."""

    sources: NDArray[np.str_]
    profiles: Floats
    """NaN stands for a statistic of a kind of column that the table lacks."""


@dataclass(frozen=True, eq=False)
class Surrogate:
    weights: list[Singles]
    biases: list[Singles]
    real: RealTables

    def without(self, *sources: str) -> Self:
        """With no example from these sources."""
        kept = ~np.isin(self.real.sources, sources)
        return replace(self, real=RealTables(self.real.sources[kept], self.real.profiles[kept]))

    def predict(self, candidates: Candidates) -> Floats:
        """A profile for each candidate."""
        activity = candidates.inputs()
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            activity = np.tanh(activity @ weights + biases)
        profiles = (activity @ self.weights[-1] + self.biases[-1]) * candidates.known_factors()
        attributes = candidates.continuous + candidates.categorical + candidates.challenges.irrelevant
        profiles[:, _SIZES] = np.log(np.column_stack([candidates.rows, attributes, candidates.classes]))
        return np.asarray(profiles)


@cache
def shipped_surrogate() -> Surrogate:
    with np.load(SURROGATE_FILE) as file:
        weights, biases = (
            [file[key] for key in file if key.startswith(kind)] for kind in ("weights", "biases")
        )
        return Surrogate(weights, biases, RealTables(file["sources"], file["profiles"]))
