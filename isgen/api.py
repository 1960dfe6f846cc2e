"""The functions that ``import isgen`` offers. The database loads only when a stored name is used."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import pandas as pd
from numpy.typing import ArrayLike

from isgen.arrays import Point
from isgen.data import Dataset, MissingPolicy, from_arrays, from_frame, read_dataset
from isgen.errors import InputError
from isgen.settings import Settings
from isgen.space import Measurement, measure_dataset

if TYPE_CHECKING:
    from isgen.generator import Generated
    from isgen.generator.duel import FitPredict
    from isgen.generator.request import Match, Method
    from isgen.services import FilledGaps, Services

Source = Dataset | pd.DataFrame | str | os.PathLike[str] | tuple[ArrayLike | pd.DataFrame, ArrayLike]
"""A table: a Dataset, a frame that holds its class, a file's path, a stored name, or the pair (X, y)."""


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
) -> Measurement:
    """The ten features and the position of ``X`` with classes ``y``, or of a table that holds its class.

    A large table is measured on all cores, and tells ``on_progress`` the share that is done.
    """
    dataset = as_dataset(X if y is None else (X, y), class_column)
    return measure_dataset(dataset, missing=missing, on_progress=on_progress)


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
) -> Generated:
    """A dataset that lands on ``target``, lies where ``like`` does, or has some or all of the ``features``.

    With ``match="table"`` it is a look-alike of ``like``, which a target or features can move. With
    ``favour`` and ``over``, each a name or an estimator, it is one on which the first errs far less than the
    second. A challenge such as ``label_noise`` needs no other aim. The keywords are the flags of
    ``isgen generate``. Nothing is stored.
    """
    keywords = dict(locals())
    from isgen.generator import Request, Search

    settings, contestants, original = _order(**keywords)
    return Search(Request.from_json(settings), contestants=contestants, original=original).run()


def series(vary: Mapping[str, Sequence[float]], **keywords: Any) -> tuple[Generated, ...]:
    """Datasets from one model, one for each value of a setting, as in ``vary={"label_noise": [0, 0.1]}``.

    The setting is a challenge or ``rows``. The other keywords are those of ``generate``, and a target
    applies to the first dataset. Nothing is stored.
    """
    from isgen.generator import Search, Series

    if not isinstance(vary, Mapping) or len(vary) != 1:
        raise InputError('A series varies one setting, as in vary={"label_noise": [0, 0.1, 0.2]}.')
    settings, contestants, original = _order(**keywords)
    wanted = Series.of(*next(iter(vary.items())), settings)
    search = Search(wanted.request, contestants=contestants, original=original)
    return search.series(wanted, search.run())


def _order(
    like: Source | None = None,
    match: Match = "position",
    favour: str | Estimator | None = None,
    over: str | Estimator | None = None,
    class_column: str | None = None,
    **keywords: Any,
) -> tuple[dict[str, Any], tuple[FitPredict, FitPredict] | None, Dataset | None]:
    """The keywords of a ``Request``, a duel's two sides and a look-alike's original."""
    from isgen.generator.request import aim_at

    settings = {name: value for name, value in keywords.items() if value is not None}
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
        settings |= aim_at(measure_dataset(as_dataset(like, class_column)), match)
    (settings["favour"], first), (settings["over"], second) = _contestant(favour), _contestant(over)
    return settings, (first, second) if first and second else None, original


def evaluate(
    estimator: Estimator,
    name: str | None = None,
    *,
    datasets: Sequence[str] | None = None,
    frame: bool = False,
    processes: int | None = None,
    time_limit: float = 60.0,
    retry: bool = False,
) -> pd.DataFrame:
    """Put a scikit-learn-compatible classifier on the map, and cross-validate it on every stored dataset.

    Gives its errors by dataset. The keywords are the flags of ``isgen algorithms add``, and ``name`` is the
    class's by default. Calling it again carries on after an interruption.
    """
    from isgen.experiments.foreign import estimator_setup
    from isgen.services.experiments.own_classifier import add_and_run

    setup, code = estimator_setup(estimator, name, takes_frame=frame)
    names = [datasets] if isinstance(datasets, str) else datasets
    with _services() as services:
        return add_and_run(
            services, setup, code, names, processes=processes, time_limit=time_limit, retry=retry
        )


def _contestant(given: str | Estimator | None) -> tuple[str | None, FitPredict | None]:
    from isgen.experiments.foreign import estimator_setup
    from isgen.generator.duel import SandboxedFitPredict, fit_predict_named
    from isgen.learners import LEARNERS

    if given is None:
        return None, None
    if not isinstance(given, str):
        setup, _ = estimator_setup(given, None, takes_frame=False)
        return " ".join(repr(given).split()) if hasattr(
            given, "get_params"
        ) else setup.learner.name, SandboxedFitPredict(setup)
    if given.casefold() in (learner.name.casefold() for learner in LEARNERS):
        return given, fit_predict_named(given)
    with _services() as services:
        return services.algorithms.contestant(given)


def fill_gaps(
    count: int, *, within: Sequence[Point] | None = None, keep: bool = False, **settings: Any
) -> FilledGaps:
    """``count`` datasets in the emptiest reachable spots of your map, or of the polygon ``within``.

    ``settings`` are the keywords of ``generate`` other than its aims. ``keep`` stores the datasets.
    """
    from isgen.generator import Request

    request = Request.from_json(settings | {"target": (0, 0)})
    with _services() as services:
        return services.gaps.fill(request, count, within, keep=keep)


def as_dataset(source: object, class_column: str | None = None) -> Dataset:
    if isinstance(source, pd.DataFrame):
        return from_frame(source, class_column)
    if isinstance(source, os.PathLike) or (isinstance(source, str) and Path(source).is_file()):
        return read_dataset(Path(source), class_column=class_column)
    if class_column is not None:
        raise InputError("class_column applies only to a file, or to a frame that holds its class.")
    if isinstance(source, Dataset):
        return source
    if isinstance(source, tuple) and len(source) == 2:
        return from_arrays(*source)
    if not isinstance(source, str):
        raise InputError("Give the classes too, as in measure(X, y), or a frame, a path or a stored name.")
    with _services() as services:
        return services.datasets.table(services.datasets.named(source).id)


def _services() -> Services:
    from isgen.services import open_services

    return open_services(Settings.from_environment())
