"""From a name such as ``J48`` or ``module:Class`` to something that can be run."""

import hashlib
import inspect
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from isgen.errors import InputError
from isgen.experiments.folds import STANDARD_SEED
from isgen.experiments.outcome import described
from isgen.experiments.setups import LearnerInfo, Setup
from isgen.learners import ALGORITHMS, learner_named

Params = Mapping[str, object]


def setups_named(
    names: Sequence[str] = ALGORITHMS, params: Params | None = None, seed: int = STANDARD_SEED
) -> list[Setup]:
    """Each parameter goes to every algorithm that has it.

    ``module:Class`` imports that module, so such a name must never come from a browser.
    """
    unused = set(params or ())
    setups, offered = {}, set()
    for name in names:
        known, make = _imported(name) if ":" in name else _built_in(name)
        setup = make({key: value for key, value in (params or {}).items() if key in known}, seed)
        setups[setup.learner.name] = setup
        unused -= known
        offered |= known
    if unused:
        if len(setups) > 1:
            raise InputError(f"None of these algorithms has a parameter {min(unused)!r}.")
        have = ", ".join(sorted(offered)) or "none"
        raise InputError(f"{names[0]} has no parameter {min(unused)!r}. It has {have}.")
    return list(setups.values())


_Maker = tuple[set[str], Callable[[Params, int], Setup]]
"""The names of an algorithm's parameters, and the function that sets it up."""


def _built_in(name: str) -> _Maker:
    learner = learner_named(name)
    info = LearnerInfo(
        name=learner.name,
        version=learner.version,
        title=learner.title,
        origin="built-in",
        family=learner.family,
        url=learner.url,
        randomised=learner.randomised,
        defaults=learner.defaults,
        suggested={parameter.name: parameter.suggested for parameter in learner.parameters},
        map_position=ALGORITHMS.index(learner.name) if learner.name in ALGORITHMS else None,
    )

    def make(params: Params, seed: int) -> Setup:
        seed = seed if learner.randomised else STANDARD_SEED
        build = partial(learner.build, params, seed)
        _check(learner.name, lambda: build()[-1])
        return Setup(learner=info, settings=_settings(info, params), seed=seed, build=build)

    return set(learner.build()[-1].get_params(deep=False)), make


def _imported(name: str) -> _Maker:
    from isgen.learners.base import TableClassifier
    from isgen.learners.encoder import Encoder

    kind = _class_named(name)
    construct: Callable[..., Any] = kind
    signature = [
        each
        for each in inspect.signature(kind).parameters.values()
        if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
    ]
    known = {each.name for each in signature}
    info = LearnerInfo(
        name=name,
        version=_version(kind),
        title=kind.__name__,
        origin="user",
        randomised="random_state" in known,
        defaults={
            each.name: _plain(each.default)
            for each in signature
            if each.default is not each.empty and each.name != "random_state"
        },
        suggested={},
    )

    def make(params: Params, seed: int) -> Setup:
        seed = seed if info.randomised else STANDARD_SEED
        create = partial(construct, **{**({"random_state": seed} if info.randomised else {}), **params})
        _check(name, create)
        build = create if issubclass(kind, TableClassifier) else partial(_Encoded, create, Encoder)
        return Setup(learner=info, settings=_settings(info, params), seed=seed, build=build)

    return known, make


class _Encoded:
    """A classifier that is given a filled, one-hot matrix. Unlike a Pipeline's, it needs no base class."""

    def __init__(self, create: Callable[[], Any], encoder: Callable[..., Any]) -> None:
        self._classifier = create()
        self._encoder = encoder(scale=False)

    def fit(self, X: Any, y: Any) -> Self:
        self._classifier.fit(self._encoder.fit_transform(X), y)
        return self

    def __getattr__(self, name: str) -> Callable[[Any], Any]:
        method = getattr(self._classifier, name)
        return lambda X: method(self._encoder.transform(X))


def _class_named(name: str) -> type[Any]:
    module, _, attribute = name.partition(":")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)  # As with `python -m`, the user's own modules come first.
    try:
        kind = getattr(import_module(module), attribute)
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot import {name!r}: {described(error)}") from None
    if not (inspect.isclass(kind) and hasattr(kind, "fit") and hasattr(kind, "predict")):
        raise InputError(f"{name!r} is not a classifier: it must be a class with fit and predict.")
    return kind


def _version(kind: type[Any]) -> str:
    """It changes with the class's file, so that edited code is run again."""
    package = kind.__module__.partition(".")[0]
    parts = [package, str(getattr(sys.modules[package], "__version__", ""))]
    with suppress(OSError, TypeError):
        parts.append(hashlib.sha256(Path(inspect.getfile(kind)).read_bytes()).hexdigest()[:12])
    return " ".join(filter(None, parts))


def _check(name: str, create: Callable[[], object]) -> None:
    """A mistaken value is bad input, not a failed experiment."""
    try:
        estimator = create()
        if hasattr(estimator, "_parameter_constraints") and hasattr(estimator, "_validate_params"):
            estimator._validate_params()
    except Exception as error:
        raise InputError(f"Cannot set up {name}: {error}") from None


def _settings(info: LearnerInfo, params: Params) -> Params:
    """Where the default is a float, ``C=1`` is the same setting as ``C=1.0``."""
    settings = dict(info.defaults)
    for key, value in params.items():
        default = settings.get(key)
        settings[key] = float(value) if type(value) is int and type(default) is float else _plain(value)
    return settings


def _plain(value: object) -> object:
    """A value as JSON holds it."""
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except (TypeError, ValueError):
        return getattr(value, "__qualname__", None) or repr(value)
