"""Which rows are used, and which fold tests each. Both follow from the table and the seed alone.

Stored runs depend on these random streams, and RandomState's is the one that NumPy promises never to change.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.text import counted
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.data import Dataset
    from isgen.data.figures import Figures

FOLDS = 10
MAX_ROWS = 10_000
SAMPLE_ROWS = 5_000
"""The size of the sample that stands for a table of more than ``MAX_ROWS``."""
FEWEST_PREDICTIONS, MOST_REPEATS = 300, 5
"""A small table's cross-validation is repeated until it has made this many predictions, or this often."""
GROUPING = " with related rows together"
STANDARD_SEED = 0
"""The seed of the runs that the map shows."""
MAX_SEED = 2**31 - 1


class Folding(NamedTuple):
    """How a table is cross-validated. Runs are compared only with others of the same folding."""

    repeats: int = 1
    grouped: bool = False
    """Whether identical rows, and those of one group, stay in one fold."""

    @classmethod
    def of(cls, table: Dataset) -> Folding:
        rows = split(table.y, STANDARD_SEED).rows
        return cls(
            min(math.ceil(FEWEST_PREDICTIONS / table.n_rows), MOST_REPEATS),
            table.groups is not None or _has_copies(table.values[rows]),
        )

    @classmethod
    def described_as(cls, description: str) -> Folding:
        every = (cls(repeats, grouped) for repeats in range(1, MOST_REPEATS + 1) for grouped in (False, True))
        return next(each for each in every if each.description == description)

    @property
    def description(self) -> str:
        """The text by which the database and the shipped runs know it."""
        grouping = GROUPING if self.grouped else ""
        repeats = f", {self.repeats} repeats" if self.repeats > 1 else ""
        return f"stratified {FOLDS}-fold cross-validation{grouping}{repeats}"

    def splits(self, table: Dataset, seed: int) -> tuple[Split, ...]:
        """One for each repeat."""
        seeds: list[int | list[int]] = [seed, *([seed, repeat] for repeat in range(1, self.repeats))]
        if not self.grouped:
            return tuple(split(table.y, each) for each in seeds)
        rows = split(table.y, seed).rows
        groups = _related_rows(table, rows)
        return tuple(Split(rows, _folds_of_groups(groups, table.y[rows], each)) for each in seeds)


PLAIN = Folding()
"""One split that pays no heed to related rows. The shipped sweeps have it."""


@dataclass(frozen=True, eq=False)
class Split:
    rows: Ints
    """The rows of the table that are used, in order."""
    folds: Ints
    """For each of them, the fold in which it is tested."""


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be between 0 and {MAX_SEED:,}, not {seed}.")


def standard_splits(table: Dataset, seed: int = STANDARD_SEED) -> tuple[Split, ...]:
    return Folding.of(table).splits(table, seed)


def split(y: Ints, seed: int | Sequence[int]) -> Split:
    """Shuffle each class, and give its rows to the folds in turn."""
    shuffled = np.random.RandomState(seed).permutation(len(y))
    counts = np.bincount(y)
    classes = np.split(shuffled[np.argsort(y[shuffled], kind="stable")], np.cumsum(counts)[:-1])
    kept = used_counts(counts.tolist())
    dealt = np.concatenate([rows[:count] for rows, count in zip(classes, kept, strict=True)])
    order = np.argsort(dealt)
    return Split(dealt[order], order % FOLDS)


def _has_copies(values: Floats) -> bool:
    """Whether rows repeat for another reason than that the attributes have few combinations.

    Shuffling each column shows how many rows would repeat by chance. Copies are at least twice as many.
    """
    distinct = _row_numbers(values).max() + 1
    if distinct == len(values) or distinct < FOLDS:
        return False
    stream = np.random.RandomState(0)
    shuffled = np.column_stack([stream.permutation(column) for column in values.T])
    return bool(len(values) - distinct > 2 * (len(values) - _row_numbers(shuffled).max() - 1))


def _row_numbers(values: Floats) -> Ints:
    """Number the rows from 0, so that identical ones have the same number."""
    numbers = np.zeros(len(values), dtype=np.int64)
    for column in values.T:
        codes = np.unique(column, return_inverse=True)[1]
        numbers = np.unique(numbers * len(values) + codes, return_inverse=True)[1]
        if numbers.max() + 1 == len(values):
            break
    return numbers


def _related_rows(table: Dataset, rows: Ints) -> Ints:
    """Number the rows' groups from 0. Copies of a row join their groups, while enough groups remain."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    copies = _row_numbers(table.values[rows])
    if table.groups is None:
        return copies
    codes = table.groups.codes[rows]
    groups = np.unique(np.where(codes < 0, -1 - rows, codes), return_inverse=True)[1]
    if not _has_copies(table.values[rows]):
        return groups
    links = coo_array((np.ones(len(rows)), (groups, len(rows) + copies)), shape=(2 * len(rows),) * 2)
    joined = np.unique(connected_components(links, directed=False)[1][groups], return_inverse=True)[1]
    return joined if joined.max() + 1 >= FOLDS else groups


def _folds_of_groups(groups: Ints, y: Ints, seed: int | Sequence[int]) -> Ints:
    """Give each group, largest first, to the fold that has the least of its classes.

    scikit-learn's StratifiedGroupKFold does the like, but its folds may change with its version.
    """
    counts = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(counts, (groups, y), 1)
    sizes, shares = counts.sum(axis=1), counts / np.maximum(counts.sum(axis=0), 1)
    shuffled = np.random.RandomState(seed).permutation(len(counts))
    held, fold_of = np.zeros((FOLDS, counts.shape[1])), np.empty(len(counts), dtype=np.int64)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        # Rounding makes a tie a tie on every processor. The smaller fold then gets the group.
        fold_of[group] = np.lexsort((held.sum(axis=1), (held @ shares[group]).round(12)))[0]
        held[fold_of[group]] += counts[group]
    return fold_of[groups]


def used_counts(class_counts: Sequence[int]) -> list[int]:
    """How many rows of each class are used. A sample keeps the shares, and a row of even the rarest."""
    total = sum(class_counts)
    if total <= MAX_ROWS:
        return list(class_counts)
    return [max(round(count * SAMPLE_ROWS / total), min(count, 1)) for count in class_counts]


def cost(table: Figures) -> float:
    """Estimate how long a classifier takes on a table, relative to other tables."""
    return float(
        sum(used_counts(table.class_counts)) ** 1.5 * (table.attributes + 3 * table.categorical + 20)
    )


def fold_sizes(rows: int) -> list[int]:
    """How many rows each fold of a plain split tests. A table of fewer than ten rows has a fold for each."""
    return [len(range(fold, rows, FOLDS)) for fold in range(min(rows, FOLDS))]


def split_notes(class_counts: Sequence[int], folding: Folding) -> tuple[str, ...]:
    used = used_counts(class_counts)
    notes = []
    if sum(used) < sum(class_counts):
        notes.append(f"Evaluated on a stratified sample of {sum(used):,} of the {sum(class_counts):,} rows.")
    if folding.repeats > 1:
        notes.append(f"The table is small, so it is cross-validated {folding.repeats} times, on other folds.")
    if folding.grouped:
        notes.append("Identical rows, and the rows of one group, are tested in the same fold.")
    if small := sum(0 < count < FOLDS for count in used):
        classes = counted(small, "class has", "classes have")
        notes.append(f"{classes} fewer than {FOLDS} rows, too few to be tested in every fold.")
    if lone := used.count(1):
        classes = counted(lone, "class has", "classes have")
        notes.append(f"{classes} a single row, which no classifier sees before it is tested on it.")
    return tuple(notes)
