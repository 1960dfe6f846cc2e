"""What each fold gives a classifier. A sweep's runs on one small dataset share it, cut and coded once."""

from __future__ import annotations

import time
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from isgen.arrays import Ints
from isgen.data import Dataset, content_hash
from isgen.experiments.folds import MOST_REPEATS, Split
from isgen.lazy import pd

MOST_KEPT_CELLS = 100_000
"""Of a dataset in one-hot columns. Its ten folds take 8 MB in each coding."""


class FoldTables(NamedTuple):
    X: Any
    y: Ints
    X_test: Any
    test_rows: int
    train_seconds: float = 0.0
    """What coding took. Every run that shares the tables is charged for it."""
    test_seconds: float = 0.0

    def coded_by(self, coder: Any) -> Self:
        started = time.process_time()
        X = coder.fit_transform(self.X)
        trained = time.process_time()
        X_test = coder.transform(self.X_test)
        tested = time.process_time()
        return self._replace(
            X=X, X_test=X_test, train_seconds=trained - started, test_seconds=tested - trained
        )


@dataclass(frozen=True)
class Folds:
    """Equal to any other with the same rows in the same folds."""

    key: tuple[str, bytes, bytes]
    dataset: Dataset = field(compare=False)
    split: Split = field(compare=False)
    _kept: dict[tuple[str, int], FoldTables] = field(default_factory=dict, compare=False)

    @classmethod
    def of(cls, dataset: Dataset, split: Split) -> Folds:
        folds = cls((content_hash(dataset), split.rows.tobytes(), split.folds.tobytes()), dataset, split)
        return _latest(folds) if _is_small(dataset) else folds

    @cached_property
    def X(self) -> pd.DataFrame:
        # The copy joins the columns into blocks, which makes taking a fold's rows far quicker.
        return self.dataset.attribute_frame().copy().iloc[self.split.rows].reset_index(drop=True)

    @cached_property
    def y(self) -> Ints:
        return self.dataset.y[self.split.rows]

    @cached_property
    def numbers(self) -> list[int]:
        return list(np.unique(self.split.folds))

    def frames(self) -> Iterator[FoldTables]:
        return map(self._frames, self.numbers)

    def coded(self, coder: Any) -> Iterator[FoldTables]:
        coding, keeps = f"{type(coder)} {vars(coder)}", _is_small(self.dataset)
        for fold in self.numbers:
            tables = self._kept.get((coding, fold)) or self._frames(fold).coded_by(copy(coder))
            if keeps:
                self._kept[coding, fold] = tables
                # A setting such as copy_X=False lets a classifier write to its input.
                tables = tables._replace(X=copy(tables.X), X_test=copy(tables.X_test))
            yield tables

    def _frames(self, fold: int) -> FoldTables:
        test = self.split.folds == fold
        return FoldTables(self.X[~test], self.y[~test], self.X[test], int(test.sum()))


@lru_cache(maxsize=MOST_REPEATS)
def _latest(folds: Folds) -> Folds:
    """The first of the equal ones that were lately asked for, with what it has kept."""
    return folds


def _is_small(dataset: Dataset) -> bool:
    return bool(dataset.n_rows * np.maximum(dataset.label_counts, 1).sum() <= MOST_KEPT_CELLS)
