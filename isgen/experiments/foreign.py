"""Classifiers that are not isgen's: a class named as ``module:Class``, or an estimator made in Python."""

import ast
import inspect
import sys
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from isgen.errors import InputError
from isgen.experiments.folds import STANDARD_SEED
from isgen.experiments.outcome import UnavailableError, described
from isgen.experiments.setups import (
    LearnerInfo,
    Params,
    RunnableLearner,
    Setup,
    check_settings,
    plain,
    settings_with,
    setups_of,
)
from isgen.experiments.versions import version_of

SEED = "random_state"


@dataclass(frozen=True, kw_only=True)
class Code:
    """Where another process finds a classifier. It is all text, so nothing stored is ever unpickled."""

    source: str
    """``module:Class``."""
    folder: str
    """Searched for the module first."""
    version: str
    params: str = "{}"
    """A Python literal."""
    takes_frame: bool = False

    def build(self, params: Params, seed: int) -> Any:
        try:
            kind = class_named(self.source, Path(self.folder))
        except InputError as error:
            raise UnavailableError(str(error)) from None
        if version_of(kind) != self.version:
            raise UnavailableError(f"{self.source} has changed since it was added. Add it again.")
        return _fed(_creator(kind, {**ast.literal_eval(self.params), **params}, seed), self.takes_frame)


def runnable_class(source: str, name: str | None = None, *, takes_frame: bool = False) -> RunnableLearner:
    kind = class_named(source, Path.cwd())
    signature = _signature(kind)
    info = LearnerInfo(
        name=name or source,
        version=version_of(kind),
        title=kind.__name__,
        origin="user",
        randomised=SEED in signature,
        defaults={
            key: plain(each.default)
            for key, each in signature.items()
            if each.default is not each.empty and key != SEED
        },
        suggested={},
    )

    def make(params: Params, seed: int) -> Setup:
        seed = seed if info.randomised else STANDARD_SEED
        create = _creator(kind, params, seed)
        check_settings(info.name, create)
        build = partial(_fed, create, takes_frame)
        return Setup(learner=info, settings=settings_with(info, params), seed=seed, build=build)

    return RunnableLearner(info, frozenset(signature), make)


def runnable_stored(info: LearnerInfo, code: Code) -> RunnableLearner:
    """Make a stored classifier runnable. Only the process that runs it, which can be killed, imports it."""

    def make(params: Params, seed: int) -> Setup:
        seed = seed if info.randomised else STANDARD_SEED
        build = partial(code.build, params, seed)
        return Setup(learner=info, settings=settings_with(info, params), seed=seed, build=build)

    return RunnableLearner(info, frozenset(info.defaults), make)


def class_setup(name: str, source: str, params: Params, *, takes_frame: bool) -> tuple[Setup, Code]:
    """Set up a class as a learner of its own, with these parameters as its defaults."""
    (setup,) = setups_of([runnable_class(source, name, takes_frame=takes_frame)], params)
    code = Code(
        source=source,
        folder=str(Path.cwd()),
        version=setup.learner.version,
        params=repr(dict(params)),
        takes_frame=takes_frame,
    )
    return replace(setup, learner=_given(setup.learner, setup.settings, takes_frame)), code


def estimator_setup(estimator: Any, name: str | None, *, takes_frame: bool) -> tuple[Setup, Code | None]:
    """Set up an estimator, with its code if another process can import and build the same."""
    kind = estimator if inspect.isclass(estimator) else type(estimator)
    _check_classifier(kind, kind.__name__)
    if estimator is kind:
        check_settings(kind.__name__, kind)
        estimator = kind()
    estimator, params = _seeded(estimator)
    parts = [kind, *(type(value) for value in params.values() if hasattr(value, "fit"))]
    info = LearnerInfo(
        name=name or kind.__name__,
        version=", ".join(dict.fromkeys(map(version_of, parts))),
        title=kind.__name__,
        origin="user",
        randomised=any(key.endswith(SEED) for key in params),
        defaults={},
        suggested={},
    )
    check_settings(info.name, lambda: estimator)
    settings = {key: plain(value) for key, value in params.items()}
    build = partial(_fed, partial(deepcopy, estimator), takes_frame)
    setup = Setup(
        learner=_given(info, settings, takes_frame), settings=settings, seed=STANDARD_SEED, build=build
    )
    return setup, _code_of(kind, params, takes_frame)


def class_named(source: str, folder: Path) -> type[Any]:
    kind: type[Any] = imported(source, folder)
    _check_classifier(kind, source)
    return kind


def imported(source: str, folder: Path) -> Any:
    module, _, attribute = source.partition(":")
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))  # As with `python -m`, the user's own modules come first.
    try:
        return getattr(import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot import {source!r}: {described(error)}") from None


def _check_classifier(kind: object, name: str) -> None:
    if not (inspect.isclass(kind) and hasattr(kind, "fit") and hasattr(kind, "predict")):
        raise InputError(f"{name!r} is not a classifier: it must be a class with fit and predict.")


def _given(info: LearnerInfo, settings: Params, takes_frame: bool) -> LearnerInfo:
    return replace(info, defaults=settings, version=info.version + ", on frames" * takes_frame)


def _signature(kind: type[Any]) -> dict[str, inspect.Parameter]:
    parameters = inspect.signature(kind).parameters.values()
    return {
        each.name: each for each in parameters if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    }


def _creator(kind: Any, params: Params, seed: int) -> Callable[[], Any]:
    return partial(kind, **{**({SEED: seed} if SEED in _signature(kind) else {}), **params})


def _seeded(estimator: Any) -> tuple[Any, Params]:
    """An unfitted copy in which every seed is set, and its parameters."""
    from sklearn.base import clone

    if not hasattr(estimator, "get_params"):
        return deepcopy(estimator), dict(getattr(estimator, "__dict__", {}))
    copy = clone(estimator)
    unset = [key for key, value in copy.get_params().items() if key.endswith(SEED) and value is None]
    if unset:
        copy.set_params(**dict.fromkeys(unset, STANDARD_SEED))
    return copy, copy.get_params()


def _code_of(kind: type[Any], params: Params, takes_frame: bool) -> Code | None:
    try:
        literal = ast.literal_eval(repr(dict(params)))
        file = Path(inspect.getfile(kind))
    except (ValueError, SyntaxError, TypeError, OSError):
        return None
    if kind.__module__ == "__main__" or "." in kind.__qualname__ or not set(literal) <= set(_signature(kind)):
        return None
    folder = file.parents[kind.__module__.count(".") + (file.stem == "__init__")]
    source = f"{kind.__module__}:{kind.__name__}"
    return Code(
        source=source,
        folder=str(folder),
        version=version_of(kind),
        params=repr(literal),
        takes_frame=takes_frame,
    )


def _fed(create: Callable[[], Any], takes_frame: bool) -> Any:
    from isgen.learners.base import TableClassifier

    classifier = create()
    return classifier if takes_frame or isinstance(classifier, TableClassifier) else _Encoded(classifier)


class _Encoded:
    """A classifier that is given a filled, one-hot matrix. Unlike a Pipeline's, it needs no base class."""

    def __init__(self, classifier: Any) -> None:
        from isgen.learners.encoder import Encoder

        self._classifier = classifier
        self._encoder = Encoder(scale=False)

    def fit(self, X: Any, y: Any) -> Self:
        self._classifier.fit(self._encoder.fit_transform(X), y)
        return self

    def __getattr__(self, name: str) -> Callable[[Any], Any]:
        method = getattr(self._classifier, name)
        return lambda X: method(self._encoder.transform(X))
