"""Cross-validation itself. It runs wherever it is called: ``Sandbox`` gives it a process of its own."""

import time
from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.data import Dataset
from isgen.experiments.fold_tables import Folds, FoldTables
from isgen.experiments.folds import Split
from isgen.experiments.margins import class_margins
from isgen.experiments.metrics import log_loss, score
from isgen.experiments.outcome import Failure, Outcome, Predictions, Success
from isgen.experiments.setups import Build, CatalogueBuild

HOPELESS = 2.0
"""A run is given up once its pace so far would take it this many times over its limit."""
WARM_UP_ROWS = 40


@dataclass(frozen=True, eq=False)
class Trial:
    build: Build
    dataset: Dataset
    split: Split
    time_limit: float

    def run(self) -> Outcome:
        return cross_validate(self)

    def warm_up(self) -> None:
        """Fit a few rows, so that compiling is not counted as training."""
        if not isinstance(self.build, CatalogueBuild):
            return  # Nothing would end a user's classifier that hangs here.
        coder, classifier = self.build.stages()
        folds = Folds.of(self.dataset, self.split)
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
        X, X_test = (table.to_frame().iloc[:, :-1] for table in (self.train, self.test))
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
    folds = Folds.of(trial.dataset, trial.split)
    if not isinstance(trial.build, CatalogueBuild):
        return _run_folds(trial, folds, trial.build, folds.frames())
    from sklearn import config_context

    coder, classifier = trial.build.stages()
    with config_context(skip_parameter_validation=True):  # They were checked when it was set up.
        return _run_folds(trial, folds, partial(copy, classifier), folds.coded(coder))


def _run_folds(trial: Trial, folds: Folds, build: Build, each_fold: Iterable[FoldTables]) -> Outcome:
    done = []
    for tables in each_fold:
        done.append(_run_fold(build, tables, trial.dataset.n_classes))
        spent = sum(fold.train_seconds + fold.test_seconds for fold in done)
        if spent * len(folds.numbers) / len(done) > HOPELESS * trial.time_limit:
            pace = f"{len(done)} of {len(folds.numbers)} folds took {spent:.3g} s"
            return Failure("timeout", f"Too slow for the limit of {trial.time_limit:g} s: {pace}.")
    return _pooled(trial, folds.y, done)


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


def _pooled(trial: Trial, y: Ints, folds: list[_Fold]) -> Success:
    back = np.argsort(np.argsort(trial.split.folds, kind="stable"))
    predicted = np.concatenate([fold.predicted for fold in folds])[back]
    probabilities = np.concatenate([fold.probabilities for fold in folds])[back]
    rankings = [fold.ranking for fold in folds if fold.ranking is not None]
    ranking = np.concatenate(rankings)[back] if len(rankings) == len(folds) else None
    return Success(
        scores=score(y, predicted, probabilities, ranking),
        train_seconds=sum(fold.train_seconds for fold in folds),
        test_seconds=sum(fold.test_seconds for fold in folds),
        log_loss=None
        if any(fold.is_vote for fold in folds)
        else log_loss(probabilities[np.arange(len(y)), y]),
        predictions=Predictions(
            split=trial.split,
            classes=trial.dataset.classes,
            actual=y,
            predicted=predicted,
            probabilities=probabilities,
        ),
    )
