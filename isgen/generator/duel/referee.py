"""Score two algorithms on samples of a mixture: quickly during a search, and in full at its end."""

import warnings
from collections.abc import Generator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isgen.arrays import Bools, Ints
from isgen.data import Dataset
from isgen.errors import IsgenError
from isgen.experiments.folds import FOLDS, split
from isgen.experiments.metrics import scores_of
from isgen.experiments.outcome import UnavailableError, described
from isgen.generator.duel.family import Entrant
from isgen.generator.duel.fit_predict import FitPredict
from isgen.generator.model.size import Size

TEST_ROWS = 300
MOST_ROWS, MOST_CELLS = 1000, 40_000
"""The search stands a smaller sample in for a table that is larger than this."""


class FitError(IsgenError):
    """An algorithm raised, or gave something other than a class for each row."""


class Errors(NamedTuple):
    favoured: float
    rival: float

    @property
    def gap(self) -> float:
        return self.rival - self.favoured


def working_size(size: Size) -> Size:
    most = max(min(MOST_ROWS, MOST_CELLS // size.attributes), 10 * size.classes, 2 * size.labels[1])
    return replace(size, rows=min(size.rows, most))


class Referee:
    def __init__(self, names: tuple[str, str], fit_predicts: tuple[FitPredict, FitPredict]) -> None:
        self._sides = tuple(zip(names, fit_predicts, strict=True))
        self.rounds = 0
        """How often both have been fitted."""

    def bout(self, entrant: Entrant, seed: int) -> Errors:
        """Both algorithms' errors from one fit each, on as many rows as a fold trains on."""
        trained = working_size(entrant.size).rows * (FOLDS - 1) // FOLDS
        table = entrant.table(seed, trained + TEST_ROWS)
        is_test = np.ones(table.n_rows, dtype=np.bool_)
        evenly = (2 * np.arange(trained) + 1) * table.n_rows // (2 * trained)
        is_test[np.argsort(table.y, kind="stable")[evenly]] = False
        return _errors(table.y[is_test], self._predictions(table, is_test, seed))

    def cross_validate(self, table: Dataset, seed: int) -> Generator[None, None, Errors]:
        """Cross-validate both with an experiment's folds and pooled error. Yields after each fold."""
        dealt = split(table.y, seed)
        table = _rows(table, dealt.rows)
        predicted = np.empty((2, table.n_rows), dtype=np.int64)
        for fold in np.unique(dealt.folds):
            is_test = dealt.folds == fold
            predicted[:, is_test] = self._predictions(table, is_test, seed)
            yield
        return _errors(table.y, predicted)

    def _predictions(self, table: Dataset, is_test: Bools, seed: int) -> Ints:
        self.rounds += 1
        train, test = _rows(table, ~is_test), _rows(table, is_test)
        if (train.y == train.y[0]).all():
            return np.full((2, test.n_rows), train.y[0])
        return np.array([_predict(*side, train, test, seed) for side in self._sides])


def _predict(name: str, fit_predict: FitPredict, train: Dataset, test: Dataset, seed: int) -> Ints:
    try:
        with warnings.catch_warnings(action="ignore"):
            predicted = np.asarray(fit_predict(train, test, seed)).ravel()
    except UnavailableError:
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, IsgenError) else described(error)
        raise FitError(f"{name} failed on the generated data: {cause}") from error
    if len(predicted) != test.n_rows or not np.isin(predicted, np.arange(train.n_classes)).all():
        raise FitError(f"{name} did not predict one of the classes for each row.")
    return predicted.astype(np.int64)


def _rows(table: Dataset, chosen: Bools | Ints) -> Dataset:
    return replace(table, values=table.values[chosen], y=table.y[chosen])


def _errors(y: Ints, predictions: Ints) -> Errors:
    return Errors(*(_weighted_error(y, predicted) for predicted in predictions))


def _weighted_error(y: Ints, predicted: Ints) -> float:
    cells = np.column_stack([y, predicted, np.ones_like(y)]).tolist()
    with np.errstate(invalid="ignore"):  # Kappa has no value where the test rows have one class.
        return scores_of(cells, 0.0, None).weighted_error
