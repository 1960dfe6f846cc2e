"""The names and plain-word meanings of the ten features, in the order of every feature vector."""

from typing import NamedTuple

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
        return f"{self.title} ({self.symbol})"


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
