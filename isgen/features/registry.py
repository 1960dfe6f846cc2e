"""The features by name, and the groups in which they are measured."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from isgen._support.arrays import Floats
from isgen.data import Dataset
from isgen.features.measure import measure_features
from isgen.features.scheduling import OnProgress

FEATURES_VERSION = 1
"""Stored beside every feature vector. Raise it when a definition changes any value."""


class Feature(NamedTuple):
    """The description of a feature: its key, its title, the paper's symbol and its meaning in plain words."""

    key: str
    title: str
    symbol: str
    meaning: str

    @property
    def label(self) -> str:
        return f"{self.title} ({self.symbol})" if self.symbol else self.title


FEATURES = (
    Feature(
        "h_x", "Attribute entropy", "H(X)′", "The information in the richest attribute, relative to the rows."
    ),
    Feature(
        "h_c",
        "Class entropy",
        "H′c",
        "High with many even classes and few rows, low with one dominant class.",
    ),
    Feature("mi", "Mutual information", "MCX", "How much an average attribute tells about the class."),
    Feature(
        "dn_er", "One-split error", "DN", "The weighted error of the best single split on one attribute."
    ),
    Feature(
        "sd_v", "Uneven density", "SD(ν)", "Low when rows are spread evenly, high with clusters or outliers."
    ),
    Feature("f3", "Best attribute", "F3", "The share of rows that the best attribute separates by itself."),
    Feature("f4", "All attributes", "F4", "The share of rows that the attributes separate, taken in turn."),
    Feature("l2", "Linear error", "L2", "The training error of a linear support vector machine."),
    Feature("n1", "Boundary length", "N1", "The share of rows that lie on the boundary between classes."),
    Feature(
        "n4", "Non-linearity", "N4", "How often a point between two rows of a class is nearest to another."
    ),
)
FEATURE_KEYS = tuple(feature.key for feature in FEATURES)

LANDMARKERS = tuple(
    Feature(f"lm_{key}", f"{title} landmarker", "", f"The weighted error of {learner}.")
    for key, title, learner in (
        ("linear", "Linear", "ridge regression on the class"),
        ("kernel", "Kernel", "ridge regression with a radial kernel"),
        ("neighbours", "Neighbours", "a vote of the five nearest rows"),
        ("forest", "Forest", "a forest of 32 trees"),
        ("tree", "Tree", "one tree of depth 8"),
        ("lda", "LDA", "a linear discriminant"),
        ("qda", "QDA", "a quadratic discriminant"),
        ("bayes", "Naive Bayes", "naive Bayes"),
        ("median", "Median", "the middling landmarker: how hard the table is"),
    )
)
LANDMARKER_KEYS = tuple(feature.key for feature in LANDMARKERS)

SIZES = (
    Feature("rows", "Observations", "", "The number of rows, on a log scale."),
    Feature("attributes", "Attributes", "", "Columns besides the class, on a log scale."),
    Feature("classes", "Classes", "", "The number of classes, on a log scale."),
)

FURTHER: dict[Feature, Callable[[Dataset], float]] = {}
"""The place for a new feature, with the function that measures it on a table without gaps. No space uses it,
so positions and recipes stay as they are. It is stored, shown, queried and given to the selector."""


_ROOTED = np.isin(FEATURE_KEYS, ["h_c", "mi", "dn_er", "sd_v", "f3", "l2", "n1"])
_F4 = FEATURE_KEYS.index("f4")
_LARGEST_LEAD = 0.15
"""A landmarker's distance from the median is squashed to this, lest one bad miss outweigh all the others."""


class FeatureGroup(NamedTuple):
    """Features that are measured together. Both functions keep their order, along the last axis."""

    title: str
    features: tuple[Feature, ...]
    measure: Callable[[Dataset, OnProgress | None], Floats]
    transform: Callable[[Floats], Floats]
    """What a space does to the values before it standardises them."""


def paper_transform(features: Floats) -> Floats:
    """The transforms that precede the paper's Eq. 2, for one feature vector or a matrix of them."""
    transformed = np.where(_ROOTED, np.sqrt(features), features)
    transformed.T[_F4] = np.arctanh(0.99999 * (2 * features.T[_F4] - 1))
    return transformed


def _landmarkers(table: Dataset, _on_progress: OnProgress | None) -> Floats:
    from isgen.features.landmarkers.measure import measure_landmarkers  # `isgen measure` does without them.

    return measure_landmarkers(table)


def _against_the_median(errors: Floats) -> Floats:
    each, median = np.split(np.sqrt(errors), [-1], axis=-1)
    return np.concatenate([_LARGEST_LEAD * np.tanh((each - median) / _LARGEST_LEAD), median], axis=-1)


def _sizes(table: Dataset, _on_progress: OnProgress | None) -> Floats:
    return np.array([table.n_rows, table.n_attributes, table.n_classes], dtype=np.float64)


def _further(table: Dataset, _on_progress: OnProgress | None) -> Floats:
    return np.array([measure(table) for measure in FURTHER.values()], dtype=np.float64)


PAPER_GROUP = FeatureGroup("Features", FEATURES, measure_features, paper_transform)
LANDMARKER_GROUP = FeatureGroup("Landmarkers", LANDMARKERS, _landmarkers, _against_the_median)
SIZE_GROUP = FeatureGroup("Size", SIZES, _sizes, np.log)
FURTHER_GROUP = FeatureGroup("Further features", tuple(FURTHER), _further, np.asarray)


@dataclass(frozen=True)
class FeatureSet:
    name: str
    groups: tuple[FeatureGroup, ...]

    @cached_property
    def features(self) -> tuple[Feature, ...]:
        return tuple(feature for group in self.groups for feature in group.features)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(feature.key for feature in self.features)

    @property
    def has_landmarkers(self) -> bool:
        return LANDMARKER_GROUP in self.groups

    def measure(self, table: Dataset, on_progress: OnProgress | None = None) -> Floats:
        """The values of a table that has no gaps."""
        return np.concatenate([group.measure(table, on_progress) for group in self.groups])

    def transform(self, values: Floats) -> Floats:
        if len(self.groups) == 1:  # A search comes here for every candidate.
            return self.groups[0].transform(values)
        parts = np.split(values, np.cumsum([len(group.features) for group in self.groups[:-1]]), axis=-1)
        transformed = [group.transform(part) for group, part in zip(self.groups, parts, strict=True)]
        return np.concatenate(transformed, axis=-1)

    def vector(self, values: Mapping[str, float]) -> Floats:
        """NaN stands for a value that is not given."""
        return np.array([values.get(key, np.nan) for key in self.keys], dtype=np.float64)

    def pick(self, profiles: Floats) -> Floats:
        """Its own columns of profiles, which begin with the values of ``SPACE_FEATURES``."""
        return profiles[..., [ALL_FEATURES.keys.index(key) for key in self.keys]]


PAPER_FEATURES = FeatureSet("paper", (PAPER_GROUP,))
LANDMARKER_FEATURES = FeatureSet("landmarkers", (LANDMARKER_GROUP, SIZE_GROUP))
SPACE_FEATURES = FeatureSet("all", (PAPER_GROUP, LANDMARKER_GROUP, SIZE_GROUP))
FEATURE_SETS = {each.name: each for each in (PAPER_FEATURES, LANDMARKER_FEATURES, SPACE_FEATURES)}
"""What a space can be made of. Recipes name these features, so a set must never change."""
ALL_FEATURES = FeatureSet("stored", (*SPACE_FEATURES.groups, FURTHER_GROUP))
OPTIONAL_FEATURES = FeatureSet("optional", (LANDMARKER_GROUP, FURTHER_GROUP))
"""Measured only on request, or for a dataset that is stored. A measurement has them as ``landmarkers``."""


def set_of(keys: Iterable[str]) -> FeatureSet | None:
    """The set that has just these keys, in any order."""
    given = sorted(keys)
    return next((each for each in FEATURE_SETS.values() if sorted(each.keys) == given), None)
