"""Whether a table is sound: fit to compare classifiers on. docs/generating.md gives the rules."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.text import counted
from isgen.data import Dataset, complete
from isgen.features.landmarkers.inputs import encoded, stratified_rows
from isgen.features.landmarkers.linear import FoldSums, dealt_folds, discriminant_votes, naive_bayes_votes
from isgen.features.landmarkers.neighbours import neighbours_votes
from isgen.features.landmarkers.tree import tree_votes

SoundnessRule = Literal["rows", "attributes", "classes", "repeats", "skill", "errors"]

LEAST_ROWS, LEAST_ATTRIBUTES, LEAST_PER_CLASS = 100, 4, 10
MOST_REPEATED, LEAST_SKILL = 0.05, 0.1
_LEAST_FLEXIBLE_SKILL, _MOST_OF_MAJORITY, _RARE = 0.14, 0.88, 0.15
CLEAR_DOUBT = 0.001
"""From this ``Verdict.doubt`` on, forests and kernels often do not find a table sound."""
SAMPLED_ROWS, _SAMPLED_CELLS, _MOST_LABELS = 2000, 400_000, 12
"""The quick learners see only a sample of a larger table."""


class QuickScores(NamedTuple):
    """One figure for each learner: neighbours, tree, linear discriminant and naive Bayes."""

    errors: Floats
    skills: Floats
    """Balanced accuracy, from 0 for guessing to 1."""
    rows: int
    shared_mistakes: int
    """The rows that all four get wrong."""


def try_learners(table: Dataset) -> QuickScores:
    """Test four small, unlike classifiers out of sample. They are quick enough to run inside a search."""
    table = complete(table)
    rows = _sampled_rows(table)
    label_counts = table.label_counts
    X, y, classes = encoded(table.values[rows], label_counts, _MOST_LABELS), table.y[rows], table.n_classes
    folds = dealt_folds(y)
    members = (y == np.arange(classes)[:, None]).astype(np.float64)
    fit, columns = FoldSums.of(X, members, folds), np.ascontiguousarray(X.T)
    right = y == [
        neighbours_votes(X, y, classes),
        tree_votes(columns, columns.argsort(axis=1), y, folds, classes),
        discriminant_votes(fit, X),
        naive_bayes_votes(fit, X, int(np.count_nonzero(label_counts == 0))),
    ]
    recalls = right @ members.T / np.bincount(y)
    skills = (classes * recalls.mean(axis=1) - 1) / (classes - 1)
    return QuickScores(1 - right.mean(axis=1), skills, len(y), int(np.sum(~right.any(axis=0))))


def cost_of_trying(table: Dataset) -> float:
    """The cost of running the four learners, in the estimated seconds of ``Size.cost``."""
    rows, width = _sampled_shape(table)
    return 5e-4 + rows * width * (3e-7 + 1e-10 * rows)


def _sampled_shape(table: Dataset) -> tuple[int, int]:
    width = int(np.clip(table.label_counts, 1, _MOST_LABELS).sum())
    return min(table.n_rows, SAMPLED_ROWS, max(_SAMPLED_CELLS // width, SAMPLED_ROWS // 2)), width


def _sampled_rows(table: Dataset) -> Ints:
    share = _sampled_shape(table)[0] / table.n_rows
    return np.arange(table.n_rows) if share >= 1 else stratified_rows(table.y, share, LEAST_PER_CLASS)


@dataclass(frozen=True)
class Quality:
    """Whether a table is sound, which means fit to compare classifiers on, and the figures that decide it.

    Attributes
    ----------
    sound : bool
        Whether the table keeps every rule.
    repeated_rows : float
        The share of rows whose attributes are those of an earlier row.
    smallest_class : int
        The rows of the smallest class.
    skill : float
        The balanced accuracy of the best of four quick learners, scaled from 0 for guessing to 1.
    warnings : tuple of str
        A sentence for each rule that the table breaks.
    """

    sound: bool
    repeated_rows: float
    smallest_class: int
    skill: float
    warnings: tuple[str, ...]


class Verdict(NamedTuple):
    quality: Quality
    broken: frozenset[SoundnessRule]
    scores: QuickScores
    majority_error: float

    @property
    def soundness(self) -> Floats:
        """What a search steers by: skill, the logarithm of a count of mistakes, and repeated rows.

        Two learners must show the skill and three must err, since a search could tune for one's luck.
        """
        skills, errors = np.sort(self.scores.skills), np.sort(self.scores.errors)
        return np.array(
            [skills[-2:].mean(), np.log1p(errors[1] * self.scores.rows), self.quality.repeated_rows]
        )

    @property
    def doubt(self) -> float:
        """A shortfall, as a ``SafetyMargin`` gives, where forests and kernels may not find the table sound.

        They seldom find classes that both the neighbours and the tree miss, or a rare class whose naming
        does not lower the error. And they may make no error where each row is right by some quick learner.
        """
        lowest, (neighbours, tree) = self.scores.errors.min(), self.scores.skills[:2]
        # A vote drowns out a rare class, in a forest as among neighbours, even where one tree finds it.
        flexible = neighbours if self.majority_error < _RARE else max(neighbours, tree)
        lacking = (
            _LEAST_FLEXIBLE_SKILL - flexible,
            lowest / self.majority_error - _MOST_OF_MAJORITY,
        )
        may_be_solved = self.scores.shared_mistakes == 0
        return float(np.sum(np.maximum(lacking, 0) ** 2 * (4, 0.5)) + CLEAR_DOUBT * may_be_solved)


def judge(table: Dataset) -> Verdict:
    scores = try_learners(table)
    skill, smallest = float(scores.skills.max()), int(table.class_counts.min())
    repeated = repeated_share(table)
    warnings: dict[SoundnessRule, str] = {}
    if table.n_rows < LEAST_ROWS:
        warnings["rows"] = (
            f"It has only {counted(table.n_rows, 'row')}, where a sound table has {LEAST_ROWS}."
        )
    if table.n_attributes < LEAST_ATTRIBUTES:
        have = counted(table.n_attributes, "attribute")
        warnings["attributes"] = f"It has only {have}, where a sound table has {LEAST_ATTRIBUTES}."
    if smallest < LEAST_PER_CLASS:
        warnings["classes"] = (
            f"Its smallest class has {counted(smallest, 'row')}, too few for each of ten folds to test it."
        )
    if repeated > MOST_REPEATED + 1e-12:
        warnings["repeats"] = (
            f"It has {repeated:.1%} repeated rows, so cross-validation tests on training rows. "
            f"A sound table has at most {MOST_REPEATED:.0%}."
        )
    if skill < LEAST_SKILL:
        warnings["skill"] = (
            f"Its classes can hardly be learned: the best quick learner has a skill of {skill:.2f}, "
            f"where a sound table gives {LEAST_SKILL}."
        )
    if not scores.errors.any():
        warnings["errors"] = "It is too easy: no quick learner makes an error, so algorithms will tie."
    quality = Quality(not warnings, repeated, smallest, skill, tuple(warnings.values()))
    return Verdict(quality, frozenset(warnings), scores, 1 - table.class_counts.max() / table.n_rows)


def repeated_share(table: Dataset) -> float:
    return 1 - len(np.unique(row_keys(table.values))) / table.n_rows


def row_keys(values: Floats) -> Ints:
    """A 64-bit hash of each row, the same for rows of the same values and gaps."""
    bits = (np.where(np.isnan(values), np.inf, values) + 0.0).view(np.uint64)
    odd = np.arange(1, 2 * values.shape[1], 2, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (bits ^ bits >> np.uint64(32)) * odd + odd
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray((mixed ^ mixed >> np.uint64(32)).sum(axis=1).view(np.int64))


class SafetyMargin(NamedTuple):
    """A margin within the rules, so that other learners will find a table sound too."""

    skill: float
    mistakes: float
    repeated: float

    def shortfalls(self, soundness: Floats, excused: frozenset[SoundnessRule]) -> Floats:
        """How far ``Verdict.soundness`` falls short, along the last axis. The squares weigh as an MSE."""
        lacking = (np.array([self.skill, np.log1p(self.mistakes) - 1e-9, self.repeated]) - soundness) * (
            2,
            0.14,
            -3,
        )
        counts = [rule not in excused for rule in ("skill", "errors", "repeats")]
        return np.asarray(np.maximum(lacking, 0) * counts)

    def shortfall(self, soundness: Floats, excused: frozenset[SoundnessRule]) -> float:
        return float(np.sum(self.shortfalls(soundness, excused) ** 2))


SAFE = SafetyMargin(skill=0.17, mistakes=2, repeated=0.025)
"""A search ends on a table that has this."""
AIMED = SafetyMargin(skill=0.2, mistakes=3, repeated=0.02)
"""It steers for more, or it would only ever creep up to the edge."""
PLANNED = SafetyMargin(skill=0.21, mistakes=5, repeated=0.02)
"""A start needs more again, since the surrogate only guesses."""
