"""A search for a dataset, run step by step so that its caller owns progress and cancelling."""

import secrets
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from isgen.errors import InputError
from isgen.generator.advice import miss_note, size_notes
from isgen.generator.auto import search_automatically
from isgen.generator.objective import Objective
from isgen.generator.paper import search_as_in_paper
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.result import Generated, Progress
from isgen.generator.tally import Tally
from isgen.space import PAPER_SPACE, Space, measure_dataset

PAPER_EVALUATIONS = 100_000
DEFAULT_COST = 12.0
"""The default method's budget, in the estimated seconds of ``Size.cost``."""


class Search:
    """Run ``steps`` to its end, or as far as you like, and then take ``result``."""

    def __init__(self, request: Request, space: Space = PAPER_SPACE) -> None:
        if request.space != space.name:
            raise InputError(f"There is no space named {request.space!r}.")
        self.request = replace(request, seed=secrets.randbelow(10**6)) if request.seed is None else request
        self._objective = Objective.of(request, space)
        self.target = self._objective.target
        self._seconds = 0.0

        rng = np.random.default_rng(self.request.seed)
        if request.method == "paper":
            self._tally = Tally(self._objective, request.max_evals or PAPER_EVALUATIONS)
            self._evaluations = search_as_in_paper(request, self._tally, rng)
        else:
            budget = (
                {"max_evaluations": request.max_evals} if request.max_evals else {"max_cost": DEFAULT_COST}
            )
            self._tally = Tally(self._objective, **budget)
            self._evaluations = search_automatically(request, self._tally, rng)

    def steps(self) -> Iterator[Progress]:
        """Yield the best so far after every evaluation."""
        tally, shown = self._tally, None
        while not tally.is_over:
            started = time.perf_counter()
            next(self._evaluations)
            self._seconds += time.perf_counter() - started
            if tally.best is None:
                continue
            if tally.best is not shown:
                shown, z = tally.best, self._objective.space.position(tally.best.features)
            yield Progress(tally.evaluations, tally.best.mse, z)

    def run(self) -> Generated:
        for _ in self.steps():
            pass
        return self.result()

    def result(self) -> Generated:
        """The best dataset so far, measured as any other table is."""
        if self._tally.best is None:
            next(self.steps())
        assert self._tally.best is not None
        dataset = self._tally.best.table.to_dataset()
        measurement = measure_dataset(dataset, space=self._objective.space)
        mse = self._objective.mse(measurement.vector)
        notes = size_notes(self.request, dataset)
        if mse >= REACHED_MSE:
            notes.insert(0, miss_note(self.request, measurement.z, self.target, mse))
        return Generated(
            self.request,
            dataset,
            measurement,
            self.target,
            mse,
            self._tally.evaluations,
            self._seconds,
            tuple(notes),
        )


def warm_up() -> None:
    """Compile every kernel that measuring and generating need, or load them from numba's cache."""
    for continuous, categorical in ((2, 2), (1, 0), (0, 1)):
        request = Request(
            target=(0, 0), rows=30, continuous=continuous, categorical=categorical, seed=0, max_evals=15
        )
        Search(request).run()
