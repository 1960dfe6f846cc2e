"""A dataset's size, features and position."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from isgen.arrays import Floats, Point
from isgen.data import Dataset, MissingPolicy, complete
from isgen.features import FEATURE_KEYS, OnProgress, measure_features
from isgen.space.space import PAPER_SPACE, Space


@dataclass(frozen=True)
class Measurement:
    rows: int
    attributes: int
    classes: int
    features: dict[str, float]
    z: Point
    notes: tuple[str, ...]

    @property
    def vector(self) -> Floats:
        return np.array([self.features[key] for key in FEATURE_KEYS])

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def measure_dataset(
    dataset: Dataset,
    *,
    missing: MissingPolicy = "impute",
    space: Space = PAPER_SPACE,
    on_progress: OnProgress | None = None,
) -> Measurement:
    dataset = complete(dataset, missing)
    vector = measure_features(dataset, on_progress)
    features = dict(zip(FEATURE_KEYS, vector.tolist(), strict=True))
    return Measurement(
        dataset.n_rows,
        dataset.n_attributes,
        dataset.n_classes,
        features,
        space.position(vector),
        dataset.notes,
    )
