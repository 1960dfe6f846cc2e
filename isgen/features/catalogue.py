"""The names and plain-word meanings of the features, in the order of every feature vector."""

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
