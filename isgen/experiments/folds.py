"""Which rows are used, and which fold tests each. Both follow from the classes and the seed alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from isgen.arrays import Ints
from isgen.errors import InputError
from isgen.text import counted

if TYPE_CHECKING:
    from isgen.data.figures import Figures

FOLDS = 10
MAX_ROWS = 10_000
SAMPLE_ROWS = 5_000
"""The size of the sample that stands for a table of more than ``MAX_ROWS``."""
STANDARD_SEED = 0
"""The seed of the runs that the map shows."""
MAX_SEED = 2**31 - 1


@dataclass(frozen=True, eq=False)
class Split:
    rows: Ints
    """The rows of the table that are used, in order."""
    folds: Ints
    """For each of them, the fold in which it is tested."""


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be between 0 and {MAX_SEED:,}, not {seed}.")


def split(y: Ints, seed: int) -> Split:
    """Shuffle each class, and deal its rows out to the folds like cards."""
    # Stored runs depend on this stream, and RandomState's is the one that NumPy promises never to change.
    shuffled = np.random.RandomState(seed).permutation(len(y))
    counts = np.bincount(y)
    classes = np.split(shuffled[np.argsort(y[shuffled], kind="stable")], np.cumsum(counts)[:-1])
    kept = used_counts(counts.tolist())
    dealt = np.concatenate([rows[:count] for rows, count in zip(classes, kept, strict=True)])
    order = np.argsort(dealt)
    return Split(dealt[order], order % FOLDS)


def used_counts(class_counts: Sequence[int]) -> list[int]:
    """How many rows of each class are used. A sample keeps the shares, and a row of even the rarest."""
    total = sum(class_counts)
    if total <= MAX_ROWS:
        return list(class_counts)
    return [max(round(count * SAMPLE_ROWS / total), min(count, 1)) for count in class_counts]


def cost(table: "Figures") -> float:
    """Estimate how long a classifier takes on a table, relative to other tables."""
    return float(
        sum(used_counts(table.class_counts)) ** 1.5 * (table.attributes + 3 * table.categorical + 20)
    )


def fold_sizes(rows: int) -> list[int]:
    """How many rows each fold tests. A table of fewer than ten rows has a fold for each."""
    return [len(range(fold, rows, FOLDS)) for fold in range(min(rows, FOLDS))]


def split_notes(class_counts: Sequence[int]) -> tuple[str, ...]:
    used = used_counts(class_counts)
    notes = []
    if sum(used) < sum(class_counts):
        notes.append(f"Evaluated on a stratified sample of {sum(used):,} of the {sum(class_counts):,} rows.")
    if small := sum(0 < count < FOLDS for count in used):
        classes = counted(small, "class has", "classes have")
        notes.append(f"{classes} fewer than {FOLDS} rows, too few to be tested in every fold.")
    if lone := used.count(1):
        classes = counted(lone, "class has", "classes have")
        notes.append(f"{classes} a single row, which no classifier sees before it is tested on it.")
    return tuple(notes)
