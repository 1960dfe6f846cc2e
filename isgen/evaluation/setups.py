"""What is run: a learner, its settings and its seed. Reading these needs no scikit-learn."""

import json
import random
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from numbers import Number
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from isgen.errors import InputError
from isgen.evaluation.fingerprint import fingerprint
from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.outcome import UnavailableError
from isgen.learners import Learner

SEED = "random_state"
OTHER_SEEDS = frozenset({"seed", "random_seed"})
"""LightGBM's, XGBoost's and CatBoost's own names for it. CatBoost refuses to be given two."""

Seedable = TypeVar("Seedable")


def seeded(thing: Seedable, seed: int) -> Seedable:
    """Set each seed that is None, in place: in nested estimators, a search's candidates and its splitter."""
    part: Any = thing
    if isinstance(part, type):
        return thing
    if hasattr(part, "get_params") and hasattr(part, "set_params"):
        params = part.get_params(deep=False)
        if params.get(SEED, seed) is None and all(params.get(name) is None for name in OTHER_SEEDS):
            part.set_params(**{SEED: seed})
        seeded(params, seed)
    elif isinstance(part, Mapping | list | tuple):
        for inner in part.values() if isinstance(part, Mapping) else part:
            seeded(inner, seed)
    elif getattr(part, SEED, seed) is None and getattr(part, "shuffle", True):
        setattr(part, SEED, seed)
    return thing


@contextmanager
def globally_seeded() -> Iterator[None]:
    """For a classifier that has no seed of its own to set, such as FIGS. The caller's state is put back."""
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(STANDARD_SEED)
    np.random.seed(STANDARD_SEED)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002


Params = Mapping[str, object]
Build = Callable[[], Any]
"""Makes a new estimator that has not been fitted."""


@dataclass(frozen=True)
class CatalogueBuild:
    """The ``Build`` of a built-in learner, whose coding of a table can be done apart."""

    learner: Learner
    params: Params
    seed: int

    def __call__(self) -> Any:
        if self.learner.trouble:
            raise UnavailableError(self.learner.trouble)
        return self.learner.build(self.params, self.seed)

    def stages(self, threads: int = 1) -> tuple[Any, Any]:
        """The coder and the classifier, which may be a quicker one that predicts the same."""
        from isgen.learners.quick_forest import quickened

        pipeline = self()
        coder, classifier = pipeline[0].stages() if len(pipeline) == 1 else (pipeline[0], pipeline[1])
        return coder, quickened(classifier, threads)


@dataclass(frozen=True, kw_only=True)
class LearnerInfo:
    """A learner as results record it. Its name and version identify it."""

    name: str
    version: str
    title: str
    origin: Literal["built-in", "user", "external"]
    family: str | None = None
    url: str | None = None
    randomised: bool
    defaults: Mapping[str, object]
    suggested: Mapping[str, Sequence[object]]
    map_position: int | None = None
    """Its place among the algorithms that the map shows, if it is one."""


@dataclass(frozen=True, kw_only=True)
class Instantiation:
    learner: LearnerInfo
    settings: Mapping[str, object]
    """A value for every parameter, whether it is the default or not."""
    seed: int
    """Zero unless the learner is randomised."""

    @cached_property
    def is_default(self) -> bool:
        return self.settings_text == _canonical(self.learner.defaults)

    @cached_property
    def settings_text(self) -> str:
        return _canonical(self.settings)


@dataclass(frozen=True, kw_only=True)
class Setup(Instantiation):
    build: Build


class RunnableLearner(NamedTuple):
    learner: LearnerInfo
    parameters: Callable[[], Collection[str]]
    """Gives their names, for which it may have to import a library."""
    make: Callable[[Params, int], Setup]
    """Sets it up with these parameters changed, and this seed."""


def setups_of(
    runnables: Sequence[RunnableLearner], params: Params | None = None, seed: int = STANDARD_SEED
) -> list[Setup]:
    """Set up learners, giving each parameter to every one that has it."""
    params = params or {}
    offered = {name for runnable in runnables for name in runnable.parameters()} if params else set()
    if unused := set(params) - offered:
        if len(runnables) > 1:
            raise InputError(f"None of these algorithms has a parameter {min(unused)!r}.")
        have = ", ".join(sorted(offered)) or "none"
        raise InputError(f"{runnables[0].learner.name} has no parameter {min(unused)!r}. It has {have}.")
    distinct = {runnable.learner.name: runnable for runnable in runnables}.values()
    return [
        runnable.make({key: value for key, value in params.items() if key in runnable.parameters()}, seed)
        for runnable in distinct
    ]


def check_settings(name: str, create: Callable[[], object]) -> None:
    """Refuse a mistaken setting as bad input, before it could become a failed run."""
    try:
        estimator = create()
        if hasattr(estimator, "_parameter_constraints") and hasattr(estimator, "_validate_params"):
            estimator._validate_params()
    except Exception as error:
        raise InputError(f"Cannot set up {name}: {error}") from None


def settings_with(info: LearnerInfo, params: Params) -> Params:
    """Merge parameters into a learner's defaults. Where the default is a float, 1 is taken as 1.0."""
    settings = dict(info.defaults)
    for key, value in params.items():
        default = settings.get(key)
        settings[key] = float(value) if type(value) is int and type(default) is float else plain(value)
    return settings


def plain(value: object) -> object:
    """A value as JSON holds it, or else as text that no value with another effect shares."""
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError):
        text = getattr(value, "__qualname__", None) or re.sub(r" at 0x\w+", "", repr(value))
        return text if isinstance(value, Number) else f"{text} #{fingerprint(value)}"


def _canonical(settings: Mapping[str, object]) -> str:
    return json.dumps(dict(settings), sort_keys=True)
