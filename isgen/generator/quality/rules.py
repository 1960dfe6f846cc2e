"""The rules of a sound table, and the margin by which a search tries to keep them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.data import Dataset
from isgen.generator.quality.learners import Marks, try_learners
from isgen.text import counted

SoundnessRule = Literal["rows", "attributes", "classes", "repeats", "skill", "errors"]

LEAST_ROWS, LEAST_ATTRIBUTES, LEAST_PER_CLASS = 100, 4, 10
MOST_REPEATED, LEAST_SKILL = 0.05, 0.1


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
    marks: Marks

    @property
    def vitals(self) -> Floats:
        """What a search steers by: skill, the logarithm of a count of mistakes, and repeated rows.

        Two learners must show the skill and three must err, since a search could tune for one's luck.
        """
        skills, errors = np.sort(self.marks.skills), np.sort(self.marks.errors)
        return np.array(
            [skills[-2:].mean(), np.log1p(errors[1] * self.marks.rows), self.quality.repeated_rows]
        )


def judge(table: Dataset) -> Verdict:
    marks = try_learners(table)
    skill, smallest = float(marks.skills.max()), int(table.class_counts.min())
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
    if not marks.errors.any():
        warnings["errors"] = "It is too easy: no quick learner makes an error, so algorithms will tie."
    quality = Quality(not warnings, repeated, smallest, skill, tuple(warnings.values()))
    return Verdict(quality, frozenset(warnings), marks)


def repeated_share(table: Dataset) -> float:
    return 1 - len(np.unique(row_keys(table.values))) / table.n_rows


def row_keys(values: Floats) -> Ints:
    """A 64-bit hash of each row, the same for rows of the same values and gaps."""
    bits = (np.where(np.isnan(values), np.inf, values) + 0.0).view(np.uint64)
    odd = np.arange(1, 2 * values.shape[1], 2, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (bits ^ bits >> np.uint64(32)) * odd + odd
    mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray((mixed ^ mixed >> np.uint64(32)).sum(axis=1).view(np.int64))
