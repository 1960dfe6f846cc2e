"""What a search reports on its way and at its end."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import pandas as pd

from isgen._support.arrays import Floats, Point
from isgen._support.console import summary_html
from isgen._support.text import counted
from isgen.data import Dataset
from isgen.generator.likeness import Likeness
from isgen.generator.model.duel_report import DuelReport
from isgen.generator.model.recipe import Recipe
from isgen.generator.quality import Quality
from isgen.generator.request import REACHED_MSE, Request
from isgen.space import Measurement

_SHOWN_COLUMNS = 10


@dataclass(frozen=True)
class Progress:
    """The state of a running search: how much it has tried, and its best table so far.

    Attributes
    ----------
    evaluations : int
        The candidate tables that have been measured.
    mse : float or None
        The best table's mean squared error from the aim. None without a target or features.
    z : (float, float)
        The best table's position. In a space of landmarkers it is the centre of the best model's samples, or
        without a target, a position on the paper's map.
    gap : float or None
        In a duel, the rival's error less the favoured algorithm's.
    share : float or None
        In a duel, the share of its fits that have been made. No other search knows its length.
    """

    evaluations: int
    mse: float | None
    z: Point
    gap: float | None = None
    share: float | None = None

    @property
    def words(self) -> str:
        """The same in one line."""
        gap = "" if self.gap is None else f" with a gap of {self.gap:.3f}"
        share = "" if self.share is None else f", {self.share:.0%} done"
        best = f"the best lies at ({self.z[0]:.3f}, {self.z[1]:.3f})"
        return f"{counted(self.evaluations, 'evaluation')}, {best}{gap}{share}"


class Outcome(NamedTuple):
    """What a search method hands back: the best recipe, and how it was found."""

    recipe: Recipe
    report: DuelReport | None
    notes: tuple[str, ...]
    features: Floats | None = None
    """The table's ten features, where it is too large to measure them twice."""


def has_reached(mse: float | None, duel: DuelReport | None, likeness: Likeness | None = None) -> bool:
    """Whether a dataset has all that was asked for: its place, its gap, or its rise in error."""
    if likeness and likeness.hardness:
        return likeness.hardness.is_confirmed
    return (mse is None or mse < REACHED_MSE) and (duel is None or duel.is_real)


@dataclass(frozen=True, eq=False, repr=False)
class Generated:
    """A generated dataset, with its position, its recipe and how the search went.

    Attributes
    ----------
    request : Request
        What was asked for, with the seed that was used, so that it gives the same table again.
    dataset : Dataset
        The table. ``frame`` has it as a DataFrame.
    measurement : Measurement
        The table's features and position.
    quality : Quality
        Whether the table is sound, and which rules it breaks.
    target : (float, float) or None
        The position that was aimed at, if any.
    mse : float or None
        The mean squared error from the target or the features. None if neither was aimed at.
    evaluations : int
        The candidate tables that were measured.
    seconds : float
        The time that the search took.
    notes : tuple of str
        Why the table missed its target and what would help, and then the warnings of ``quality``.
    recipe : Recipe
        The model, which draws this table again or fresh ones like it.
    duel : DuelReport or None
        The two algorithms' errors, if they were to be told apart.
    likeness : Likeness or None
        A look-alike beside its original: the columns, the rules kept, and the errors.

    Examples
    --------
    >>> from isgen.generator import Request, search_for
    >>> made = search_for(Request.of(label_noise=0.1, rows=120, continuous=4, seed=0, max_evals=5)).run()
    >>> made.frame.shape
    (120, 5)
    >>> made.quality.repeated_rows
    0.0
    """

    request: Request
    dataset: Dataset
    measurement: Measurement
    quality: Quality
    target: Point | None
    mse: float | None
    evaluations: int
    seconds: float
    notes: tuple[str, ...]
    recipe: Recipe
    duel: DuelReport | None = None
    likeness: Likeness | None = None

    def __repr__(self) -> str:
        return "\n".join([self._title, *self.notes])

    @property
    def _title(self) -> str:
        verdict = "Generated" if self.reached else "Missed its aim"
        flaw = "" if self.quality.sound else ", not sound"
        return f"{verdict} with seed {self.request.settings.seed}{flaw}: {self.measurement.words}"

    @property
    def remarks(self) -> tuple[str, ...]:
        """The notes without the warnings of ``quality``."""
        return tuple(note for note in self.notes if note not in self.quality.warnings)

    @property
    def frame(self) -> pd.DataFrame:
        """The table as a DataFrame. The class is last, or in a look-alike where its original has it."""
        return self.dataset.to_frame()

    @property
    def X(self) -> pd.DataFrame:
        """The attributes, as scikit-learn takes them."""
        return self.frame.drop(columns=self.dataset.class_name)

    @property
    def y(self) -> pd.Series[Any]:
        """The classes."""
        return self.frame[self.dataset.class_name]

    @property
    def features(self) -> dict[str, float]:
        """The table's features, by key."""
        return self.measurement.features

    @property
    def z(self) -> Point:
        """The table's position on the map."""
        return self.measurement.z

    @property
    def reached(self) -> bool:
        """Whether the table has all that was asked for: its position or features, and its gap."""
        return has_reached(self.mse, self.duel, self.likeness)

    def _repr_html_(self) -> str:
        gap = (
            [f"{duel.favour} errs {duel.gap:.3f} less than {duel.over}. {duel.explanation}"]
            if (duel := self.duel)
            else []
        )
        first_rows = self.frame.iloc[:5, -_SHOWN_COLUMNS:]
        rows = [list(first_rows.columns), *first_rows.itertuples(index=False)]
        return summary_html(self._title, rows, [*gap, *self.notes])

    def to_json(self) -> dict[str, Any]:
        """The measurement and the outcome of the search, as ``isgen generate --json`` prints them."""
        duel = {"gap": self.duel.gap, "duel": asdict(self.duel)} if self.duel else {}
        return self.measurement.to_json() | {
            **duel,
            **({"likeness": asdict(self.likeness)} if self.likeness else {}),
            "notes": self.notes,
            "quality": asdict(self.quality),
            "target": self.target,
            "mse": self.mse,
            "reached": self.reached,
            "evaluations": self.evaluations,
            "seconds": self.seconds,
            "seed": self.request.settings.seed,
        }
