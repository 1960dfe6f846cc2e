"""What a search reports on its way and at its end."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from isgen.arrays import Point
from isgen.data import Dataset
from isgen.generator.model.recipe import Recipe
from isgen.generator.quality import Quality, judge
from isgen.generator.request import REACHED_MSE, Request
from isgen.space import Measurement

SMALLEST_GAP = 0.05


@dataclass(frozen=True)
class Progress:
    """The best dataset so far."""

    evaluations: int
    mse: float | None
    """None without a target."""
    z: Point
    gap: float | None = None
    """In a duel, the rival's error less the favoured algorithm's."""


@dataclass(frozen=True)
class DuelReport:
    """Two algorithms' weighted errors on fresh samples of a model, with new folds."""

    favour: str
    over: str
    favoured_error: float
    rival_error: float
    gap: float
    standard_error: float
    samples: int

    @property
    def is_real(self) -> bool:
        """Whether the gap is large enough to matter, and too large to be luck."""
        return self.gap >= max(SMALLEST_GAP, 3 * self.standard_error)


class Outcome(NamedTuple):
    recipe: Recipe
    report: DuelReport | None
    evaluations: int
    notes: tuple[str, ...]


def has_reached(mse: float | None, duel: DuelReport | None) -> bool:
    """Whether a dataset has all that was asked for: its place, its gap, or both."""
    return (mse is None or mse < REACHED_MSE) and (duel is None or duel.is_real)


@dataclass(frozen=True, eq=False)
class Generated:
    request: Request
    """With the seed that was used, so that the same request gives the same table again."""
    dataset: Dataset
    measurement: Measurement
    target: Point | None
    """None where no position was aimed at."""
    mse: float | None
    """None where neither a position nor features were aimed at."""
    evaluations: int
    seconds: float
    notes: tuple[str, ...]
    """Why the table missed its target and what would help, and then the warnings of ``quality``."""
    recipe: Recipe
    duel: DuelReport | None = None

    @cached_property
    def quality(self) -> Quality:
        return judge(self.dataset).quality

    @property
    def remarks(self) -> tuple[str, ...]:
        """The notes without the warnings of ``quality``."""
        return tuple(note for note in self.notes if note not in self.quality.warnings)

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
        return has_reached(self.mse, self.duel)

    def to_json(self) -> dict[str, Any]:
        duel = {"gap": self.duel.gap, "duel": asdict(self.duel)} if self.duel else {}
        return self.measurement.to_json() | {
            **duel,
            "notes": self.notes,
            "quality": asdict(self.quality),
            "target": self.target,
            "mse": self.mse,
            "reached": self.reached,
            "evaluations": self.evaluations,
            "seconds": self.seconds,
            "seed": self.request.seed,
        }
