"""A search for a dataset, run step by step so that its caller owns progress and cancelling."""

import secrets
import time
from collections.abc import Iterator
from dataclasses import replace

from isgen.errors import InputError
from isgen.generator.duel import Contestant, Duel, contestant_named
from isgen.generator.request import Request
from isgen.generator.result import Generated, Progress
from isgen.generator.search.aiming import Aiming
from isgen.generator.search.objective import Objective
from isgen.space import PAPER_SPACE, Space, measure_dataset


class Search:
    """Run ``steps`` to its end, or as far as you like, and then take ``result``."""

    def __init__(
        self,
        request: Request,
        space: Space = PAPER_SPACE,
        contestants: tuple[Contestant, Contestant] | None = None,
    ) -> None:
        if request.space != space.name:
            raise InputError(f"There is no space named {request.space!r}.")
        if request.seed is None:
            request = replace(request, seed=secrets.randbelow(10**6))
        self.request, self._space, self._seconds = request, space, 0.0
        is_aimed = request.target is not None or request.features is not None
        self._objective = Objective.of(request, space) if is_aimed else None
        self.target = self._objective.target if self._objective else None

        self._method: Aiming | Duel
        if request.favour and request.over:
            pair = contestants or (contestant_named(request.favour), contestant_named(request.over))
            self._method = Duel(request, space, pair)
        else:
            self._method = Aiming(request, Objective.of(request, space))
        self._steps = self._method.steps()

    def steps(self) -> Iterator[Progress]:
        """Yield the best so far after every evaluation. The caller's own time is not counted."""
        resumed = time.perf_counter()
        for progress in self._steps:
            self._seconds += time.perf_counter() - resumed
            yield progress
            resumed = time.perf_counter()

    def run(self) -> Generated:
        for _ in self.steps():
            pass
        return self.result()

    def result(self) -> Generated:
        """The best dataset so far, rebuilt from its recipe and measured as any other table is."""
        outcome = self._method.outcome()
        dataset = outcome.recipe.rebuild()
        measurement = measure_dataset(dataset, space=self._space)
        return Generated(
            request=self.request,
            dataset=dataset,
            measurement=measurement,
            target=self.target,
            mse=self._objective.mse(measurement.vector) if self._objective else None,
            evaluations=outcome.evaluations,
            seconds=self._seconds,
            notes=outcome.notes,
            recipe=outcome.recipe,
            duel=outcome.report,
        )


def warm_up() -> None:
    """Compile every kernel that measuring and generating need, or load them from numba's cache."""
    for continuous, categorical in ((2, 2), (1, 0), (0, 1)):
        request = Request(
            target=(0, 0), rows=30, continuous=continuous, categorical=categorical, seed=0, max_evals=15
        )
        Search(request).run()
