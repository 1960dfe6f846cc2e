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
    from isgen.generator.duel import Contestant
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
    method: Method = "auto",
    seed: int | None = None,
    max_evals: int | None = None,
) -> Generated:
    """A dataset that lands on ``target``, lies where ``like`` does, or has the ten ``features``.

    With ``favour`` and ``over`` it is one on which the first algorithm errs far less than the second.
    Each is a name or an estimator. The keywords are the flags of ``isgen generate``. Nothing is stored.
    """
    from isgen.generator import Request, Search
    from isgen.generator.request import DEFAULT_LABELS, aim_at

    aims = sum(aim is not None for aim in (target, like, features))
    if aims > 1 or (not aims and favour is None and over is None):
        raise InputError("Give one of target=(z1, z2), like=DATASET and features={...}, or favour and over.")
    aim: dict[str, Any] = {"target": target, "features": features}
    if like is not None:
        aim = aim_at(measure_dataset(as_dataset(like, class_column)), match)
    (favour, first), (over, second) = _contestant(favour), _contestant(over)
    request = Request(
        **aim,
        favour=favour,
        over=over,
        rows=rows,
        continuous=continuous,
        categorical=categorical,
        classes=classes,
        labels=DEFAULT_LABELS if labels is None else labels,
        components=components,
        balanced=balanced,
        method=method,
        seed=seed,
        max_evals=max_evals,
    )
    return Search(request, contestants=(first, second) if first and second else None).run()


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
    from isgen.services.campaign import add_and_run

    setup, code = estimator_setup(estimator, name, takes_frame=frame)
    names = [datasets] if isinstance(datasets, str) else datasets
    with _services() as services:
        return add_and_run(
            services, setup, code, names, processes=processes, time_limit=time_limit, retry=retry
        )


def _contestant(given: str | Estimator | None) -> tuple[str | None, Contestant | None]:
    from isgen.experiments.foreign import estimator_setup
    from isgen.generator.duel import Guarded, contestant_named
    from isgen.learners import LEARNERS

    if given is None:
        return None, None
    if not isinstance(given, str):
        setup, _ = estimator_setup(given, None, takes_frame=False)
        return " ".join(repr(given).split()) if hasattr(given, "get_params") else setup.learner.name, Guarded(
            setup
        )
    if given.casefold() in (learner.name.casefold() for learner in LEARNERS):
        return given, contestant_named(given)
    with _services() as services:
        return services.algorithms.contestant(given)


def fill_gaps(
    count: int, *, within: Sequence[Point] | None = None, keep: bool = False, **settings: Any
) -> FilledGaps:
    """``count`` datasets in the emptiest reachable spots of your map, or of the polygon ``within``.

    ``settings`` are the size, method and seed keywords of ``generate``. ``keep`` stores the datasets.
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
