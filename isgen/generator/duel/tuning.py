"""Find the mixture with the most merit: screen many, race the best, and tune the winner."""

import math
from collections.abc import Generator, Iterator
from itertools import islice
from statistics import fmean, median

import numpy as np

from isgen.arrays import Floats
from isgen.generator.duel.arena import Arena, DuelScore
from isgen.generator.duel.budget import POPULATION, Budget
from isgen.generator.duel.family import Entrant
from isgen.generator.search.evolution import evolve

KNOB_STEP = 0.1
HEAT_ENTRANTS = 10

Ranking = Generator[None, None, list[Entrant]]
"""Yields after each evaluation, and returns mixtures from the best down."""


def find_leader(arena: Arena, starts: Iterator[Entrant], budget: Budget) -> Iterator[None]:
    """Yield after each evaluation, and leave the best mixture as the arena's leader."""
    entrants = yield from _scout(arena, starts, budget)
    entrants = yield from _screen(arena, entrants)
    if not entrants:
        assert arena.failure is not None
        raise arena.failure
    winner, *_ = yield from _race(arena, entrants[:HEAT_ENTRANTS], budget.heats)
    arena.recalibrate()
    means = yield from _tune(arena, winner, budget.tuning)
    yield from _race(arena, [*means[::-2][:3], winner], budget.final)


def _scout(arena: Arena, starts: Iterator[Entrant], budget: Budget) -> Ranking:
    """Keep the starts nearest to the target, since measuring costs far less than fitting."""
    if arena.target is None or budget.scouting <= budget.screening:
        return list(islice(starts, budget.screening))
    distances = {}
    entrants = list(islice(starts, budget.scouting))
    for index, entrant in enumerate(entrants):
        distances[index] = math.dist(arena.scout(entrant), arena.target)
        if arena.leader is None or distances[index] == min(distances.values()):
            arena.promote(entrant, 0.0)
        yield
    return [entrants[index] for index in sorted(distances, key=distances.__getitem__)[: budget.screening]]


def _screen(arena: Arena, entrants: list[Entrant]) -> Ranking:
    merits: dict[int, float] = {}
    for index, entrant in enumerate(entrants):
        score = arena.score(entrant, arena.new_seed())
        if score.is_usable:
            if score.merit > max(merits.values(), default=-math.inf):
                arena.promote(entrant, score.gap)
            merits[index] = score.merit
        yield
    return [entrants[index] for index in sorted(merits, key=merits.__getitem__, reverse=True)]


def _race(arena: Arena, entrants: list[Entrant], evaluations: int) -> Ranking:
    """Score all on the same new sample, drop the worst third, and so on. This sees through a lucky score."""
    field: list[tuple[Entrant, list[DuelScore]]] = [(entrant, []) for entrant in entrants[: evaluations // 2]]
    while 1 < len(field) <= evaluations:
        seed = arena.new_seed()
        for entrant, scores in field:
            scores.append(arena.score(entrant, seed))
            yield
        evaluations -= len(field)
        field.sort(key=lambda runner: -fmean(score.merit for score in runner[1]))
        arena.promote(field[0][0], fmean(score.gap for score in field[0][1]))
        del field[max(math.ceil(2 * len(field) / 3), 2) :]
    return [entrant for entrant, _ in field] or entrants


def _tune(arena: Arena, start: Entrant, evaluations: int) -> Ranking:
    """CMA-ES with a new sample for each generation. Returns the mean of each generation's better half."""
    generation: list[tuple[DuelScore, Floats]] = []
    seed = arena.new_seed()

    def loss(theta: Floats) -> float:
        generation.append((arena.score(start._replace(theta=theta), seed), theta))
        return -generation[-1][0].merit

    means = []
    search = evolve(loss, start.theta, np.full(len(start.theta), KNOB_STEP), arena.rng, POPULATION)
    for _ in islice(search, evaluations - evaluations % POPULATION):
        if len(generation) == POPULATION:
            generation.sort(key=lambda member: -member[0].merit)
            scores, thetas = zip(*generation[: POPULATION // 2], strict=True)
            if scores[-1].is_usable:
                means.append(start._replace(theta=np.mean(thetas, axis=0)))
                arena.promote(means[-1], median(score.gap for score in scores))
            generation.clear()
            seed = arena.new_seed()
        yield
    return means
