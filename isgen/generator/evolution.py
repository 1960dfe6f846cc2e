"""CMA-ES from the ``cma`` package, as a loop that its caller can stop after any evaluation."""

import math
import warnings
from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from types import ModuleType

import numpy as np

from isgen._support.arrays import Floats

FULL_COVARIANCE_LIMIT = 100
"""With more parameters than this, learning a diagonal covariance is far cheaper and converges sooner."""


@cache
def load_cma() -> ModuleType:
    """It takes a second to import, and Newton's steps end many searches before it is needed."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Could not import matplotlib")
        return import_module("cma")


def usual_population(n_parameters: int) -> int:
    return 4 + int(3 * math.log(n_parameters))


def evolve(
    loss: Callable[[Floats], float],
    start: Floats,
    steps: Floats,
    rng: np.random.Generator,
    population: int | None = None,
) -> Iterator[tuple[float, Floats]]:
    """Yield each loss with its parameters, until CMA-ES sees no more to gain."""
    cma = load_cma()
    options = {
        "popsize": population or usual_population(len(start)),
        "CMA_diagonal": len(start) > FULL_COVARIANCE_LIMIT,
        # Its own random numbers, so that searches neither touch numpy's global state nor depend on it.
        "randn": lambda *shape: rng.standard_normal(shape),
        "seed": math.nan,
        "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA,
        "signals_filename": "",
        "verbose": -9,
    }
    strategy = cma.CMAEvolutionStrategy(np.zeros(len(start)), 1.0, options)
    while not strategy.stop():
        offsets = strategy.ask()
        losses = []
        for offset in offsets:
            theta = start + steps * offset
            losses.append(loss(theta))
            yield losses[-1], theta
        with warnings.catch_warnings():  # It remarks on long steps, which a user can do nothing about.
            warnings.filterwarnings("ignore", "elements of z2")
            strategy.tell(offsets, losses)


def while_improving(
    evaluations: Iterator[tuple[float, Floats]], patience: int
) -> Iterator[tuple[float, Floats]]:
    """Stop once ``patience`` evaluations have not cut the loss by a tenth."""
    landmark, since_landmark = math.inf, 0
    for loss, theta in evaluations:
        yield loss, theta
        landmark, since_landmark = (loss, 0) if loss < 0.9 * landmark else (landmark, since_landmark + 1)
        if since_landmark >= patience:
            return


def bipop(
    loss: Callable[[Floats], float], draw_start: Callable[[], Floats], steps: Floats, rng: np.random.Generator
) -> Iterator[tuple[float, Floats]]:
    """Restart without end, as in Hansen (2009): ever larger populations alternate with small local runs.

    ``cma.fmin2`` has this schedule too, but it owns the loop and draws from the global generator.
    """
    usual = largest = usual_population(len(steps))
    spent_large = spent_small = 0
    while True:
        if spent_small < spent_large:
            population = int(usual * (largest / (2 * usual)) ** (rng.random() ** 2))
            for evaluation in evolve(loss, draw_start(), steps * 0.01 ** rng.random(), rng, population):
                spent_small += 1
                yield evaluation
        else:
            for evaluation in evolve(loss, draw_start(), steps, rng, largest):
                spent_large += 1
                yield evaluation
            largest *= 2
