"""A search for a dataset, run step by step so that its caller owns progress and cancelling."""

import secrets
import time
from collections.abc import Iterator
from dataclasses import replace

from isgen.data import Dataset
from isgen.errors import InputError
from isgen.generator.duel import Duel, FitPredict, fit_predict_named
from isgen.generator.lookalike import Lookalike
from isgen.generator.lookalike.copies import Copies
from isgen.generator.quality import judge
from isgen.generator.request import Request
from isgen.generator.result import Generated, Outcome, Progress
from isgen.generator.search.advice import HOPELESS
from isgen.generator.search.aiming import Aiming
from isgen.generator.search.evolution import load_cma
from isgen.generator.search.objective import Objective
from isgen.generator.search.reachable import is_hopeless
from isgen.generator.series import Series
from isgen.generator.steering import Steering
from isgen.space import PAPER_SPACE, Space, measure_dataset


class Search:
    """A search for the dataset that a request describes.

    Call ``run``, or follow ``steps`` as far as you like and then take ``result``.

    Parameters
    ----------
    request : Request
        What to generate. Without a seed, one is chosen.
    space : Space, default the paper's
        The space that the request names.
    contestants : pair of callables, optional
        Stand in for the request's ``favour`` and ``over``, which otherwise name built-in learners. Each takes
        the training rows, the test rows and a seed, and gives a class code for each test row.
    original : Dataset, optional
        The table that a look-alike's request names.

    Examples
    --------
    >>> from isgen.generator import Request, Search
    >>> search = Search(Request(target=(0.5, 0), rows=120, continuous=4, seed=0, max_evals=10))
    >>> for progress in search.steps():
    ...     if progress.mse < 0.1:
    ...         break
    >>> search.result().frame.shape
    (120, 5)
    """

    def __init__(
        self,
        request: Request,
        space: Space = PAPER_SPACE,
        contestants: tuple[FitPredict, FitPredict] | None = None,
        original: Dataset | None = None,
    ) -> None:
        if request.space != space.name:
            raise InputError(f"There is no space named {request.space!r}.")
        if request.seed is None:
            request = replace(request, seed=secrets.randbelow(10**6))
        self.request, self._space, self._original, self._seconds = request, space, original, 0.0
        check_aim_suits(request, space)
        objective = Objective.of(request, space)
        self.target = objective.target
        self._is_hopeless = request.target is not None and is_hopeless(request.target, space)

        self._method: Aiming | Duel | Lookalike | Steering
        if objective.space.features.has_landmarkers:
            self._method = Steering(request, objective)
        elif request.favour and request.over:
            pair = contestants or (fit_predict_named(request.favour), fit_predict_named(request.over))
            self._method = Duel(request, objective, pair)
        elif request.original is None:
            self._method = Aiming(request, objective, self._is_hopeless)
        elif original is None:
            raise InputError(f"A look-alike of {request.original} needs that table itself.")
        else:
            self._method = Lookalike(request, objective, original, self._is_hopeless)
        self._steps = self._method.steps()

    @property
    def warning(self) -> str | None:
        """A warning that the target is beyond every table, known before the search begins, or None."""
        return HOPELESS if self._is_hopeless else None

    def steps(self) -> Iterator[Progress]:
        """Search, and yield the progress after every evaluation. The caller's own time is not counted."""
        resumed = time.perf_counter()
        for progress in self._steps:
            self._seconds += time.perf_counter() - resumed
            yield progress
            resumed = time.perf_counter()

    def run(self) -> Generated:
        """Search to the end, and return the best dataset."""
        for _ in self.steps():
            pass
        return self.result()

    def result(self) -> Generated:
        """The best dataset so far, rebuilt from its recipe and measured as any other table is."""
        outcome = self._method.outcome()
        return self._delivered(self.request, outcome, self._method.objective, self._seconds)

    def series(self, series: Series, first: Generated) -> tuple[Generated, ...]:
        """All the members of a series, drawn from the model that this search found.

        Parameters
        ----------
        series : Series
            The series whose request this search was given.
        first : Generated
            This search's result, which is the first member.
        """
        members = [first]
        copies = None if self._original is None else Copies(self._original, series.request.sound)
        for value in series.values[1:]:
            request, recipe = series.later_member(first.recipe, value)
            if copies is not None:
                recipe = replace(recipe, redrawn={})
                recipe, _ = copies.avoided(recipe, recipe.draws())
            members.append(
                self._delivered(request, Outcome(recipe, None, 0, ()), Objective.of(request, self._space), 0)
            )
        return tuple(members)

    def _delivered(
        self, request: Request, outcome: Outcome, objective: Objective, seconds: float
    ) -> Generated:
        dataset = outcome.recipe.rebuild()
        quality = judge(dataset).quality
        if request.sound and not quality.sound:
            raise InputError(
                f"No sound table was found with these settings. Of the best one: {quality.warnings[0]}"
            )
        measurement = measure_dataset(dataset, space=self._space)
        generated = Generated(
            request=request,
            dataset=dataset,
            measurement=measurement,
            target=objective.target,
            mse=objective.mse(objective.space.features.vector(measurement.values))
            if len(objective.goal)
            else None,
            evaluations=outcome.evaluations,
            seconds=seconds,
            notes=(*outcome.notes, *quality.warnings),
            recipe=replace(outcome.recipe, space=self._space),
            duel=outcome.report,
        )
        vars(generated)["quality"] = quality  # Fills the cached property, which would judge the table again.
        return generated


def check_aim_suits(request: Request, space: Space) -> None:
    """Refuse what only a space of the ten features can do at a spot."""
    if request.target is None or not space.features.has_landmarkers:
        return
    where = f"a spot in the space {space.name!r}, which is made of landmarkers"
    if request.favour:
        raise InputError(f"Two algorithms cannot be told apart near {where}. Leave the spot out.")
    if request.original:
        raise InputError(f"A look-alike cannot be moved to {where}. Move it on the paper's map.")
    if request.method == "paper":
        raise InputError(f"The paper's method cannot reach {where}. Use the default method.")


def warm_up() -> None:
    """Compile every kernel that measuring and generating need, or load them from numba's cache.

    Examples
    --------
    >>> warm_up()
    """
    load_cma()
    for continuous, categorical in ((1, 0), (0, 1), (2, 2)):
        request = Request(
            target=(0, 0), rows=30, continuous=continuous, categorical=categorical, seed=0, max_evals=15
        )
        made = Search(request).run()
    measure_dataset(replace(made.recipe, redrawn={0: 1}).rebuild(), landmarkers=True)
