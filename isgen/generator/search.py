"""What all searches share: the objective, the budget, progress, and the delivery of the result."""

import math
import secrets
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Self

import numpy as np

from isgen._support.arrays import Floats, Point
from isgen.data import complete
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS, measure_features
from isgen.generator.model.recipe import Recipe
from isgen.generator.quality import judge
from isgen.generator.request import Request
from isgen.generator.result import Generated, Outcome, Progress
from isgen.space import PAPER_SPACE, Space
from isgen.space.measurement import measurement_of

HOPELESS = "No dataset can lie there: the target is far outside what any table reaches."


@dataclass(frozen=True, eq=False)
class Objective:
    """The mean squared error over the two coordinates, or over some standardised features."""

    space: Space
    view: Floats
    """Turns standardised features into the numbers that are compared."""
    goal: Floats
    target: Point | None
    """None where the features that are given do not make a position."""

    @classmethod
    def of(cls, request: Request, space: Space) -> Self:
        """The objective of a request. Without a target or features, every table meets it."""
        if request.target is not None:
            return cls.at(request.target, space)
        features, has_position = request.features or {}, not space.features.has_landmarkers
        space = space if has_position else PAPER_SPACE  # The ten features say nothing of the landmarkers.
        wanted = np.array([features.get(key, 0.0) for key in FEATURE_KEYS])
        is_given = np.array([key in features for key in FEATURE_KEYS])
        target = space.position(wanted) if has_position and is_given.all() else None
        return cls(space, np.eye(len(wanted))[:, is_given], space.standardise(wanted)[is_given], target)

    @classmethod
    def at(cls, target: Point, space: Space) -> Self:
        return cls(space, space.matrix, np.array(target), target)

    def shifted(self, stand_in: Floats, real: Floats) -> Self:
        """The objective for a smaller table that stands in for the real one, given the features of both."""
        offset = (self.space.standardise(stand_in) - self.space.standardise(real)) @ self.view
        return replace(self, goal=self.goal + offset)

    def misses(self, transformed: Floats) -> Floats:
        """The differences from the goal, of features that the space has already transformed."""
        return (transformed - self.space.mean) / self.space.deviation @ self.view - self.goal

    def mse(self, features: Floats) -> float:
        miss = self.misses(self.space.features.transform(features))
        return float(miss @ miss) / max(len(miss), 1)


@dataclass
class Budget:
    """The work that a search has done and may do.

    Cost is in the estimated seconds of ``Size.cost``. A clock would not give the same table for a seed.
    """

    max_evaluations: float = math.inf
    max_cost: float = math.inf
    evaluations: int = 0
    cost: float = 0.0

    def spend(self, cost: float = 0.0) -> None:
        """Count one evaluation."""
        self.evaluations += 1
        self.cost += cost

    @property
    def spent(self) -> float:
        """The share that is spent."""
        return max(self.evaluations / self.max_evaluations, self.cost / self.max_cost)

    def cut_to(self, cost: float) -> None:
        """Allow only this much more, unless the user has set the number of evaluations."""
        if self.max_evaluations == math.inf:
            self.max_cost = min(self.max_cost, self.cost + cost)


class Search(ABC):
    """A search for the dataset that a request describes. ``search_for`` gives the one that suits its aim.

    Call ``run``, or follow ``steps`` as far as you like and then take ``result``. To cancel a search, stop
    following it. It can give a result after any step, and even before the first.

    A subclass writes ``_search`` as a generator that yields after each evaluation, which it counts with
    ``budget.spend``. The base stops it when the budget is spent and there is a table to deliver. Then it runs
    ``_conclude``, asks for the ``_outcome``, and rebuilds and measures that table.

    Parameters
    ----------
    request : Request
        What to generate. Without a seed, one is chosen.
    space : Space, default the paper's
        The space that the request names.

    Attributes
    ----------
    warning : str or None
        Says, before the search begins, that its target is out of reach.

    Examples
    --------
    >>> from isgen.generator import Request, search_for
    >>> search = search_for(Request.of(target=(0.5, 0), rows=120, continuous=4, seed=0, max_evals=10))
    >>> for progress in search.steps():
    ...     if progress.mse < 0.1:
    ...         break
    >>> search.result().frame.shape
    (120, 5)
    """

    def __init__(self, request: Request, space: Space = PAPER_SPACE) -> None:
        if request.settings.seed is None:
            request = request.with_settings(seed=secrets.randbelow(10**6))
        self.request, self.settings, self.space = request, request.settings, space
        self.objective = Objective.of(request, space)
        self.target = self.objective.target
        self.budget = Budget(max_evaluations=self.settings.max_evals or math.inf)
        self.rng = np.random.default_rng(self.settings.seed)
        self.warning: str | None = None
        self._seconds = 0.0
        self._evaluations = chain(self._within_budget(), self._conclude())

    @abstractmethod
    def _search(self) -> Iterator[object]:
        """Search, and yield after each evaluation."""

    @abstractmethod
    def _progress(self) -> Progress | None:
        """The state of the search, or None while it has nothing to show."""

    @abstractmethod
    def _outcome(self) -> Outcome:
        """The best recipe so far. It is asked for only once there is a table."""

    def _conclude(self) -> Iterator[object]:
        """Any work that follows the search and that the budget does not limit."""
        return iter(())

    def _has_table(self) -> bool:
        return self._progress() is not None

    def _is_done(self) -> bool:
        """Whether the best table is so good that the search ends early."""
        return False

    def _is_over(self) -> bool:
        return self._has_table() and (self._is_done() or self.budget.spent >= 1)

    def _within_budget(self) -> Iterator[None]:
        for _ in self._search():
            yield
            if self._is_over():
                return

    def steps(self) -> Iterator[Progress]:
        """Search, and yield the progress after every evaluation. The caller's own time is not counted."""
        resumed = time.perf_counter()
        for _ in self._evaluations:
            if progress := self._progress():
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
        while not self._has_table():
            next(self._evaluations)
        outcome = self._outcome()
        made = delivered(self.request, outcome, self.space, self.objective)
        return self.described(replace(made, evaluations=self.budget.evaluations, seconds=self._seconds))

    def described(self, made: Generated) -> Generated:
        """Add what only this search knows of a table.

        Parameters
        ----------
        made : Generated
            Its result, or a member that a series has derived from that.
        """
        return made

    def varied(self, recipe: Recipe) -> Recipe:
        """Finish a recipe that a series has derived from this search's result.

        Parameters
        ----------
        recipe : Recipe
            The result's recipe, with one setting changed.
        """
        return recipe

    def _miss_note(self, z: Point, mse: float) -> str:
        """How far the table missed, and what would help. It names only settings that the user gave."""
        target = self.request.target
        if target is None:
            off = f"{math.sqrt(mse):.2g} of their standard deviation among known datasets"
            return f"Not reached: the features are off by about {off}. {self._remedy()}"
        outcome = f"Not reached: the dataset lies {math.dist(z, target):.2f} from the target."
        if self.warning == HOPELESS:
            return f"{outcome} {HOPELESS} Try nearer the known datasets."
        across, up = target[0] - z[0], target[1] - z[1]
        is_papers_map = self.space.name == PAPER_SPACE.name
        if (
            is_papers_map
            and self.settings.method == "auto"
            and self.settings.rows
            and abs(up) > abs(across) / 2
        ):
            outcome += (
                " Higher points need fewer rows in each class." if up > 0 else " Lower points need more rows."
            )
        return f"{outcome} {self._remedy()}"

    def _remedy(self) -> str:
        if self.settings.method == "paper":
            return (
                "The default method reaches further, because it also chooses the class shares and the size."
            )
        if self.settings.max_evals is not None:
            return "More evaluations may help."
        if self.request.original is not None:
            return "A look-alike keeps its columns, rows and class shares. Try nearer, or set other ones."
        if fixed := fixed_settings(self.request):
            return f"Try without fixing one of these: {', '.join(fixed)}."
        if self.settings.sound:
            return "No sound table was found that comes nearer."
        if self.request.features is not None:
            return "These features may not occur together. Another seed may help."
        return "This spot may lie outside what any dataset can reach: try nearer the known ones."


def fixed_settings(request: Request) -> list[str]:
    """In words, the settings that limit where a table can lie."""
    settings = request.settings
    values = {
        "rows": settings.rows,
        "attributes": settings.continuous or settings.categorical,
        "classes": settings.classes,
        "components": settings.components,
        "class balance": settings.balanced,
    } | {name.replace("_", " "): value for name, value in settings.given_challenges.items()}
    return [name for name, value in values.items() if value]


def delivered(request: Request, outcome: Outcome, space: Space, objective: Objective) -> Generated:
    """Rebuild a recipe's table, judge it and measure it."""
    dataset = outcome.recipe.rebuild()
    quality = judge(dataset).quality
    if request.settings.sound and not quality.sound:
        raise InputError(
            f"No sound table was found with these settings. Of the best one: {quality.warnings[0]}"
        )
    filled = complete(dataset)
    features = measure_features(filled) if outcome.features is None else outcome.features
    measurement = measurement_of(filled, features, space)
    has_goal = len(objective.goal) > 0
    return Generated(
        request=request,
        dataset=dataset,
        measurement=measurement,
        quality=quality,
        target=objective.target,
        mse=objective.mse(objective.space.features.vector(measurement.values)) if has_goal else None,
        evaluations=0,
        seconds=0.0,
        notes=(*outcome.notes, *quality.warnings),
        recipe=replace(outcome.recipe, space=space, duel=outcome.report),
        duel=outcome.report,
    )
