"""Cross-validation itself. It runs wherever it is called: ``Sandbox`` gives it a process of its own."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from isgen._support.arrays import Floats, Ints
from isgen.data import Dataset, content_hash
from isgen.evaluation.folds import MOST_REPEATS, Split
from isgen.evaluation.metrics import FoldAnswers, joined, log_loss, score
from isgen.evaluation.outcome import Failure, Outcome, Predictions, Success
from isgen.evaluation.setups import Build, CatalogueBuild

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


HOPELESS = 2.0
"""A run is given up once its pace so far would take it this many times over its limit."""
WARM_UP_ROWS = 40


@dataclass(frozen=True, eq=False)
class Trial:
    build: Build
    dataset: Dataset
    splits: tuple[Split, ...]
    """One for each repeat."""
    time_limit: float
    """For all of them."""

    def run(self) -> Outcome:
        return cross_validate(self)

    def warm_up(self) -> None:
        """Fit a few rows, so that compiling is not counted as training."""
        if not isinstance(self.build, CatalogueBuild):
            return  # Nothing would end a user's classifier that hangs here.
        coder, classifier = self.build.stages()
        folds = Folds.of(self.dataset, self.splits[0])
        few = np.argsort(folds.y)[np.linspace(0, len(folds.y) - 1, WARM_UP_ROWS, dtype=np.int64)]
        X = coder.fit_transform(folds.X.iloc[few])
        _run_fold(lambda: classifier, FoldTables(X, folds.y[few], X, len(few)), self.dataset.n_classes)


@dataclass(frozen=True, eq=False)
class Holdout:
    """A task that fits on one table and predicts the classes of another."""

    build: Build
    train: Dataset
    test: Dataset
    time_limit: float

    def run(self) -> Ints:
        X, X_test = (table.attribute_frame() for table in (self.train, self.test))
        tables = FoldTables(X, self.train.y, X_test, self.test.n_rows)
        return _run_fold(self.build, tables, self.train.n_classes).predicted


class _Fold(NamedTuple):
    predicted: Ints
    probabilities: Floats
    ranking: Floats | None
    train_seconds: float = 0.0
    test_seconds: float = 0.0
    is_vote: bool = False
    """Whether the probabilities only name the predicted class."""


def cross_validate(trial: Trial) -> Outcome:
    if not isinstance(trial.build, CatalogueBuild):
        return _run_folds(trial, trial.build, Folds.frames)
    from sklearn import config_context

    coder, classifier = trial.build.stages()
    with config_context(skip_parameter_validation=True):  # They were checked when it was set up.
        return _run_folds(trial, partial(copy, classifier), lambda folds: folds.coded(coder))


def _run_folds(trial: Trial, build: Build, tables_of: Callable[[Folds], Iterable[FoldTables]]) -> Outcome:
    repeats = [Folds.of(trial.dataset, split) for split in trial.splits]
    actual = [folds.y[folds.split.folds == number] for folds in repeats for number in folds.numbers]
    done: list[_Fold] = []
    for folds in repeats:
        for tables in tables_of(folds):
            done.append(_run_fold(build, tables, trial.dataset.n_classes))
            spent = sum(fold.train_seconds + fold.test_seconds for fold in done)
            if spent * len(actual) / len(done) > HOPELESS * trial.time_limit:
                pace = f"{len(done)} of {len(actual)} folds took {spent:.3g} s"
                return Failure("timeout", f"Too slow for the limit of {trial.time_limit:g} s: {pace}.")
    answers = [FoldAnswers(y, *fold[:3]) for y, fold in zip(actual, done, strict=True)]
    whole, are_votes = joined(answers), any(fold.is_vote for fold in done)
    return Success(
        scores=score(answers, are_votes=are_votes),
        train_seconds=sum(fold.train_seconds for fold in done),
        test_seconds=sum(fold.test_seconds for fold in done),
        log_loss=None if are_votes else log_loss(whole.of_actual),
        fold_sizes=tuple(map(len, actual)),
        predictions=tuple(_predictions(trial, whole, repeat) for repeat in range(len(repeats))),
    )


def _run_fold(build: Build, tables: FoldTables, classes: int) -> _Fold:
    # Some classifiers insist on classes numbered without gaps, and a fold may lack one.
    seen, codes = np.unique(tables.y, return_inverse=True)
    if len(seen) == 1:
        certain = _widened(np.ones((tables.test_rows, 1)), seen, classes, 0.0)
        return _Fold(np.full(tables.test_rows, seen[0]), certain, certain)
    estimator = build()
    started = time.process_time()
    estimator.fit(tables.X, codes)
    trained = time.process_time()
    named = np.asarray(estimator.predict(tables.X_test)).ravel()
    tested = time.process_time()
    if len(named) != tables.test_rows or not set(named.tolist()) <= set(range(len(seen))):
        raise ValueError("predict must return one of the training classes for each row")
    named = named.astype(np.int64)
    return _Fold(
        seen[named],
        *_confidence(estimator, tables.X_test, named, seen, classes),
        train_seconds=tables.train_seconds + trained - started,
        test_seconds=tables.test_seconds + tested - trained,
        is_vote=not hasattr(estimator, "predict_proba"),
    )


def _confidence(
    estimator: Any, X: Any, named: Ints, seen: Ints, classes: int
) -> tuple[Floats, Floats | None]:
    """The probabilities of all classes, and the best scores that there are for ranking rows."""
    shape = (len(named), len(seen))
    if hasattr(estimator, "predict_proba"):
        given = np.asarray(estimator.predict_proba(X), dtype=np.float64)
        if given.shape != shape or not np.abs(given.sum(axis=1) - 1).max() <= 1e-3:
            raise ValueError("predict_proba must return a probability for each class, summing to 1")
        return (probabilities := _widened(given, seen, classes, 0.0)), probabilities
    certain = _widened(np.eye(len(seen))[named], seen, classes, 0.0)
    if not hasattr(estimator, "decision_function"):
        return certain, None
    margins = class_margins(np.asarray(estimator.decision_function(X), dtype=np.float64), named, len(seen))
    return certain, None if margins is None else _widened(margins, seen, classes, -np.inf)


def _widened(columns: Floats, seen: Ints, classes: int, fill: float) -> Floats:
    wide = np.full((len(columns), classes), fill)
    wide[:, seen] = columns
    return wide


def _predictions(trial: Trial, whole: FoldAnswers, repeat: int) -> Predictions:
    """One repeat's answers, back in the order of the table's rows."""
    split = trial.splits[repeat]
    places = repeat * len(split.rows) + np.argsort(np.argsort(split.folds, kind="stable"))
    return Predictions(
        split=split,
        classes=trial.dataset.classes,
        actual=whole.actual[places],
        predicted=whole.predicted[places],
        probabilities=whole.probabilities[places],
    )


def class_margins(given: Floats, named: Ints, classes: int) -> Floats | None:
    """Rows by classes, or None if the values cannot be read so. ``named`` are the predicted classes."""
    given = given.reshape(len(named), -1)
    if np.isnan(given).any():
        return None
    if classes == 2 and given.shape[1] == 1:
        return np.hstack([-given, given])
    readings = [given] if given.shape[1] == classes else []
    if given.shape[1] == classes * (classes - 1) // 2:
        readings.append(_from_pairs(given, classes))
    # Three classes have three pairs, so only the predictions tell which of the two the columns are.
    return max(readings, key=lambda margins: int((margins.argmax(axis=1) == named).sum()), default=None)


def _from_pairs(given: Floats, classes: int) -> Floats:
    """Each class's wins against the others, with ties broken by its summed margins, as SVC's own are."""
    first, second = (np.eye(classes)[side] for side in np.triu_indices(classes, 1))
    wins, sums = (given >= 0) @ first + (given < 0) @ second, given @ (first - second)
    return np.asarray(wins + sums / (3 * (np.abs(sums) + 1)))
