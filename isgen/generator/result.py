"""What a search reports on its way and at its end."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from isgen.arrays import Point
from isgen.data import Dataset
from isgen.generator.request import REACHED_MSE, Request
from isgen.space import Measurement


@dataclass(frozen=True)
class Progress:
    """The best dataset so far."""

    evaluations: int
    mse: float
    z: Point


@dataclass(frozen=True, eq=False)
class Generated:
    request: Request
    """With the seed that was used, so that the same request gives the same table again."""
    dataset: Dataset
    measurement: Measurement
    target: Point
    mse: float
    evaluations: int
    seconds: float
    notes: tuple[str, ...]
    """Why the table is smaller than usual or missed its target, and what would help."""

    @property
    def frame(self) -> pd.DataFrame:
        return self.dataset.to_frame()

    @property
    def features(self) -> dict[str, float]:
        return self.measurement.features

    @property
    def z(self) -> Point:
        return self.measurement.z

    @property
    def reached(self) -> bool:
        return self.mse < REACHED_MSE

    def to_json(self) -> dict[str, Any]:
        return self.measurement.to_json() | {
            "notes": self.notes,
            "target": self.target,
            "mse": self.mse,
            "reached": self.reached,
            "evaluations": self.evaluations,
            "seconds": self.seconds,
            "seed": self.request.seed,
        }
