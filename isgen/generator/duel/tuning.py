"""The stages of a duel: screen many models, race the best, tune the winner, and land it on any target."""

import math
from collections.abc import Generator, Iterator
from itertools import islice
from statistics import fmean, median
from typing import NamedTuple, Self

import numpy as np

from isgen._support.arrays import Floats, Point
from isgen.generator.duel.scoring import CLEAR_GAP, DuelScore, Leader, ModelScorer, working_size
from isgen.generator.duel.starts import Candidate
from isgen.generator.evolution import evolve
from isgen.generator.landmarker_position import with_rows_redrawn
from isgen.generator.model.mixture import Size
from isgen.generator.model.recipe import Recipe
from isgen.generator.request import REACHED_MSE, Request
from isgen.space import Space

ORDINARY_ROWS = 600
POPULATION = 8
BROAD_SCREENING = 42
"""Enough to try every ingredient three times."""
LANDING_COST = 4.0
"""The most that each way of landing may spend by default, in the estimated seconds of ``Size.cost``."""

KNOB_STEP = 0.1
RESCORED = 10
Ranking = Generator[None, None, list[Candidate]]
"""Yields after each evaluation, and returns mixtures from the best down."""
NUDGE_STEP = 0.02


class Stages(NamedTuple):
    screening: int = 98
    rescoring: int = 30
    tuning: int = 64
    final: int = 12
    scouting: int = 0
    """This and the next three only measure a sample's position, and fit nothing."""
    redrawing: int = 0
    nudging: int = 0
    redrawing_rows: int = 0
    checking: int = 0

    @classmethod
    def of(cls, request: Request, size: Size, space: Space) -> Self:
        stages = cls()
        if request.target is not None and space.features.has_landmarkers:
            stages = cls(48, 24, 96, 12, 96, 24, 0, 150)  # Landmarkers are as slow to measure as a bout.
        elif request.target is not None:
            affordable = max(int(LANDING_COST / size.cost), 1)
            redrawing, nudging = min(150, affordable), min(600, 2 * affordable)
            stages = cls(60, 24, 144, 16, 400, redrawing, nudging, nudging, checking=8)
        if request.settings.max_evals is not None:
            return stages.scaled(request.settings.max_evals / sum(stages))
        smaller = stages.scaled(min(math.sqrt(ORDINARY_ROWS / working_size(size).rows), 1))
        landing = ("redrawing", "nudging", "redrawing_rows", "checking")
        return smaller._replace(**{name: getattr(stages, name) for name in landing})

    @property
    def bouts(self) -> int:
        """The evaluations that fit both algorithms."""
        return self.screening + self.rescoring + self.tuning + self.final + self.checking

    def scaled(self, factor: float, least_screening: int = BROAD_SCREENING) -> Self:
        scaled = type(self)(*(int(factor * count) for count in self))
        # Tuning cannot make up for a start that was never tried, so a small budget goes to screening first.
        moved = min(max(least_screening - scaled.screening, 0), scaled.tuning)
        scaled = scaled._replace(screening=max(scaled.screening + moved, 1), tuning=scaled.tuning - moved)
        if scaled.tuning >= POPULATION:
            return scaled
        return scaled._replace(rescoring=scaled.rescoring + scaled.tuning + scaled.final, tuning=0, final=0)


def find_leader(scorer: ModelScorer, starts: Iterator[Candidate], stages: Stages) -> Iterator[None]:
    """Yield after each evaluation, and leave the best mixture as the scorer's leader."""
    candidates = yield from _scout(scorer, starts, stages)
    candidates = yield from _screen(scorer, candidates)
    if not candidates:
        assert scorer.failure is not None
        raise scorer.failure
    winner, *_ = yield from _race(scorer, candidates[:RESCORED], stages.rescoring)
    scorer.recalibrate()
    means = yield from _tune(scorer, winner, stages.tuning)
    yield from _race(scorer, [*means[::-2][:3], winner], stages.final)


def _scout(scorer: ModelScorer, starts: Iterator[Candidate], stages: Stages) -> Ranking:
    """Keep the starts nearest to the target, since measuring costs far less than fitting."""
    if scorer.target is None or stages.scouting <= stages.screening:
        return list(islice(starts, stages.screening))
    distances = {}
    candidates = list(islice(starts, stages.scouting))
    for index, candidate in enumerate(candidates):
        distances[index] = math.dist(scorer.scout(candidate), scorer.target)
        if scorer.leader is None or distances[index] == min(distances.values()):
            scorer.promote(candidate, 0.0)
        yield
    return [candidates[index] for index in sorted(distances, key=distances.__getitem__)[: stages.screening]]


def _screen(scorer: ModelScorer, candidates: list[Candidate]) -> Ranking:
    merits: dict[int, float] = {}
    for index, candidate in enumerate(candidates):
        score = scorer.score(candidate, scorer.new_seed())
        if score.is_usable:
            if score.merit > max(merits.values(), default=-math.inf):
                scorer.promote(candidate, score.gap)
            merits[index] = score.merit
        yield
    return [candidates[index] for index in sorted(merits, key=merits.__getitem__, reverse=True)]


def _race(scorer: ModelScorer, candidates: list[Candidate], evaluations: int) -> Ranking:
    """Score all on the same new sample, drop the worst third, and so on. This sees through a lucky score."""
    field: list[tuple[Candidate, list[DuelScore]]] = [
        (candidate, []) for candidate in candidates[: evaluations // 2]
    ]
    while 1 < len(field) <= evaluations:
        seed = scorer.new_seed()
        for candidate, scores in field:
            scores.append(scorer.score(candidate, seed))
            yield
        evaluations -= len(field)
        field.sort(key=lambda runner: -fmean(score.merit for score in runner[1]))
        scorer.promote(field[0][0], fmean(score.gap for score in field[0][1]))
        del field[max(math.ceil(2 * len(field) / 3), 2) :]
    return [candidate for candidate, _ in field] or candidates


def _tune(scorer: ModelScorer, start: Candidate, evaluations: int) -> Ranking:
    """CMA-ES with a new sample for each generation. Returns the mean of each generation's better half."""
    generation: list[tuple[DuelScore, Floats]] = []
    seed = scorer.new_seed()

    def loss(theta: Floats) -> float:
        candidate = start.tuned_to(theta)
        generation.append((scorer.score(candidate, seed), candidate.theta))
        return -generation[-1][0].merit

    means = []
    search = evolve(
        loss, start.theta, np.minimum(np.ptp(start.bounds, axis=0) / 4, KNOB_STEP), scorer.rng, POPULATION
    )
    for _ in islice(search, evaluations - evaluations % POPULATION):
        if len(generation) == POPULATION:
            generation.sort(key=lambda member: -member[0].merit)
            scores, thetas = zip(*generation[: POPULATION // 2], strict=True)
            if scores[-1].is_usable:
                means.append(start.tuned_to(np.mean(thetas, axis=0)))
                scorer.promote(means[-1], median(score.gap for score in scores))
            generation.clear()
            seed = scorer.new_seed()
        yield
    return means


class Landing(NamedTuple):
    """One table, and how far it lies from the target."""

    candidate: Candidate
    recipe: Recipe
    z: Point
    mse: float
    forgone: tuple[float, float] | None = None
    """The distance and the gap of a nearer table that was turned down."""

    @property
    def is_reached(self) -> bool:
        return self.mse < REACHED_MSE


def mse_between(z: Point, target: Point) -> float:
    return math.dist(z, target) ** 2 / 2


def land(scorer: ModelScorer, target: Point, stages: Stages) -> Generator[None, None, Landing | None]:
    """Move a table onto the target, first by trying other random numbers, which keep the model's gap."""
    assert scorer.leader is not None
    candidate, gap, _ = scorer.leader
    nearest: Landing | None = None

    def attempt(moved: Candidate, recipe: Recipe) -> float:
        nonlocal nearest
        z = scorer.locate(recipe)
        mse = mse_between(z, target)
        if nearest is None or mse < nearest.mse:
            nearest, scorer.leader = Landing(moved, recipe, z, mse), Leader(moved, gap, z)
        return mse

    for _ in range(stages.redrawing):
        mse = attempt(candidate, candidate.recipe(scorer.new_seed()))
        yield
        if mse < REACHED_MSE:
            return nearest
    if nearest is None:
        return None
    if stages.checking >= 2:  # Landmarkers are too noisy to follow small turns of the knobs.
        redrawn, steps = nearest, np.full(len(candidate.theta), NUDGE_STEP)

        def nudged(theta: Floats) -> float:
            moved = candidate.tuned_to(theta)
            return attempt(moved, moved.recipe(redrawn.recipe.seed))

        for mse, _ in islice(evolve(nudged, candidate.theta, steps, scorer.rng), stages.nudging):
            yield
            if mse < REACHED_MSE:
                break
        nearest = yield from _choose(scorer, redrawn, nearest, stages.checking // 2)
        gap = scorer.leader.gap
    for _ in range(stages.redrawing_rows):
        if nearest.is_reached:
            break
        attempt(nearest.candidate, with_rows_redrawn(nearest.recipe, nearest.mse, scorer.rng))
        yield
    return nearest


def _choose(
    scorer: ModelScorer, redrawn: Landing, nudged: Landing, rounds: int
) -> Generator[None, None, Landing]:
    """The nearer table, unless the nudge has taken most of the gap."""
    scores = []
    for _ in range(rounds):
        seed = scorer.new_seed()
        for landing in (redrawn, nudged):
            scores.append(scorer.score(landing.candidate, seed))
            yield
    before, after = (fmean(score.gap for score in scores[side::2]) for side in (0, 1))
    if before > CLEAR_GAP / 2 and after < min(before / 2, CLEAR_GAP):
        scorer.leader = Leader(redrawn.candidate, before, redrawn.z)
        return redrawn._replace(forgone=(math.sqrt(2 * nudged.mse), after))
    scorer.leader = Leader(nudged.candidate, after, nudged.z)
    return nudged
