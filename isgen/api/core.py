"""The functions that ``import isgen`` offers. The database loads only when a stored name is used."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ParamSpec, Protocol

import pandas as pd
from numpy.typing import ArrayLike
from pydantic import Field

from isgen._support.arrays import Point
from isgen._support.console import in_notebook, share_bar, show_status
from isgen._support.validation import Whole, parsed
from isgen.api.sources import Source, as_dataset, as_recipe, own_services, stored_names
from isgen.data import Dataset, MissingPolicy
from isgen.errors import InputError
from isgen.generator import Generated, GeneratorSettings, Recipe, Request, Search, Series, search_for
from isgen.generator.request import Match, aim_at, check_keywords
from isgen.generator.settings import DECLARED
from isgen.space import PAPER_SPACE, Measurement, Space, measure_dataset

if TYPE_CHECKING:
    from isgen.evaluation.metrics import Metric
    from isgen.generator.duel import FitPredict
    from isgen.services.generation.gaps import FilledGaps
    from isgen.space.selector import Recommendation

Keywords = ParamSpec("Keywords")


class Estimator(Protocol):
    def fit(self, X: Any, y: Any, /) -> Any: ...

    def predict(self, X: Any, /) -> Any: ...


def measure(
    X: Source | ArrayLike,
    y: ArrayLike | None = None,
    *,
    class_column: str | None = None,
    missing: MissingPolicy = "impute",
    on_progress: Callable[[float], None] | None = None,
    space: str = "paper",
) -> Measurement:
    """Measure a table's ten features and its position on the map. A large table is measured on all cores.

    Parameters
    ----------
    X : array-like, DataFrame, Dataset, str or Path
        The attributes. Without ``y``, a table that holds its class, a file's path or a stored dataset's
        name.
    y : array-like, optional
        Each row's class.
    class_column : str, optional
        The class of a file or a frame. By default a column named class, target or label, or else the
        last.
    missing : {"impute", "drop"}, default="impute"
        Fill a missing value with its attribute's median or most frequent label, whatever the class, or
        drop its row.
    on_progress : callable, optional
        Called with the share of the work that is done. Only a large table reports.
    space : str, default="paper"
        The space of the position, such as "winners".

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> import isgen
    >>> measurement = isgen.measure(*load_iris(return_X_y=True))
    >>> measurement.rows, round(measurement.features["n1"], 1)
    (150, 0.1)
    """
    dataset = as_dataset(X if y is None else (X, y), class_column)
    with share_bar("Measuring") if in_notebook() and not on_progress else nullcontext(on_progress) as show:
        return measure_dataset(dataset, missing=missing, space=_space(space), on_progress=show)


def recommend(
    X: Source | ArrayLike,
    y: ArrayLike | None = None,
    *,
    class_column: str | None = None,
    metric: Metric = "error",
) -> Recommendation:
    """Predict each algorithm's error on a table from its features, without running any of them.

    Parameters
    ----------
    X, y, class_column
        The table, as ``measure`` takes it.
    metric : str, default="error"
        Or "weighted_error", "balanced_error", "log_loss", or "auc", which is predicted as 1 − AUC.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> import isgen
    >>> found = isgen.recommend(*load_wine(return_X_y=True))
    >>> low, high = found.intervals[found.algorithm]
    >>> low <= found.predicted[found.algorithm] <= high < 0.2
    True
    """
    table = as_dataset(X if y is None else (X, y), class_column)
    measured = measure_dataset(table, landmarkers=True)
    with own_services() as services:
        return services.analysis.recommend(measured.values, table.class_counts.tolist(), metric)


def _with_settings(function: Callable[Keywords, Generated]) -> Callable[Keywords, Generated]:
    """Put the generator's settings in the place of ``**settings``, in the signature and in the docstring."""
    own = inspect.signature(function)
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=each.default, annotation=each.kind)
        for name, each in DECLARED.items()
    ]
    signature = own.replace(parameters=[*list(own.parameters.values())[:-1], *keywords])

    @wraps(function)
    def checked(*args: Keywords.args, **kwargs: Keywords.kwargs) -> Generated:
        signature.bind(*args, **kwargs)  # An unknown keyword is a TypeError, as anywhere.
        return function(*args, **kwargs)

    entries = (
        f"{name} : {inspect.formatannotation(each.kind)}, default={each.default!r}\n    {each.help.text}"
        for name, each in DECLARED.items()
    )
    checked.__doc__ = inspect.cleandoc(function.__doc__ or "").replace("**settings", "\n".join(entries))
    checked.__signature__ = signature  # type: ignore[attr-defined]
    return checked


@_with_settings
def generate(
    target: Sequence[float] | None = None,
    *,
    like: Source | None = None,
    match: Match | None = None,
    features: Mapping[str, float] | None = None,
    favour: str | Estimator | None = None,
    over: str | Estimator | Sequence[str | Estimator] | None = None,
    class_column: str | None = None,
    harder: float | None = None,
    **settings: Any,
) -> Generated:
    """Generate a dataset at a spot on the map, or with given features, challenges or a given winner.

    The keywords are the flags of ``isgen generate``. The search chooses any size that is left out. A
    challenge, from ``imbalance`` to ``skew``, needs no other aim. Nothing is stored.

    Parameters
    ----------
    target : pair of float, optional
        The position to reach.
    like : Dataset, DataFrame, (X, y), str or Path, optional
        A table to match. Text is a file's path or a stored dataset's name.
    match : {"position", "features", "table"}, optional
        What to match of ``like``, by default its position. "table" makes a look-alike, which ``target`` or
        ``features`` can move.
    features : mapping, optional
        Values for some or all of the features, by key. The others are free.
    favour, over : str or estimator, optional
        The first should err far less than the second. ``over`` may be a list, and the gap is to its best.
    class_column : str, optional
        The class of ``like``, if that is a file or a frame.
    harder : float, optional
        Raises the best learner's balanced error on a look-alike by about this much, such as 0.1.
    **settings

    Examples
    --------
    >>> import isgen
    >>> generated = isgen.generate((0.5, 0.5), rows=100, continuous=4, classes=2, seed=0)
    >>> generated.reached, generated.frame.shape
    (True, (100, 5))
    """
    aims: dict[str, Any] = {"target": target, "features": features, "favour": favour, "over": over}
    aims["harder"] = harder
    keywords = {**aims, "like": like, "match": match, "class_column": class_column, **settings}
    check_keywords(keywords, _as_keyword)
    wanted, space, predictors, original = _search_inputs(**keywords)
    return _run(search_for(Request.of(**wanted), space, predictors, original))


def series(
    vary: Mapping[str, Sequence[float]],
    *,
    recipe: Recipe | str | os.PathLike[str] | None = None,
    **keywords: Any,
) -> tuple[Generated, ...]:
    """Generate datasets from one model, one for each value of a setting. Nothing is stored.

    Parameters
    ----------
    vary : mapping
        One setting, which is a challenge or ``rows``, with its values.
    recipe : Recipe, str or Path, optional
        The model to vary, in place of a search for one. Text is the path of a recipe's file or a generated
        dataset's name. It takes no other keyword.
    **keywords
        Those of ``generate``. A target applies to the first dataset.

    Examples
    --------
    >>> import isgen
    >>> made = isgen.series({"rows": [100, 200]}, label_noise=0.1, seed=0)
    >>> [each.dataset.n_rows for each in made]
    [100, 200]
    """
    if not isinstance(vary, Mapping) or len(vary) != 1:
        raise InputError('A series varies one setting, as in vary={"label_noise": [0, 0.1, 0.2]}.')
    check_keywords(keywords | {"recipe": recipe}, _as_keyword)
    ((setting, values),) = vary.items()
    if recipe is not None:
        model = as_recipe(recipe)
        wanted = Series.of_recipe(setting, values, model)
        return tuple(wanted.drawn_from(model, value) for value in wanted.values)
    settings, space, predictors, original = _search_inputs(**keywords)
    wanted = Series.of(setting, values, settings)
    search = search_for(wanted.request, space, predictors, original)
    return wanted.members(search, _run(search))


def _as_keyword(name: str) -> str:
    return f"{name}="


def _run(search: Search) -> Generated:
    if not in_notebook():
        return search.run()
    if search.warning:
        print(search.warning, flush=True)
    show_status(f"Searching: {step.words}" for step in search.steps())
    return search.result()


def _search_inputs(
    like: Source | None = None,
    match: Match | None = None,
    target: Sequence[float] | None = None,
    features: Mapping[str, float] | None = None,
    favour: str | Estimator | None = None,
    over: str | Estimator | Sequence[str | Estimator] | None = None,
    class_column: str | None = None,
    harder: float | None = None,
    **keywords: Any,
) -> tuple[dict[str, Any], Space, dict[str, FitPredict], Dataset | None]:
    """Turn the keywords of ``generate`` into a request's, its space, a duel's sides and an original."""
    checked = GeneratorSettings.of(**keywords)
    placed, original = _space(checked.space), None
    settings = checked.given | {"target": target, "features": features, "space": placed.name}
    if match == "table":
        original, settings["harder"] = as_dataset(like, class_column), harder
        settings["original"] = Path(like).name if isinstance(like, str | os.PathLike) else "the original"
    elif like is not None:
        model = measure_dataset(as_dataset(like, class_column), space=placed)
        settings |= aim_at(model, "position" if match is None else match)
    if favour is None:
        return settings, placed, {}, original
    sides = [_duel_side(each) for each in (favour, *(over if isinstance(over, list | tuple) else [over]))]
    settings["favour"], *settings["over"] = (name for name, _ in sides)
    return settings, placed, dict(sides), original


def evaluate(
    estimator: Estimator | str,
    name: str | None = None,
    *,
    datasets: Source | Sequence[Source] | Mapping[str, Source] | None = None,
    class_column: str | None = None,
    frame: bool = False,
    seed: int = 0,
    processes: int | None = None,
    time_limit: float = 60.0,
    retry: bool = False,
) -> pd.DataFrame:
    """Put a classifier on the map, cross-validate it on the stored datasets, and give its errors by dataset.

    The keywords are the flags of ``isgen algorithms add``. Calling it again carries on after an interruption.

    Parameters
    ----------
    estimator : scikit-learn-compatible classifier or str
        It needs ``fit`` and ``predict``, and runs in a process of its own. Text names one of
        ``isgen.algorithms()``.
    name : str, optional
        What the map calls it. By default the name of its class.
    datasets : table, list of tables or dict of tables by name, optional
        What to run it on, and by default every stored dataset. A table is a stored name, a frame, a file or
        the pair (X, y). One that is not stored yet is added, since results belong to a stored dataset.
    class_column : str, optional
        The class of the frames and files among them.
    frame : bool, default=False
        Give it the table as a frame, not as a filled, one-hot matrix.
    seed : int, default=0
        Seeds the folds, and a randomised algorithm that is given by name. The map shows the runs of seed 0.
    processes : int, optional
        How many runs to make at a time. One for each core by default.
    time_limit : float, default=60
        The seconds that one run may take.
    retry : bool, default=False
        Make the runs that failed before again.

    Examples
    --------
    >>> from sklearn.naive_bayes import GaussianNB
    >>> import isgen
    >>> errors = isgen.evaluate(GaussianNB(), "Gaussian", datasets=["iris"])
    >>> bool(errors.loc["iris", "error"] < 0.1)
    True
    """
    from isgen.evaluation.folds import check_seed
    from isgen.evaluation.foreign import estimator_setup
    from isgen.evaluation.sandbox.runner import check_processes, check_time_limit

    if isinstance(estimator, str) and (name is not None or frame):
        raise InputError(f"name= and frame= describe an estimator. Leave them out to run {estimator}.")
    own = None if isinstance(estimator, str) else estimator_setup(estimator, name, takes_frame=frame)
    check_seed(parsed(Annotated[Whole, Field(title="The seed")], seed))
    check_time_limit(time_limit)
    check_processes(processes)
    with own_services() as services:
        setup = own[0] if own else services.algorithms.runnable(estimator).make({}, seed)
        if own:
            services.algorithms.check_free(setup.learner.name)
        records = services.datasets.with_rows(
            None if datasets is None else stored_names(services, datasets, class_column)
        )
        if own:
            services.algorithms.add(*own)
        return services.evaluator.errors_by_dataset(
            setup, records, seed=seed, processes=processes, time_limit=time_limit, retry=retry
        )


def _duel_side(given: Any) -> tuple[str, FitPredict]:
    from isgen.evaluation.foreign import estimator_setup
    from isgen.generator.duel import SandboxedFitPredict, fit_predict_named
    from isgen.learners.registry import ALGORITHMS, learner_named

    if not isinstance(given, str):
        setup, _ = estimator_setup(given, None, takes_frame=False)
        name = " ".join(repr(given).split()) if hasattr(given, "get_params") else setup.learner.name
        return name, SandboxedFitPredict(setup)
    if given.casefold() in map(str.casefold, ALGORITHMS):  # These need no database.
        return learner_named(given).name, fit_predict_named(given)
    with own_services() as services:
        return services.algorithms.fit_predict(given)


def fill_gaps(
    count: int, *, within: Sequence[Point] | None = None, keep: bool = False, **settings: Any
) -> FilledGaps:
    """Generate datasets in the emptiest reachable spots of your map.

    Parameters
    ----------
    count : int
        How many datasets to generate.
    within : sequence of points, optional
        The corners of a polygon to stay inside. The whole map by default.
    keep : bool, default=False
        Store the datasets, and so put them on the map.
    **settings
        The keywords of ``generate`` other than its aims.

    Examples
    --------
    >>> import isgen
    >>> filled = isgen.fill_gaps(1, within=[(0, 0), (1, 0), (1, 1), (0, 1)], rows=100, seed=0, max_evals=50)
    >>> [each.dataset.n_rows for each in filled.generated]
    [100]
    """
    checked = GeneratorSettings.of(**settings)
    with own_services() as services:
        return services.gaps.fill(checked, count, within, keep=keep)


def _space(name: str) -> Space:
    """The paper's needs no database."""
    if name == PAPER_SPACE.name:
        return PAPER_SPACE
    with own_services() as services:
        return services.spaces.measurable(services.spaces.known(name))
