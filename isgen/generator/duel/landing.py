"""Bring a table of the leading mixture onto the target, at as little cost to the gap as possible."""

import math
from collections.abc import Generator
from itertools import islice
from statistics import fmean
from typing import NamedTuple

import numpy as np

from isgen.arrays import Floats, Point
from isgen.generator.duel.arena import CLEAR_GAP, Arena, Leader
from isgen.generator.duel.budget import Budget
from isgen.generator.duel.family import Entrant
from isgen.generator.request import REACHED_MSE
from isgen.generator.search.evolution import evolve

NUDGE_STEP = 0.02


class Landing(NamedTuple):
    """One table, and how far it lies from the target."""

    entrant: Entrant
    seed: int
    z: Point
    mse: float
    forgone: tuple[float, float] | None = None
    """The distance and the gap of a nearer table that was turned down."""

    @property
    def is_reached(self) -> bool:
        return self.mse < REACHED_MSE


def mse_between(z: Point, target: Point) -> float:
    return math.dist(z, target) ** 2 / 2


def land(arena: Arena, target: Point, budget: Budget) -> Generator[None, None, Landing | None]:
    """Move a table onto the target, first by trying other random numbers, which keep the model's gap."""
    assert arena.leader is not None
    entrant, gap, _ = arena.leader
    nearest: Landing | None = None

    def attempt(theta: Floats, seed: int) -> float:
        nonlocal nearest
        moved = entrant._replace(theta=theta)
        z = arena.locate(moved, seed)
        mse = mse_between(z, target)
        if nearest is None or mse < nearest.mse:
            nearest, arena.leader = Landing(moved, seed, z, mse), Leader(moved, gap, z)
        return mse

    for _ in range(budget.redrawing):
        mse = attempt(entrant.theta, arena.new_seed())
        yield
        if mse < REACHED_MSE:
            return nearest
    if nearest is None or budget.checking < 2:
        return nearest

    redrawn, steps = nearest, np.full(len(entrant.theta), NUDGE_STEP)
    nudges = evolve(lambda theta: attempt(theta, redrawn.seed), entrant.theta, steps, arena.rng)
    for mse, _ in islice(nudges, budget.nudging):
        yield
        if mse < REACHED_MSE:
            break
    return (yield from _choose(arena, redrawn, nearest, budget.checking // 2))


def _choose(arena: Arena, redrawn: Landing, nudged: Landing, rounds: int) -> Generator[None, None, Landing]:
    """The nearer table, unless the nudge has taken most of the gap."""
    scores = []
    for _ in range(rounds):
        seed = arena.new_seed()
        for landing in (redrawn, nudged):
            scores.append(arena.score(landing.entrant, seed))
            yield
    before, after = (fmean(score.gap for score in scores[side::2]) for side in (0, 1))
    if before > CLEAR_GAP / 2 and after < min(before / 2, CLEAR_GAP):
        arena.leader = Leader(redrawn.entrant, before, redrawn.z)
        return redrawn._replace(forgone=(math.sqrt(2 * nudged.mse), after))
    arena.leader = Leader(nudged.entrant, after, nudged.z)
    return nudged
