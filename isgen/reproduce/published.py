"""The design and the results of section 4 of Muñoz and Smith-Miles (2017).

Error rates are in per cent, as printed there, and in the order of ``ALGORITHMS``.
"""

from typing import NamedTuple

from isgen.generator.request import Match

CITATION = "Muñoz and Smith-Miles (2017)"


class Shape(NamedTuple):
    rows: int
    continuous: int
    categorical: int
    classes: int

    def __str__(self) -> str:
        kinds = ((self.continuous, "continuous"), (self.categorical, "categorical"))
        attributes = " and ".join(f"{count} {kind}" for count, kind in kinds if count)
        return f"{self.rows} rows, {attributes}, {self.classes} classes"


class Template(NamedTuple):
    """A real dataset that the trials imitate, and whose size the second experiment keeps."""

    name: str
    shape: Shape
    percent_errors: tuple[float, ...]
    hypercube_mse: float


class PaperTrial(NamedTuple):
    template: Template
    title: str
    match: Match
    shape: Shape
    mse: float
    rho: float
    percent_errors: tuple[float, ...]

    @property
    def name(self) -> str:
        return f"{self.template.name} {self.title}".lower().replace(",", "").replace(" ", "-")


IRIS = Template("Iris", Shape(150, 4, 0, 3), (3.1, 1.3, 1.8, 4.0, 4.0, 4.0, 2.7, 5.8, 2.2, 3.1), 1.3841)
HEART = Template(
    "Heart", Shape(43, 4, 7, 5), (48.5, 47.0, 71.7, 42.6, 40.3, 39.8, 41.1, 38.4, 39.7, 71.7), 3.3966
)
TEMPLATES = (IRIS, HEART)
HEART_FEATURES = (
    0.291948,
    0.359715,
    0.084499,
    0.494884,
    0.521584,
    0.413953,
    0.795349,
    0.2,
    0.390698,
    0.181395,
)
"""Heart disease (Switzerland) without its missing values, as the authors measured it."""

TRIALS = (
    PaperTrial(IRIS, "Ten features, continuous", "features", Shape(150, 4, 0, 3), 0.1668, 0.640,
               (2.7, 5.0, 1.6, 4.9, 4.2, 4.1, 3.5, 7.5, 3.7, 2.6)),
    PaperTrial(IRIS, "Position, continuous", "position", Shape(150, 4, 0, 3), 0.0006, 0.569,
               (1.2, 3.0, 0.6, 2.8, 2.5, 1.2, 1.4, 4.4, 1.5, 1.5)),
    PaperTrial(IRIS, "Position, categorical", "position", Shape(150, 0, 4, 3), 0.0006, -0.612,
               (0.4, 42.4, 66.2, 0.1, 0.2, 1.5, 0.1, 2.5, 1.6, 0.0)),
    # The paper calls this trial 3/3, but defines it with four continuous attributes.
    PaperTrial(IRIS, "Position, mixed", "position", Shape(150, 4, 3, 3), 0.0007, -0.490,
               (2.8, 17.9, 66.0, 1.5, 1.8, 1.9, 0.9, 3.9, 3.0, 0.8)),
    PaperTrial(HEART, "Position, continuous", "position", Shape(43, 11, 0, 5), 0.0006, 0.624,
               (30.8, 32.1, 78.2, 36.2, 33.0, 29.0, 31.0, 35.2, 32.1, 31.9)),
    PaperTrial(HEART, "Position, categorical", "position", Shape(43, 0, 11, 5), 0.0004, 0.585,
               (26.7, 46.8, 78.1, 29.1, 26.5, 32.9, 27.4, 31.9, 31.8, 28.7)),
    PaperTrial(HEART, "Position, mixed", "position", Shape(43, 4, 7, 5), 0.0004, 0.504,
               (29.6, 68.4, 77.7, 31.0, 31.9, 30.6, 30.4, 28.3, 36.5, 31.1)),
)  # fmt: skip

REPEATS = 10
EVALUATIONS = 100_000
HYPERCUBE_TARGETS = 10
HYPERCUBE_CORNERS = ((-2.40, -2.33), (2.20, 2.83))
"""The least and the greatest coordinates of the paper's 235 datasets."""
