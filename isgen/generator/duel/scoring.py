"""Score a duel's two algorithms on samples of a model: quickly during the search, and in full at its end."""

from __future__ import annotations

import math
import warnings
import weakref
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isgen.arrays import Bools, Floats, Ints, Point
from isgen.compiling import cores
from isgen.data import Dataset
from isgen.errors import IsgenError
from isgen.experiments.folds import FOLDS, split
from isgen.experiments.outcome import Failure, UnavailableError, described
from isgen.experiments.sandbox import Sandbox
from isgen.experiments.setups import CatalogueBuild, Setup
from isgen.experiments.validation import Holdout
from isgen.generator.duel.starts import Entrant
from isgen.generator.model.mixture import Size
from isgen.generator.model.table import features_of
from isgen.generator.quality import SAFE, repeated_share
from isgen.generator.search import Budget
from isgen.lazy import pd
from isgen.learners import learner_named
from isgen.space import Space

FitPredict = Callable[[Dataset, Dataset, int], Ints]
"""Takes the training rows, the test rows and a seed, and gives a class code for each test row."""
FIT_SECONDS = 20.0
MOST_DEATHS = 3

TEST_ROWS = 300
MOST_ROWS, MOST_CELLS = 1000, 40_000
"""The search stands a smaller sample in for a table that is larger than this."""
DISTANCE_PRICE = 0.5
"""The gap that one unit of distance from the target is worth."""
CLEAR_GAP = 0.12
"""A gap counts threefold up to this, so that nearness is not bought with all of it."""


def fit_predict_named(name: str) -> FitPredict:
    """One of the registry's learners at its defaults, as the experiments run it."""
    learner = learner_named(name)

    def predict(train: Dataset, test: Dataset, seed: int) -> Ints:
        coder, classifier = CatalogueBuild(learner, {}, seed if learner.randomised else 0).stages(cores())
        classifier.fit(coder.fit_transform(_inputs(train)), train.y)
        return np.asarray(classifier.predict(coder.transform(_inputs(test))))

    return predict


class SandboxedFitPredict:
    """A user's classifier, in a process of its own. After a few hangs or crashes it is not asked again."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._sandbox = Sandbox()
        self._deaths: list[Failure] = []
        weakref.finalize(self, self._sandbox.close)

    def __call__(self, train: Dataset, test: Dataset, seed: int) -> Ints:
        if len(self._deaths) == MOST_DEATHS:
            raise IsgenError(self._deaths[-1].reason)
        answer = self._sandbox.perform(self._setup, Holdout(self._setup.build, train, test, FIT_SECONDS))
        if not isinstance(answer, Failure):
            return answer
        if answer.status != "failed":
            self._deaths.append(answer)
        raise IsgenError(answer.reason)


def _inputs(table: Dataset) -> pd.DataFrame | Floats:
    """The attributes, as a frame only if there are labels: building one takes as long as a quick fit."""
    return table.to_frame().iloc[:, :-1] if table.label_counts.any() else table.values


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
        return Errors(*(self._predictions(table, is_test, seed) != table.y[is_test]).mean(axis=1).tolist())

    def cross_validate(self, table: Dataset, seed: int) -> Generator[None, None, Errors]:
        """Cross-validate both with an experiment's folds and pooled error. Yields after each fold."""
        dealt = split(table.y, seed)
        table = _rows(table, dealt.rows)
        predicted = np.empty((2, table.n_rows), dtype=np.int64)
        for fold in np.unique(dealt.folds):
            is_test = dealt.folds == fold
            predicted[:, is_test] = self._predictions(table, is_test, seed)
            yield
        return Errors(*(predicted != table.y).mean(axis=1).tolist())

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
    return table.take(chosen)


class DuelScore(NamedTuple):
    merit: float
    gap: float

    @property
    def is_usable(self) -> bool:
        return self.merit > FAILED.merit


FAILED = DuelScore(-1e3, 0.0)


class Leader(NamedTuple):
    entrant: Entrant
    gap: float
    z: Point


class Arena:
    def __init__(
        self, referee: Referee, space: Space, target: Point | None, rng: np.random.Generator, budget: Budget
    ) -> None:
        self.referee, self.target, self.rng = referee, target, rng
        self._budget = budget
        self.leader: Leader | None = None
        self.failure: FitError | None = None
        self._space = space
        self._offsets: dict[int, Floats] = {}

    def new_seed(self) -> int:
        return int(self.rng.integers(2**31))

    def score(self, entrant: Entrant, seed: int) -> DuelScore:
        """Score a mixture by both algorithms' errors. A fit that raises on either side rules it out."""
        self._budget.spend()
        try:
            gap = self.referee.bout(entrant, seed).gap
        except FitError as failure:
            self.failure = failure
            return FAILED
        if not entrant.size.continuous:  # A gap that comes from repeated rows is of no use.
            gap -= max(
                repeated_share(entrant.table(seed, working_size(entrant.size).rows)) - SAFE.repeated, 0
            )
        if self.target is None:
            return DuelScore(gap, gap)
        distance = math.dist(self._estimated_position(entrant, seed), self.target)
        return DuelScore(gap + 2 * min(gap, CLEAR_GAP) - DISTANCE_PRICE * distance, gap)

    def scout(self, entrant: Entrant) -> Point:
        """Estimate where a sample of a mixture lands."""
        self._budget.spend()
        return self._estimated_position(entrant, self.new_seed())

    def locate(self, entrant: Entrant, seed: int) -> Point:
        """Measure exactly where the table of this seed lands."""
        self._budget.spend()
        return self._position(entrant, entrant.size, seed)

    def promote(self, entrant: Entrant, gap: float) -> None:
        self.leader = Leader(entrant, gap, self._estimated_position(entrant, 0))

    def recalibrate(self) -> None:
        self._offsets.clear()

    def _estimated_position(self, entrant: Entrant, seed: int) -> Point:
        """A smaller sample's position, plus the shift that size causes, measured once for a target."""
        size, working = entrant.size, working_size(entrant.size)
        z = self._position(entrant, working, seed)
        if working == size or self.target is None:
            return z
        if size.rows not in self._offsets:
            self._offsets[size.rows] = np.subtract(self._position(entrant, size, seed), z)
        z1, z2 = (z + self._offsets[size.rows]).tolist()
        return z1, z2

    def _position(self, entrant: Entrant, size: Size, seed: int) -> Point:
        return self._space.position(features_of(entrant.table(seed, size.rows)))
