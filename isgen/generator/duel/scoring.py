"""Score a duel's algorithms on samples of a model, beside two simple baselines."""

from __future__ import annotations

import math
import warnings
import weakref
from collections import Counter
from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from statistics import fmean
from threading import Lock
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from isgen._support.arrays import Bools, Floats, Ints, Point
from isgen._support.compiling import cores
from isgen.data import Dataset, complete
from isgen.errors import IsgenError
from isgen.evaluation.folds import FOLDS, split, used_counts
from isgen.evaluation.outcome import Failure, UnavailableError, described
from isgen.evaluation.sandbox.runner import Sandbox
from isgen.evaluation.setups import CatalogueBuild, Setup, globally_seeded
from isgen.evaluation.validation import Holdout
from isgen.generator.duel.ablation import WITHOUT
from isgen.generator.duel.starts import Candidate
from isgen.generator.model.duel_report import LINEAR, ONE_COLUMN, SMALLEST_GAP
from isgen.generator.model.mixture import Size
from isgen.generator.model.recipe import Recipe
from isgen.generator.quality import SAFE, repeated_share
from isgen.generator.search import Budget
from isgen.learners import LEARNERS, learner_named
from isgen.learners.families import FAMILY_OF
from isgen.space import Space

FitPredict = Callable[[Dataset, Dataset, int], Ints]
"""Takes the training rows, the test rows and a seed, and gives a class code for each test row."""
FIT_SECONDS = 20.0
MOST_DEATHS = 3

TEST_ROWS = 600
MOST_ROWS, MOST_CELLS = 1000, 40_000
"""The search stands a smaller sample in for a table that is larger than this."""
DISTANCE_PRICE = 0.5
"""The gap that one unit of distance from the target is worth."""
CLEAR_GAP = 0.12
"""A gap counts threefold up to this, so that nearness is not bought with all of it."""
CLEAR_LEAD, TRICK_WORTH = 0.04, 0.25
"""A gap counts in full once the winner leads a simple baseline by this. With no lead it counts this share."""
OF_ITS_KIND = {
    ONE_COLUMN: {each.name for each in LEARNERS if each.family in ("tree", "rule")},
    LINEAR: {name for name, family in FAMILY_OF.items() if family == "linear"},
}
_BINS, _TRIED_COLUMNS = 12, 2
_GLOBAL_NUMBERS = Lock()
"""A duel's threads share numpy's global random numbers."""


def fit_predict_named(name: str) -> FitPredict:
    """One of the registry's learners at its defaults, as the experiments run it."""
    learner = learner_named(name)

    def predict(train: Dataset, test: Dataset, seed: int) -> Ints:
        coder, classifier = CatalogueBuild(learner, {}, seed if learner.randomised else 0).stages(cores())
        classifier.fit(coder.fit_transform(_inputs(train)), train.y)
        return np.asarray(classifier.predict(coder.transform(_inputs(test))))

    def predict_alone(train: Dataset, test: Dataset, seed: int) -> Ints:
        with _GLOBAL_NUMBERS, globally_seeded():
            return predict(train, test, seed)

    return predict_alone if learner.uses_global_random else predict


class SandboxedFitPredict:
    """A user's classifier, in a process of its own. After a few hangs or crashes it is not asked again."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._sandbox = Sandbox()
        self._deaths: list[Failure] = []
        weakref.finalize(self, self._sandbox.close)

    def __call__(self, train: Dataset, test: Dataset, seed: int) -> Ints:
        if len(self._deaths) == MOST_DEATHS:
            raise UnresponsiveError(
                f"{self._setup.learner.name} hung or crashed {MOST_DEATHS} times. {self._deaths[-1].reason}"
            )
        answer = self._sandbox.perform(self._setup, Holdout(self._setup.build, train, test, FIT_SECONDS))
        if not isinstance(answer, Failure):
            return answer
        if answer.status != "failed":
            self._deaths.append(answer)
        raise IsgenError(answer.reason)


def _inputs(table: Dataset) -> pd.DataFrame | Floats:
    """The attributes, as a frame only if there are labels: building one takes as long as a quick fit."""
    return table.attribute_frame() if table.label_counts.any() else table.values


class FitError(IsgenError):
    """An algorithm raised, or gave something other than a class for each row."""


class UnresponsiveError(IsgenError):
    """A classifier has hung or crashed so often that it is not asked again."""


class Errors(NamedTuple):
    by_name: dict[str, float]
    favoured: tuple[str, ...]
    rivals: tuple[str, ...]

    @classmethod
    def mean(cls, several: Sequence[Self]) -> Self:
        first = several[0]
        return first._replace(
            by_name={name: fmean(each.by_name[name] for each in several) for name in first.by_name}
        )

    @property
    def winner(self) -> str:
        return min(self.favoured, key=self.by_name.__getitem__)

    @property
    def loser(self) -> str:
        """The best of the rivals."""
        return min(self.rivals, key=self.by_name.__getitem__)

    @property
    def gap(self) -> float:
        return self.by_name[self.loser] - self.by_name[self.winner]

    @property
    def leads(self) -> dict[str, float]:
        """The winner's lead over each simple baseline that is not of its own kind."""
        unlike = (name for name, kind in OF_ITS_KIND.items() if self.winner not in kind)
        return {name: self.by_name[name] - self.by_name[self.winner] for name in unlike}


def working_size(size: Size) -> Size:
    most = max(min(MOST_ROWS, MOST_CELLS // size.attributes), 10 * size.classes, 2 * size.labels[1])
    return replace(size, rows=min(size.rows, most))


def one_column_tree(train: Dataset, test: Dataset, seed: int) -> Ints:
    """A small tree on the column on which such a tree fits the training rows best."""
    from sklearn.tree import DecisionTreeClassifier

    def right_by_bins(column: Floats) -> int:
        bins = np.searchsorted(np.quantile(column, np.arange(1, _BINS) / _BINS), column)
        counts = np.bincount(bins * train.n_classes + train.y, minlength=_BINS * train.n_classes)
        return int(counts.reshape(_BINS, -1).max(axis=1).sum())

    X, X_test = (np.nan_to_num(each.values, nan=-1e9) for each in (train, test))
    trees = {
        column: DecisionTreeClassifier(max_leaf_nodes=_BINS, min_samples_leaf=5, random_state=0).fit(
            X[:, [column]], train.y
        )
        for column in np.argsort(list(map(right_by_bins, X.T)))[-_TRIED_COLUMNS:]
    }
    best = max(trees, key=lambda column: np.mean(trees[column].predict(X[:, [column]]) == train.y))
    return np.asarray(trees[best].predict(X_test[:, [best]]))


class Fitter:
    """Fits the algorithms that are to win, their rivals, and any that only stand beside them."""

    def __init__(
        self, favoured: Sequence[str], rivals: Sequence[str], fit_predicts: Mapping[str, FitPredict]
    ) -> None:
        self.favoured, self.rivals = tuple(favoured), tuple(rivals)
        self.baselines = {ONE_COLUMN: one_column_tree, LINEAR: fit_predict_named("LogReg")}
        self._predictors = {
            name: fit_predicts.get(name) or fit_predict_named(name) for name in (*favoured, *rivals)
        }
        self.rounds = 0
        """How often all have been fitted."""

    def bout(
        self, candidate: Candidate, seed: int, beside: Mapping[str, FitPredict], test_rows: int = TEST_ROWS
    ) -> Errors:
        """The errors from one fit each, on as many rows as a fold of the candidate's table trains on."""
        trained = max(sum(used_counts([candidate.size.rows])) * (FOLDS - 1) // FOLDS, candidate.size.classes)
        table = candidate.table(seed, trained + test_rows)
        trained = trained * table.n_rows // (trained + test_rows)  # An ablation may have dropped rows.
        is_test = np.ones(table.n_rows, dtype=np.bool_)
        evenly = (2 * np.arange(trained) + 1) * table.n_rows // (2 * trained)
        is_test[np.argsort(table.y, kind="stable")[evenly]] = False
        wrong = self._mistakes(table, is_test, seed, beside)
        return Errors(
            {name: count / int(is_test.sum()) for name, count in wrong.items()}, self.favoured, self.rivals
        )

    def cross_validate(self, table: Dataset, seed: int) -> Generator[None, None, Errors]:
        """Cross-validate once, in ten stratified folds. Yields after each."""
        dealt, wrong = split(table.y, seed), Counter[str]()
        table = table.take(dealt.rows)
        for fold in np.unique(dealt.folds):
            wrong.update(self._mistakes(table, dealt.folds == fold, seed, {}))
            yield
        return Errors(
            {name: count / table.n_rows for name, count in wrong.items()}, self.favoured, self.rivals
        )

    def _mistakes(
        self, table: Dataset, is_test: Bools, seed: int, beside: Mapping[str, FitPredict]
    ) -> dict[str, int]:
        self.rounds += 1
        train, test, every = table.take(~is_test), table.take(is_test), {**self._predictors, **beside}
        if (train.y == train.y[0]).all():
            return dict.fromkeys(every, int(np.sum(test.y != train.y[0])))
        with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(cores()) as pool:
            fits = {
                name: pool.submit(_predict, name, each, train, test, seed) for name, each in every.items()
            }
            return {name: int(np.sum(fit.result() != test.y)) for name, fit in fits.items()}


def _predict(name: str, fit_predict: FitPredict, train: Dataset, test: Dataset, seed: int) -> Ints:
    try:
        predicted = np.asarray(fit_predict(train, test, seed)).ravel()
    except (UnavailableError, UnresponsiveError):
        raise
    except Exception as error:
        cause = str(error) if isinstance(error, IsgenError) else described(error)
        raise FitError(f"{name} failed on the generated data: {cause}") from error
    if len(predicted) != test.n_rows or not np.isin(predicted, np.arange(train.n_classes)).all():
        raise FitError(f"{name} did not predict one of the classes for each row.")
    return predicted.astype(np.int64)


class DuelScore(NamedTuple):
    merit: float
    gap: float
    winner: str = ""

    @property
    def is_usable(self) -> bool:
        return self.merit > FAILED.merit


FAILED = DuelScore(-1e3, 0.0)


class Leader(NamedTuple):
    candidate: Candidate
    gap: float
    z: Point


class ModelScorer:
    """Scores models. With an ``ingredient``, only the part of a gap that goes with it counts."""

    def __init__(
        self,
        fitter: Fitter,
        space: Space,
        target: Point | None,
        rng: np.random.Generator,
        budget: Budget,
        ingredient: str | None = None,
    ) -> None:
        self.fitter, self.space, self.target, self.rng, self.ingredient = (
            fitter,
            space,
            target,
            rng,
            ingredient,
        )
        self._budget = budget
        self.leader: Leader | None = None
        self.failure: FitError | None = None
        self._offsets: dict[int, Floats] = {}

    def new_seed(self) -> int:
        return int(self.rng.integers(2**31))

    def score(self, candidate: Candidate, seed: int) -> DuelScore:
        """Score a model by its gap. A fit that raises on either side rules it out."""
        self._budget.spend()
        small = candidate._replace(size=working_size(candidate.size))
        try:
            errors = self.fitter.bout(small, seed, self.fitter.baselines)
            merit = errors.gap - self._unexplained(small, seed, errors.gap)
        except FitError as failure:
            self.failure = failure
            return FAILED
        for lead in errors.leads.values():
            merit *= float(np.interp(lead, (0, CLEAR_LEAD), (TRICK_WORTH, 1))) if merit > 0 else 1
        if not candidate.size.continuous:  # A gap that comes from repeated rows is of no use.
            merit -= max(repeated_share(small.table(seed)) - SAFE.repeated, 0)
        if self.target is not None:
            distance = math.dist(self._estimated_position(candidate, seed), self.target)
            merit += 2 * min(merit, CLEAR_GAP) - DISTANCE_PRICE * distance
        return DuelScore(merit, errors.gap, errors.winner)

    def _unexplained(self, candidate: Candidate, seed: int, gap: float) -> float:
        """What to take off a gap for the part that stays without the ingredient. That doubles the fits."""
        if self.ingredient is None:
            return 0.0
        if gap < SMALLEST_GAP or (ablation := WITHOUT[self.ingredient](candidate)) is None:
            return max(gap, 0)
        return 1.3 * max(self.fitter.bout(ablation.candidate, seed, {}).gap, 0)

    def scout(self, candidate: Candidate) -> Point:
        """Estimate where a sample of a mixture lands."""
        self._budget.spend()
        return self._estimated_position(candidate, self.new_seed())

    def locate(self, recipe: Recipe) -> Point:
        """Measure exactly where a recipe's table lands."""
        self._budget.spend()
        return self._position(recipe)

    def promote(self, candidate: Candidate, gap: float) -> None:
        self.leader = Leader(candidate, gap, self._estimated_position(candidate, 0))

    def recalibrate(self) -> None:
        self._offsets.clear()

    def _estimated_position(self, candidate: Candidate, seed: int) -> Point:
        """A smaller sample's position, plus the shift that size causes, measured once for a target."""
        size, working = candidate.size, working_size(candidate.size)
        z = self._position(candidate.recipe(seed, working.rows))
        if working == size or self.target is None:
            return z
        if size.rows not in self._offsets:
            self._offsets[size.rows] = np.subtract(self._position(candidate.recipe(seed)), z)
        z1, z2 = (z + self._offsets[size.rows]).tolist()
        return z1, z2

    def _position(self, recipe: Recipe) -> Point:
        return self.space.position(self.space.features.measure(complete(recipe.draw(recipe.draws()))))
