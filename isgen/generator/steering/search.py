"""Steer a model until its fresh samples centre on the target, and only then bring one table onto it."""

import math
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from isgen.arrays import Floats, Point
from isgen.data import complete
from isgen.features.registry import ALL_FEATURES, LANDMARKER_FEATURES
from isgen.generator.duel.family import Entrant
from isgen.generator.model.draws import MOST_ATTEMPTS
from isgen.generator.model.recipe import Recipe
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Outcome, Progress
from isgen.generator.search.evolution import evolve
from isgen.generator.search.objective import Objective
from isgen.generator.steering.atlas import entrant_of, shipped_atlas
from isgen.generator.steering.course import NEAR_ENOUGH, Bearing, Course
from isgen.generator.steering.notes import steering_notes

STARTS, POPULATION, GENERATIONS, KNOB_STEP = 16, 10, 4, 0.06
MOST_TUNINGS = 3
RACED, JUDGED = 6, 10
"""The samples on which the last of a race are compared, and the fresh ones on which its winner is judged."""
MOST_EVALUATIONS, FEWEST_EVALUATIONS, MOST_COST = 600, 40, 20.0
LANDING_SHARE = 0.3
FRESH_WITHIN = 2 * NEAR_ENOUGH
"""A table is moved onto the target only if fresh samples centre this near it."""


@dataclass
class _Runner:
    entrant: Entrant
    surprises: Floats
    """Those of the atlas's model that it comes from."""
    samples: dict[int, Floats] = field(default_factory=dict)
    """Profiles, by their seeds."""

    @property
    def profiles(self) -> Floats:
        return np.array(list(self.samples.values()))


class Steering:
    """The search for a table at a spot in a space of landmarkers. Follow ``steps``, then take ``outcome``."""

    def __init__(self, request: Request, objective: Objective) -> None:
        assert request.target is not None
        self.objective, self._request, self._target = objective, request, request.target
        self._course = Course.to(request.target, objective.space)
        self._rng = np.random.default_rng(request.seed)
        self._evaluations = 0
        self._starts = self._nearest_starts()
        self._leader = self._starts[0]
        self._landed: Recipe | None = None
        self._landed_mse = math.inf
        affordable = int(MOST_COST / _cost(self._leader.entrant.recipe(0), objective))
        self._budget = request.max_evals or min(max(affordable, FEWEST_EVALUATIONS), MOST_EVALUATIONS)
        self._run = islice(self._search(), self._budget)

    def steps(self) -> Iterator[Progress]:
        for _ in self._run:
            z = self._centre
            yield Progress(self._evaluations, math.dist(z, self._target) ** 2 / 2, z)

    def outcome(self) -> Outcome:
        if not self._leader.samples:
            next(self.steps())
        recipe = self._landed or self._sample_nearest(self._centre)
        leader, reached = self._leader, self._landed_mse < REACHED_MSE
        notes = steering_notes(
            self._request, self._course, leader.profiles, leader.surprises, reached=reached
        )
        return Outcome(recipe, None, self._evaluations, notes)

    @property
    def _centre(self) -> Point:
        z1, z2 = self._bearing(self._leader).z.tolist()
        return z1, z2

    def _search(self) -> Iterator[None]:
        steering = int((1 - LANDING_SHARE) * self._budget)
        yield from islice(self._steer(), max(steering - JUDGED, 1))
        # The samples on which a model won flatter it, so it is judged on others.
        judged = _Runner(self._leader.entrant, self._leader.surprises)
        for _ in range(JUDGED):
            self._draw(judged)
            self._leader = (
                judged if len(judged.samples) >= min(len(self._leader.samples), 3) else self._leader
            )
            yield
        if math.dist(self._centre, self._target) <= FRESH_WITHIN:
            yield from self._land()

    def _steer(self) -> Iterator[None]:
        yield from self._race(self._starts)
        for _ in range(MOST_TUNINGS):
            if self._bearing(self._leader).has_arrived:
                return
            tuned = yield from self._tune(self._leader.entrant, self._leader.surprises)
            yield from self._race([self._leader, *tuned])

    def _nearest_starts(self) -> list[_Runner]:
        atlas = shipped_atlas()
        losses = self._course.bearing(atlas.profiles[None], atlas.surprises).loss
        losses = losses + self._rng.gumbel(0, 0.05, len(losses))
        return [
            _Runner(
                entrant_of(atlas.choices[row], int(atlas.patterns[row]), self._request), atlas.surprises[row]
            )
            for row in losses.argsort()[:STARTS]
        ]

    def _race(self, runners: list[_Runner]) -> Iterator[None]:
        """Give each a new sample, drop the worst third, and so on. This sees through a lucky sample."""
        for _ in range(RACED):
            for runner in runners:
                self._draw(runner)
                yield
            runners = sorted(runners, key=lambda each: float(self._bearing(each).loss))
            self._leader, runners = runners[0], runners[: max(2 * len(runners) // 3, 2)]

    def _tune(self, start: Entrant, surprises: Floats) -> Generator[None, None, list[_Runner]]:
        """CMA-ES with a new sample for each generation. Returns the last two's means of their best."""
        scored: list[tuple[float, Floats]] = []
        seeds = self._rng.integers(2**31, size=GENERATIONS).tolist()

        def loss(theta: Floats) -> float:
            profile = self._measure(start._replace(theta=theta).recipe(seeds[len(scored) // POPULATION]))
            return float(self._course.bearing(profile[None], surprises).loss)

        search = evolve(loss, start.theta, np.full(len(start.theta), KNOB_STEP), self._rng, POPULATION)
        for each in islice(search, GENERATIONS * POPULATION):
            scored.append(each)
            yield
        ranked = (
            sorted(scored[first : first + POPULATION], key=lambda each: each[0])
            for first in range(0, len(scored), POPULATION)
        )
        means = [np.mean([theta for _, theta in each[: POPULATION // 3]], axis=0) for each in ranked]
        return [_Runner(start._replace(theta=theta), surprises) for theta in means[-2:]]

    def _land(self) -> Iterator[None]:
        """Draw a few rows again, and keep them if the table comes nearer. The model stays as it is."""
        self._landed = self._sample_nearest(self._target)
        self._landed_mse = self._mse(self._leader.samples[self._landed.seed])
        while self._landed_mse >= REACHED_MSE:
            count = math.ceil(self._landed.rows * min(0.002 + self._landed_mse / 2, 0.05))
            rows = self._rng.choice(self._landed.rows, count, replace=False).tolist()
            turns = self._rng.integers(1, MOST_ATTEMPTS, count).tolist()
            moved = replace(
                self._landed, redrawn={**self._landed.redrawn, **dict(zip(rows, turns, strict=True))}
            )
            if (mse := self._mse(self._measure(moved))) < self._landed_mse:
                self._landed, self._landed_mse = moved, mse
            yield

    def _sample_nearest(self, spot: Point) -> Recipe:
        distances = np.linalg.norm(self._course.positions(self._leader.profiles) - spot, axis=1)
        return self._leader.entrant.recipe(list(self._leader.samples)[distances.argmin()])

    def _bearing(self, runner: _Runner) -> Bearing:
        return self._course.bearing(runner.profiles, runner.surprises)

    def _mse(self, profile: Floats) -> float:
        return self.objective.mse(self.objective.space.features.pick(profile))

    def _draw(self, runner: _Runner) -> None:
        seed = int(self._rng.integers(2**31))
        runner.samples[seed] = self._measure(runner.entrant.recipe(seed))

    def _measure(self, recipe: Recipe) -> Floats:
        """A profile, with NaN for the features that the space does without."""
        self._evaluations += 1
        features = self.objective.space.features
        values = features.measure(complete(recipe.rebuild()))
        return ALL_FEATURES.vector(dict(zip(features.keys, values.tolist(), strict=True)))


def _cost(recipe: Recipe, objective: Objective) -> float:
    """Roughly the seconds of one evaluation. Budgets use this, since a clock would not repeat."""
    rows, width = min(recipe.rows, 1000), recipe.size.attributes + recipe.challenges.irrelevant
    landmarkers = (3e-5 * rows + 6e-8 * rows**2) * (1 + width / 40) + 3e-8 * recipe.rows * width
    return landmarkers + (0 if objective.space.features == LANDMARKER_FEATURES else recipe.cost)
