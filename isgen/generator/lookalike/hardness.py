"""Make a look-alike harder by a given amount, and check that with other learners."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import replace

import numpy as np

from isgen.data import Dataset, complete
from isgen.errors import InputError, IsgenError
from isgen.features.landmarkers.inputs import stratified_rows
from isgen.generator.duel import fit_predict_named
from isgen.generator.likeness import Hardness
from isgen.generator.model.recipe import Recipe
from isgen.generator.quality import LEAST_PER_CLASS, try_learners

SEARCHING, CONFIRMING = ("RandF", "RBF_SVM"), ("LogReg", "HistGB", "QDA", "J48")
"""The search also has the four quick learners."""
FOLDS, MOST_ROWS = 5, 2500
STEADY_ROWS, MOST_SAMPLES = 1000, 4
"""A small table's error varies from sample to sample, so it is averaged over about this many rows."""
BISECTIONS, SEEDS, NEAR = 6, 5, 0.008
EASIEST, HARDEST = -0.6, 1.0
"""The range of the knob ``overlap``."""

Measuring = Generator[None, None, float]
"""Yields after each fit, so that it can be cancelled."""


class HarderSearch:
    """Bisects the overlap of the classes. ``recipe_at`` takes an overlap and a seed."""

    def __init__(self, original: Dataset, rise: float, recipe_at: Callable[[float, int], Recipe]) -> None:
        self._original, self._rise, self._recipe_at = original, rise, recipe_at
        self._samples = int(np.clip(round(STEADY_ROWS / original.n_rows), 1, MOST_SAMPLES))
        self._goal = np.nan

    def set_goal(self) -> Generator[None, None, None]:
        error = yield from _mean(_searching_error(self._original, split) for split in range(self._samples))
        guessing = 1 - 1 / self._original.n_classes
        self._goal = error + self._rise
        if self._goal > guessing:
            room = f"at most {guessing - error:.2f}" if guessing - error >= 0.01 else "no"
            raise InputError(
                f"This table can be made {room} harder. Its best balanced error is {error:.2f} already, "
                f"and guessing gives {guessing:.2f}."
            )

    def run(self, rng: np.random.Generator) -> Generator[None, None, tuple[float, int]]:
        """The overlap at which samples have the wanted error, and the seed of a table that has it."""
        seeds, low, high, overlap = rng.integers(2**32, size=SEEDS).tolist(), EASIEST, HARDEST, 0.2
        tried: dict[float, list[float]] = {}
        for _ in range(BISECTIONS):
            tried[overlap] = []
            for seed in seeds[: self._samples]:
                tried[overlap].append((yield from self._miss(overlap, seed)))
            if abs(miss := np.mean(tried[overlap])) < NEAR:
                break
            low, high = (low, overlap) if miss > 0 else (overlap, high)
            overlap = (low + high) / 2
        overlap = min(tried, key=lambda each: abs(np.mean(tried[each])))
        misses = tried[overlap]
        while min(map(abs, misses)) > 2 * NEAR and len(misses) < SEEDS:
            misses.append((yield from self._miss(overlap, seeds[len(misses)])))
        return overlap, seeds[int(np.abs(misses).argmin())]

    def confirmed(self, recipe: Recipe) -> Generator[None, None, Hardness]:
        numbers = range(1, self._samples + 1)
        fresh = yield from _mean(
            _best_error(recipe.sample(seed=recipe.seed ^ each), CONFIRMING) for each in numbers
        )
        original = yield from _mean(_best_error(self._original, CONFIRMING, split) for split in numbers)
        return Hardness(asked=self._rise, learners=CONFIRMING, original_error=original, fresh_error=fresh)

    def _miss(self, overlap: float, seed: int) -> Measuring:
        return (yield from _searching_error(self._recipe_at(overlap, seed).rebuild())) - self._goal


def _mean(measurings: Iterable[Measuring]) -> Measuring:
    errors = []
    for each in measurings:
        errors.append((yield from each))  # noqa: PERF401 (a comprehension cannot yield)
    return float(np.mean(errors))


def _searching_error(table: Dataset, split: int = 0) -> Measuring:
    quick = (1 - try_learners(table).skills.max()) * (1 - 1 / table.n_classes)
    return min(float(quick), (yield from _best_error(table, SEARCHING, split)))


def _best_error(table: Dataset, learners: tuple[str, ...], split: int = 0) -> Measuring:
    """The lowest cross-validated balanced error. A learner that fails on the table does not count."""
    table = replace(complete(table), style=None)
    if table.n_rows > MOST_ROWS:
        table = table.take(stratified_rows(table.y, MOST_ROWS / table.n_rows, LEAST_PER_CLASS))
    shuffled = np.random.default_rng(split).permutation(table.n_rows)
    folds = np.empty(table.n_rows, dtype=np.int64)
    folds[shuffled[np.argsort(table.y[shuffled], kind="stable")]] = np.arange(table.n_rows) % FOLDS
    errors = [1 - 1 / table.n_classes]
    for predict in map(fit_predict_named, learners):
        is_wrong = np.ones(table.n_rows)
        try:
            for held in (folds == fold for fold in np.unique(folds)):
                is_wrong[held] = predict(table.take(~held), table.take(held), 0) != table.y[held]
                yield
        except (ValueError, IsgenError):
            continue
        errors.append(float(np.mean(np.bincount(table.y, is_wrong) / table.class_counts)))
    return min(errors)
