"""Which search serves which aim."""

from collections.abc import Mapping
from dataclasses import replace

from isgen.data import Dataset
from isgen.errors import InputError
from isgen.generator.duel import DuelSearch, FitPredict
from isgen.generator.evolution import load_cma
from isgen.generator.landmarker_position import LandmarkerPositionSearch
from isgen.generator.large_position import LARGE_ROWS, LargePositionSearch
from isgen.generator.lookalike import LookalikeSearch
from isgen.generator.paper import PaperSearch
from isgen.generator.planning import is_hopeless, warning_for
from isgen.generator.position import PositionSearch
from isgen.generator.request import Duel, Original, Position, Request
from isgen.generator.search import HOPELESS, Search
from isgen.generator.surrogate import Surrogate
from isgen.space import PAPER_SPACE, Space, measure_dataset


def search_for(
    request: Request,
    space: Space = PAPER_SPACE,
    predictors: Mapping[str, FitPredict] | None = None,
    original: Dataset | None = None,
    surrogate: Surrogate | None = None,
) -> Search:
    """The search for a request's aim, not yet begun.

    Parameters
    ----------
    request : Request
        What to generate. Without a seed, one is chosen.
    space : Space, default the paper's
        The space that the request names.
    predictors : mapping of callables, optional
        By name, stand-ins for a duel's algorithms, which are otherwise built-in learners. Each takes the
        training rows, the test rows and a seed, and gives a class code for each test row.
    original : Dataset, optional
        The table that a look-alike's request names.
    surrogate : Surrogate, optional
        Replaces the shipped one, as in a benchmark that must hide some real tables from the search.

    Examples
    --------
    >>> from isgen.generator import Request
    >>> search_for(Request.of(target=(0, 0), seed=0)).run().reached
    True
    """
    if request.settings.space != space.name:
        raise InputError(f"There is no space named {request.settings.space!r}.")
    check_aim_suits(request, space)
    match request.aim:
        case Duel():
            return DuelSearch(request, space, predictors or {})
        case Original(name):
            if original is None:
                raise InputError(f"A look-alike of {name} needs that table itself.")
            return LookalikeSearch(request, space, original)
        case Position() if space.features.has_landmarkers:
            return LandmarkerPositionSearch(request, space, surrogate)
        case _ if request.settings.method == "paper":
            return PaperSearch(request, space)
        case _ if request.aim and (request.settings.rows or 0) >= LARGE_ROWS:
            return LargePositionSearch(request, space, surrogate)
        case _:
            return PositionSearch(request, space, surrogate)


def warning_of(request: Request, space: Space) -> str | None:
    """The ``warning`` that a request's search will have, for a job that has no search yet."""
    if isinstance(request.aim, Position) and request.settings.method == "auto":
        return warning_for(request, space)
    return HOPELESS if is_hopeless(request, space) else None


def check_aim_suits(request: Request, space: Space) -> None:
    """Refuse what only a space of the ten features can do at a spot."""
    if request.target is None or not space.features.has_landmarkers:
        return
    where = f"a spot in the space {space.name!r}, which is made of landmarkers"
    if request.original:
        raise InputError(f"A look-alike cannot be moved to {where}. Move it on the paper's map.")
    if request.settings.method == "paper":
        raise InputError(f"The paper's method cannot reach {where}. Use the default method.")


def warm_up() -> None:
    """Compile every kernel that measuring and generating need, or load them from numba's cache.

    Examples
    --------
    >>> warm_up()
    """
    load_cma()
    for continuous, categorical in ((1, 0), (0, 1), (2, 2)):
        request = Request.of(
            target=(0, 0), rows=30, continuous=continuous, categorical=categorical, seed=0, max_evals=15
        )
        made = search_for(request).run()
    measure_dataset(replace(made.recipe, redrawn={0: 1}).rebuild(), landmarkers=True)
