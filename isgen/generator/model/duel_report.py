"""The outcome of a duel, as its dataset and its recipe keep it."""

from dataclasses import dataclass, field
from typing import Literal

SMALLEST_GAP = 0.05
ONE_COLUMN, LINEAR = "a tree on one column", "a linear model"
"""The simple baselines. A table that one of them solves as well as the winner does is a trick."""
Finding = Literal["weakness", "strength"]

CAUSES = {
    "scales": "Unequal scales",
    "order": "Order of the columns",
    "labels": "Categorical attributes",
    "imbalance": "Imbalanced classes",
    "irrelevant": "Irrelevant attributes",
    "skew": "Skew",
    "outliers": "Outliers",
    "missing": "Missing values",
    "noise": "Label noise",
    "interactions": "Interactions",
    "thresholds": "Thresholds",
    "spread": "Classes of unequal spread",
    "rotation": "Rotation",
    "classes": "Many classes",
    "few_rows": "Few rows",
}
"""The title of each ingredient of a duel's model, by its key.

Of equal causes the first is named. Turning off one of the early ones changes the least about a table.
"""


@dataclass(frozen=True)
class DuelReport:
    """The outcome of a duel: the algorithms' errors on fresh samples, and the cause of their gap.

    Attributes
    ----------
    favour, over : str
        The algorithm that was to win, and the best of its rivals.
    favoured_error, rival_error : float
        Their mean errors.
    gap, standard_error : float
        The rival's error less the favoured one's, and the standard error of that difference.
    samples : int
        How many fresh samples they were trained on.
    metric : str
        The kind of error. It is "weighted_error" only in a duel that an earlier release stored, which also
        lacks all that follows.
    others : dict
        The errors of the other rivals, of the two simple baselines, and of the loser's tuned version.
    table_gap : float or None
        The gap on the delivered table itself, in ten folds.
    without : dict
        The gap with each of the model's ingredients turned off in turn, by the ingredient's key.
    cause : str or None
        The key of the ingredient that explains the gap, if a single one does.
    explanation : str
        The same in a sentence.
    finding : {"weakness", "strength"} or None
        Set if ``isgen.weaknesses`` found the table.
    version : str or None
        That of the algorithm which such a finding is about.
    """

    favour: str
    over: str
    favoured_error: float
    rival_error: float
    gap: float
    standard_error: float
    samples: int
    metric: str = "error"
    others: dict[str, float] = field(default_factory=dict)
    table_gap: float | None = None
    without: dict[str, float] = field(default_factory=dict)
    cause: str | None = None
    explanation: str = ""
    finding: Finding | None = None
    version: str | None = None

    @property
    def is_real(self) -> bool:
        """Whether the gap is large enough to matter, and too large to be luck."""
        return self.gap >= max(SMALLEST_GAP, 3 * self.standard_error)

    @property
    def subject(self) -> str:
        """The algorithm that a finding is about."""
        return self.favour if self.finding == "strength" else self.over

    @property
    def weight(self) -> float:
        """Orders findings: a large gap comes first, unless much of it stays without its cause."""
        left = max(self.without.get(self.cause or "", self.gap), 0)
        return self.gap - 2 * left

    @property
    def bars(self) -> list[tuple[str, float]]:
        """The gap as it is, and then without each ingredient, the smallest first."""
        gaps = sorted(self.without.items(), key=lambda each: each[1])
        return [("As it is", self.gap), *((CAUSES.get(key, key), gap) for key, gap in gaps)] if gaps else []
