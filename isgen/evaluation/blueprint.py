"""An estimator's parameters as a Python literal, from which a worker builds the same pipeline or search.

What is no literal becomes a dictionary with the key ``_KIND``. Nothing is pickled.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from isgen.evaluation.versions import Reference

_KIND = "isgen builds"


class NoBlueprintError(Exception):
    """A part cannot be imported, such as a lambda."""


def blueprint(value: Any) -> object:
    if type(value) in (bool, int, str, bytes, type(None)):
        return value
    if type(value) is float:
        return value if math.isfinite(value) else _part("float", text=str(value))
    if type(value) in (list, tuple):
        return type(value)(map(blueprint, value))
    if type(value) is dict:
        return dict(zip(_keys(value), map(blueprint, value.values()), strict=True))
    if isinstance(value, np.ndarray | np.generic):
        kind = "array" if isinstance(value, np.ndarray) else "scalar"
        return _part(kind, values=value.tolist(), dtype=str(value.dtype))
    if isinstance(value, range | slice):
        return _part(type(value).__name__, bounds=(value.start, value.stop, value.step))
    if isinstance(value, partial):
        return _part("partial", function=value.func, args=value.args, keywords=value.keywords)
    if type(value).__module__.startswith("scipy.stats") and hasattr(value, "kwds"):
        return _part("distribution", name=value.dist.name, args=value.args, keywords=value.kwds)
    if reference := Reference.to(value):
        return _part("import", **asdict(reference))
    if hasattr(value, "__qualname__") or not hasattr(value, "__dict__"):
        raise NoBlueprintError
    if not hasattr(value, "get_params"):
        return _part("object", of=type(value), params=None, attributes=vars(value))
    params = value.get_params(deep=False)
    fresh = vars(type(value)(**params))
    later = {name: each for name, each in vars(value).items() if name not in fresh}  # As from set_output.
    return _part("object", of=type(value), params=params, attributes=later)


def built(literal: Any) -> Any:
    if type(literal) in (list, tuple):
        return type(literal)(map(built, literal))
    if type(literal) is not dict:
        return literal
    fields = {key: built(value) for key, value in literal.items()}
    return _BUILDERS[fields.pop(_KIND)](**fields) if _KIND in fields else fields


def _part(kind: str, **fields: object) -> dict[str, object]:
    return {_KIND: kind} | {name: blueprint(value) for name, value in fields.items()}


def _keys(mapping: Mapping[object, object]) -> list[object]:
    keys = [key.item() if isinstance(key, np.generic) else key for key in mapping]
    if blueprint(keys) != keys:
        raise NoBlueprintError
    return keys


def _object(of: type[Any], params: Mapping[str, object] | None, attributes: Mapping[str, object]) -> object:
    made = object.__new__(of) if params is None or not hasattr(of, "get_params") else of(**params)
    vars(made).update(attributes)
    return made


def _distribution(name: str, args: tuple[object, ...], keywords: Mapping[str, object]) -> object:
    from scipy import stats

    return getattr(stats, name).freeze(*args, **keywords)


_BUILDERS: Mapping[str, Callable[..., object]] = {
    "float": lambda text: float(text),
    "array": lambda values, dtype: np.array(values, dtype),
    "scalar": lambda values, dtype: np.dtype(dtype).type(values),
    "range": lambda bounds: range(*bounds),
    "slice": lambda bounds: slice(*bounds),
    "partial": lambda function, args, keywords: partial(function, *args, **keywords),
    "distribution": _distribution,
    "import": lambda **fields: Reference(**fields).load(),
    "object": _object,
}
