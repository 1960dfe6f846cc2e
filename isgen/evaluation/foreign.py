"""Classifiers that are not isgen's: a class named as ``module:Class``, or an estimator made in Python."""

import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

from isgen.errors import InputError
from isgen.evaluation.blueprint import blueprint, built
from isgen.evaluation.fingerprint import fingerprint
from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.setups import (
    OTHER_SEEDS,
    SEED,
    LearnerInfo,
    Params,
    RunnableLearner,
    Setup,
    check_settings,
    plain,
    seeded,
    settings_with,
    setups_of,
)
from isgen.evaluation.versions import Reference, imported, version_of

_REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True, kw_only=True)
class Code(Reference):
    """How another process builds a classifier. It is all text, so nothing stored is ever unpickled."""

    params: str = "{}"
    """Their blueprint."""
    takes_frame: bool = False

    def estimator(self, params: Params, seed: int) -> Any:
        return _created(self.load(), {**built(ast.literal_eval(self.params)), **params}, seed)

    def build(self, params: Params, seed: int) -> Any:
        return _fed(partial(self.estimator, params, seed), self.takes_frame)


def runnable_class(source: str, name: str | None = None, *, takes_frame: bool = False) -> RunnableLearner:
    kind = imported(source, Path.cwd())
    _check_classifier(kind, source)
    defaults = _parameters(kind)
    info = LearnerInfo(
        name=name or source,
        version=version_of(kind),
        title=kind.__name__,
        origin="user",
        randomised=SEED in defaults,
        defaults={
            key: plain(each) for key, each in defaults.items() if each is not _REQUIRED and key != SEED
        },
        suggested={},
    )

    def make(params: Params, seed: int) -> Setup:
        seed = seed if info.randomised else STANDARD_SEED
        create = partial(_created, kind, params, seed)
        check_settings(info.name, create)
        build = partial(_fed, create, takes_frame)
        return Setup(learner=info, settings=settings_with(info, params), seed=seed, build=build)

    return RunnableLearner(info, defaults.keys, make)


def runnable_stored(info: LearnerInfo, code: Code) -> RunnableLearner:
    """Make a stored classifier runnable. Only the process that runs it, which can be killed, imports it."""

    def make(params: Params, seed: int) -> Setup:
        seed = seed if info.randomised else STANDARD_SEED
        build = partial(code.build, params, seed)
        return Setup(learner=info, settings=settings_with(info, params), seed=seed, build=build)

    return RunnableLearner(info, info.defaults.keys, make)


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
    code = _code_of(estimator, takes_frame)
    estimator = _seeded_copy(estimator)
    params = _params_of(estimator, deep=True)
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
    return setup, code


def _check_classifier(kind: object, name: str) -> None:
    if not (inspect.isclass(kind) and hasattr(kind, "fit") and hasattr(kind, "predict")):
        raise InputError(f"{name!r} is not a classifier: it must be a class with fit and predict.")


def _given(info: LearnerInfo, settings: Params, takes_frame: bool) -> LearnerInfo:
    return replace(info, defaults=settings, version=info.version + ", on frames" * takes_frame)


def _parameters(kind: type[Any]) -> dict[str, object]:
    """A class's parameters with their defaults. Some signatures hide them behind ``**kwargs``."""
    declared = inspect.signature(kind).parameters.values()
    named = {
        each.name: each.default
        for each in declared
        if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    }
    if len(named) < len(declared):
        with suppress(Exception):  # It has no get_params, or cannot be made without arguments.
            return {**kind().get_params(deep=False), **named}
    return named


def _created(kind: type[Any], params: Params, seed: int) -> Any:
    nested = {key: value for key, value in params.items() if "__" in key}
    own = {key: value for key, value in params.items() if key not in nested}
    if SEED in _parameters(kind) and all(own.get(name) is None for name in OTHER_SEEDS):
        own.setdefault(SEED, seed)
    estimator = kind(**own)
    if nested:
        estimator.set_params(**nested)
    return seeded(estimator, seed)


def _seeded_copy(estimator: Any) -> Any:
    from sklearn.base import clone

    return seeded(clone(estimator, safe=False), STANDARD_SEED)


def _params_of(estimator: Any, *, deep: bool) -> Params:
    if not hasattr(estimator, "get_params"):
        return dict(getattr(estimator, "__dict__", {}))
    return dict(estimator.get_params(deep=deep))


def _code_of(estimator: Any, takes_frame: bool) -> Code | None:
    """None unless the text is seen to build the same estimator."""
    from sklearn.base import clone

    code = Code.to(type(estimator))
    with suppress(Exception):  # Somebody's constructor may raise anything.
        if code:
            unset = {SEED: None} if SEED in _parameters(type(estimator)) else {}
            params = {**unset, **_params_of(clone(estimator, safe=False), deep=False)}
            code = replace(code, params=repr(blueprint(params)), takes_frame=takes_frame)
            if fingerprint(code.estimator({}, STANDARD_SEED)) == fingerprint(_seeded_copy(estimator)):
                return code
    return None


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
