"""What the store takes and gives: frozen values, with no tie to a connection."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from isgen._support.arrays import Floats, Ints, Point
from isgen.data.figures import Figures
from isgen.evaluation.folds import Folding
from isgen.generator import DuelReport, Quality, Request
from isgen.generator.likeness import Likeness
from isgen.generator.result import has_reached

Json = dict[str, Any]
Origin = Literal["corpus", "generated", "added"]
JobState = Literal["queued", "running", "done", "failed", "cancelled"]
WorkerState = Literal["compiling", "ready"]
ACTIVE_STATES: tuple[JobState, ...] = ("queued", "running")


@dataclass(frozen=True, kw_only=True)
class Description:
    """What a dataset is called, and where it comes from."""

    name: str
    title: str
    origin: Origin
    credit: str | None = None
    url: str | None = None
    source: str | None = None
    """Tables that are cut from the same data, or drawn from the same model, share a source."""
    variant_of: str | None = None
    rule_made: bool = False
    flawed: bool = False
    """Results on it may mislead, so it counts in no figure unless that is asked for."""


@dataclass(frozen=True, kw_only=True)
class ModelStudy:
    """The Bayes error of a generated dataset's model, and where its fresh samples land."""

    bayes_error: float | None
    """None where it would be far too low."""
    fresh: tuple[Point, ...]
    """Where fresh samples of the same size land. Empty in a space whose features they were not given."""
    drift: float
    """Their median distance from the dataset."""

    @classmethod
    def around(cls, z: Point, fresh: Floats, bayes_error: float | None) -> Self:
        drift = float(np.median(np.linalg.norm(fresh - z, axis=1))) if len(fresh) else np.nan
        return cls(bayes_error=bayes_error, fresh=tuple((z1, z2) for z1, z2 in fresh.tolist()), drift=drift)


@dataclass(frozen=True, kw_only=True)
class Generation:
    """The request and the outcome of the search that generated a dataset."""

    request: Request
    target: Point | None
    """None where no position was aimed at."""
    mse: float | None
    evaluations: int
    seconds: float
    duel: DuelReport | None = None
    study: ModelStudy | None = None
    """None until the dataset's follow-up job has made it."""
    quality: Quality | None = None
    """None for a dataset from the first release."""
    likeness: Likeness | None = None

    @property
    def reached(self) -> bool:
        return has_reached(self.mse, self.duel, self.likeness)


@dataclass(frozen=True, kw_only=True)
class DatasetRecord(Description, Figures):
    """A stored dataset without its rows: its name, sizes, features and position."""

    id: int
    z: Point
    generation: Generation | None

    @property
    def folding(self) -> Folding:
        return Folding.described_as(self.folds)


@dataclass(frozen=True, eq=False, kw_only=True)
class MapPoints:
    """Every stored dataset that a space can place, column by column, in the order of their ids."""

    ids: Ints
    names: tuple[str, ...]
    origins: tuple[Origin, ...]
    rows: Ints
    attributes: Ints
    classes: Ints
    features: Floats
    """Datasets by ten, in the order of ``FEATURE_KEYS``."""
    profiles: Floats
    """The same for all features, of which the landmarkers may be NaN."""
    z: Floats
    """Datasets by two."""
    missed: dict[int, Point]
    """The target of each generated dataset that did not reach it, by id."""


@dataclass(frozen=True, kw_only=True)
class JobRecord:
    """A stored job of any kind: its state, what it was asked to do and its progress."""

    id: int
    kind: str
    state: JobState
    priority: int
    parent_id: int | None
    payload: Json
    progress: Json | None
    attempts: int
    cancel_requested: bool
    error: str | None
    dataset_id: int | None
    """The dataset that the job made or works on, unless it has been removed since."""
    dataset_name: str | None

    @property
    def active(self) -> bool:
        return self.state in ACTIVE_STATES


@dataclass(frozen=True, kw_only=True)
class Claim:
    """One attempt at a job. Every write for that attempt is conditional on the token."""

    job_id: int
    kind: str
    priority: int
    payload: Json
    dataset_id: int | None
    token: str


@dataclass(frozen=True)
class WorkerStatus:
    """How many workers have been heard from lately."""

    ready: int
    compiling: int

    @property
    def alive(self) -> bool:
        return self.ready + self.compiling > 0
