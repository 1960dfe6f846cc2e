"""A dataset's size, features and position."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from isgen._support.arrays import Floats, Point
from isgen._support.console import summary_html
from isgen._support.text import counted
from isgen.data import Dataset, MissingPolicy, complete
from isgen.features import FEATURE_KEYS, OnProgress, measure_features
from isgen.features.registry import FEATURES, OPTIONAL_FEATURES
from isgen.space.space import PAPER_SPACE, Space


@dataclass(frozen=True)
class Measurement:
    """A dataset's size, its ten features by key, its position ``z``, and notes on how it was tidied.

    It has ``landmarkers`` by key too, if they were asked for or the space needs them.

    Examples
    --------
    >>> from isgen.data.corpus import load_table
    >>> from isgen.space import measure_dataset
    >>> measurement = measure_dataset(load_table("iris"))
    >>> measurement.rows, measurement.classes, round(measurement.features["n1"], 1)
    (150, 3, 0.1)
    """

    rows: int
    attributes: int
    classes: int
    features: dict[str, float]
    z: Point
    notes: tuple[str, ...]
    class_column: str = "class"
    landmarkers: dict[str, float] = field(default_factory=dict)

    @property
    def values(self) -> dict[str, float]:
        """Its features, landmarkers and sizes, by key."""
        sizes = {"rows": self.rows, "attributes": self.attributes, "classes": self.classes}
        return self.features | self.landmarkers | sizes

    @property
    def vector(self) -> Floats:
        return np.array([self.features[key] for key in FEATURE_KEYS])

    @property
    def words(self) -> str:
        """Its size and position in one line."""
        sizes = counted(self.rows, "row"), counted(self.attributes, "attribute"), f"{self.classes} classes"
        return f"{', '.join(sizes)}, at ({self.z[0]:.3f}, {self.z[1]:.3f})"

    def _repr_html_(self) -> str:
        known = (each for each in (*FEATURES, *OPTIONAL_FEATURES.features) if each.key in self.values)
        rows = [
            ("Feature", "Key", "Value"),
            *((each.title, each.key, self.values[each.key]) for each in known),
        ]
        return summary_html(self.words, rows, self.notes)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "landmarkers" or value}


def measure_dataset(
    dataset: Dataset,
    *,
    missing: MissingPolicy = "impute",
    space: Space = PAPER_SPACE,
    on_progress: OnProgress | None = None,
    landmarkers: bool = False,
) -> Measurement:
    """Measure a dataset's ten features, and place it in a space.

    Parameters
    ----------
    dataset : Dataset
        The table to measure.
    missing : {"impute", "drop"}, default="impute"
        Fill a missing value with its attribute's median or most frequent label, whatever the class, or
        drop its row.
    space : Space, default=PAPER_SPACE
        The space that gives the position.
    on_progress : callable, optional
        Called with the share of the work that is done. Only a large table reports.
    landmarkers : bool, default=False
        Measure the landmarkers even if the space does not need them.

    Examples
    --------
    >>> from isgen.data.corpus import load_table
    >>> from isgen.space import measure_dataset
    >>> z1, z2 = measure_dataset(load_table("iris")).z
    >>> z1 < 0  # Easy datasets lie to the left.
    True
    """
    dataset = complete(dataset, missing)
    return measurement_of(dataset, measure_features(dataset, on_progress), space, landmarkers=landmarkers)


def measurement_of(
    dataset: Dataset, vector: Floats, space: Space, *, landmarkers: bool = False
) -> Measurement:
    """Of a table without gaps whose ten features are known."""
    sizes = {"rows": dataset.n_rows, "attributes": dataset.n_attributes, "classes": dataset.n_classes}
    features = dict(zip(FEATURE_KEYS, vector.tolist(), strict=True))
    marks = landmarkers_of(dataset) if landmarkers or space.features.has_landmarkers else {}
    z = space.locate(features | marks | sizes)
    return Measurement(
        **sizes,
        features=features,
        z=z,
        notes=dataset.notes,
        class_column=dataset.class_name,
        landmarkers=marks,
    )


def landmarkers_of(dataset: Dataset) -> dict[str, float]:
    values = OPTIONAL_FEATURES.measure(complete(dataset))
    return dict(zip(OPTIONAL_FEATURES.keys, values.tolist(), strict=True))
