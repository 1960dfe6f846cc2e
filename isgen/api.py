"""The functions that ``import isgen`` offers. The database loads only when a stored name is used."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import pandas as pd
from numpy.typing import ArrayLike

from isgen.arrays import Point
from isgen.console import share_bar
from isgen.data import Dataset, MissingPolicy
from isgen.errors import InputError
from isgen.given import Source, as_dataset, own_services, stored_names
from isgen.notebook import in_notebook, notebook_progress
from isgen.space import PAPER_SPACE, Measurement, Space, measure_dataset

if TYPE_CHECKING:
    from isgen.experiments.metrics import Metric
    from isgen.generator import Generated, Search
    from isgen.generator.duel import FitPredict
    from isgen.generator.request import Match, Method
    from isgen.services import FilledGaps
    from isgen.space.selector import Recommendation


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
    metric: Metric = "weighted_error",
) -> Recommendation:
    """Predict each algorithm's error on a table from its features, without running any of them.

    Parameters
    ----------
    X, y, class_column
        The table, as ``measure`` takes it.
    metric : str, default="weighted_error"
        Or "error", "balanced_error", "log_loss", or "auc", which is predicted as 1 − AUC.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> import isgen
    >>> found = isgen.recommend(*load_wine(return_X_y=True))
    >>> low, high = found.intervals[found.algorithm]
    >>> low <= found.predicted[found.algorithm] <= high < 0.2
    True
    """
    measured = measure_dataset(as_dataset(X if y is None else (X, y), class_column), landmarkers=True)
    with own_services() as services:
        return services.analysis.recommend(measured.values, metric)


def generate(
    target: Sequence[float] | None = None,
    *,
    like: Source | None = None,
    match: Match = "position",
    features: Mapping[str, float] | None = None,
    favour: str | Estimator | None = None,
    over: str | Estimator | None = None,
    class_column: str | None = None,
    rows: int | None = None,
    continuous: int | None = None,
    categorical: int | None = None,
    classes: int | None = None,
    labels: tuple[int, int] | None = None,
    components: int | None = None,
    balanced: bool = False,
    imbalance: float | None = None,
    label_noise: float | None = None,
    irrelevant: int | None = None,
    missing_share: float | None = None,
    skew: float | None = None,
    sound: bool = False,
    method: Method = "auto",
    seed: int | None = None,
    max_evals: int | None = None,
    space: str = "paper",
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
    match : {"position", "features", "table"}, default="position"
        What to match of ``like``. "table" makes a look-alike, which ``target`` or ``features`` can move.
    features : mapping, optional
        Values for some or all of the features, by key. The others are free.
    favour, over : str or estimator, optional
        Two algorithms, of which the first should err far less than the second.
    class_column : str, optional
        The class of ``like``, if that is a file or a frame.
    rows, classes : int, optional
        The numbers of rows and of classes.
    continuous, categorical : int, optional
        The attributes of each kind. One alone, unless it is 0, gives a table of that kind only.
    labels : pair of int, optional
        The fewest and the most labels of a categorical attribute.
    components : int, optional
        The mixture's components in all.
    balanced : bool, default=False
        Give all classes the same share.
    imbalance : float, optional
        The largest class has this many times the rows of the smallest.
    label_noise : float, optional
        The share of rows that get another class.
    irrelevant : int, optional
        How many attributes say nothing of the class.
    missing_share : float, optional
        The share of values that are blank.
    skew : float, optional
        How far continuous attributes are skewed, from 0 to 1.
    sound : bool, default=False
        Accept only a sound table, even if it misses.
    method : {"auto", "paper"}, default="auto"
        "auto" also chooses the class shares and the size.
    seed : int, optional
        The same seed and keywords give the same table. Without one, the result's ``request`` has it.
    max_evals : int, optional
        The most candidate tables to measure.
    space : str, default="paper"
        The space that ``target`` is in, such as "winners".

    Examples
    --------
    >>> import isgen
    >>> generated = isgen.generate((0.5, 0.5), rows=100, continuous=4, classes=2, seed=0)
    >>> generated.reached, generated.frame.shape
    (True, (100, 5))
    """
    keywords = dict(locals())
    from isgen.generator import Request, Search

    settings, placed, contestants, original = _search_inputs(**keywords)
    return _run(Search(Request.from_json(settings), placed, contestants, original))


def series(vary: Mapping[str, Sequence[float]], **keywords: Any) -> tuple[Generated, ...]:
    """Generate datasets from one model, one for each value of a setting. Nothing is stored.

    Parameters
    ----------
    vary : mapping
        One setting, which is a challenge or ``rows``, with its values.
    **keywords
        Those of ``generate``. A target applies to the first dataset.

    Examples
    --------
    >>> import isgen
    >>> made = isgen.series({"rows": [100, 200]}, label_noise=0.1, seed=0)
    >>> [each.dataset.n_rows for each in made]
    [100, 200]
    """
    from isgen.generator import Search, Series

    if not isinstance(vary, Mapping) or len(vary) != 1:
        raise InputError('A series varies one setting, as in vary={"label_noise": [0, 0.1, 0.2]}.')
    settings, space, contestants, original = _search_inputs(**keywords)
    wanted = Series.of(*next(iter(vary.items())), settings)
    search = Search(wanted.request, space, contestants, original)
    return search.series(wanted, _run(search))


def _run(search: Search) -> Generated:
    if not in_notebook():
        return search.run()
    with notebook_progress() as show:
        for step in search.steps():
            show(f"Searching: {step.words}", None)
    return search.result()


def _search_inputs(
    like: Source | None = None,
    match: Match = "position",
    favour: str | Estimator | None = None,
    over: str | Estimator | None = None,
    class_column: str | None = None,
    space: str = "paper",
    **keywords: Any,
) -> tuple[dict[str, Any], Space, tuple[FitPredict, FitPredict] | None, Dataset | None]:
    """Turn the keywords of ``generate`` into a request's, its space, a duel's sides and an original."""
    from isgen.generator.request import aim_at

    placed = _space(space)
    settings = {name: value for name, value in keywords.items() if value is not None} | {"space": placed.name}
    original = None
    if match == "table":
        if like is None:
            raise InputError('match="table" describes the dataset of like=, which is not given.')
        original = as_dataset(like, class_column)
        settings["original"] = Path(like).name if isinstance(like, str | os.PathLike) else "the original"
    elif like is not None:
        if aims := sorted({"target", "features"} & set(settings)):
            raise InputError(
                f'Give one of {aims[0]} and like, or add match="table" to move that table there.'
            )
        settings |= aim_at(measure_dataset(as_dataset(like, class_column), space=placed), match)
    (settings["favour"], first), (settings["over"], second) = _duel_side(favour), _duel_side(over)
    return settings, placed, (first, second) if first and second else None, original


def evaluate(
    estimator: Estimator,
    name: str | None = None,
    *,
    datasets: Source | Sequence[Source] | Mapping[str, Source] | None = None,
    class_column: str | None = None,
    frame: bool = False,
    processes: int | None = None,
    time_limit: float = 60.0,
    retry: bool = False,
) -> pd.DataFrame:
    """Put a classifier on the map, cross-validate it on the stored datasets, and give its errors by dataset.

    The keywords are the flags of ``isgen algorithms add``. Calling it again carries on after an interruption.

    Parameters
    ----------
    estimator : scikit-learn-compatible classifier
        It needs ``fit`` and ``predict``, and runs in a process of its own.
    name : str, optional
        What the map calls it. By default the name of its class.
    datasets : table, list of tables or dict of tables by name, optional
        What to run it on, and by default every stored dataset. A table is a stored name, a frame, a file or
        the pair (X, y). One that is not stored yet is added, since results belong to a stored dataset.
    class_column : str, optional
        The class of the frames and files among them.
    frame : bool, default=False
        Give it the table as a frame, not as a filled, one-hot matrix.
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
    from isgen.experiments.foreign import estimator_setup
    from isgen.experiments.parallel import check_processes
    from isgen.experiments.sandbox import check_time_limit

    setup, code = estimator_setup(estimator, name, takes_frame=frame)
    check_time_limit(time_limit)
    check_processes(processes)
    with own_services() as services:
        services.algorithms.check_free(setup.learner.name)
        names = None if datasets is None else stored_names(services, datasets, class_column)
        return services.evaluator.add_and_run(
            setup, code, names, processes=processes, time_limit=time_limit, retry=retry
        )


def _duel_side(given: str | Estimator | None) -> tuple[str | None, FitPredict | None]:
    from isgen.experiments.foreign import estimator_setup
    from isgen.generator.duel import SandboxedFitPredict, fit_predict_named
    from isgen.learners.registry import LEARNERS, RECENT_NAMES

    if given is None:
        return None, None
    if not isinstance(given, str):
        setup, _ = estimator_setup(given, None, takes_frame=False)
        name = " ".join(repr(given).split()) if hasattr(given, "get_params") else setup.learner.name
        return name, SandboxedFitPredict(setup)
    if given.casefold() in (
        learner.name.casefold() for learner in LEARNERS if learner.name not in RECENT_NAMES
    ):
        return given, fit_predict_named(given)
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
    from isgen.generator import Request

    request = Request.from_json(settings | {"target": (0, 0)})
    with own_services() as services:
        return services.gaps.fill(request, count, within, keep=keep)


def _space(name: str) -> Space:
    """The paper's needs no database."""
    if name == PAPER_SPACE.name:
        return PAPER_SPACE
    with own_services() as services:
        return services.spaces.measurable(services.spaces.known(name))
