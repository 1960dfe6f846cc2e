"""Checks of the values in a recipe's JSON. The kernels trust a model, so all of it is checked."""

from typing import Any

import numpy as np

from isgen.arrays import Floats

_LARGEST_VALUE = 1e12


def whole(value: object, name: str) -> int:
    if not isinstance(value, int) or isinstance(value, bool):
        raise ValueError(f"{name} must be a whole number")
    return value


def numbers(values: object, name: str, shape: tuple[int, ...], largest: float = _LARGEST_VALUE) -> Floats:
    try:
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold numbers, as many in each component") from None
    if array.shape != shape and (array.size or np.prod(shape)):
        raise ValueError(f"{name} has the shape {array.shape}, not {shape}")
    if not (np.abs(array) < largest).all():
        raise ValueError(f"{name} holds a value that is too large or not a number")
    return array.reshape(shape)


def distribution(values: Any, name: str) -> Floats:
    array = numbers(values, name, (len(values),))
    if (array < 0).any() or abs(array.sum() - 1) > 1e-6:
        raise ValueError(f"{name} must be 0 or more and sum to 1")
    return array


def texts(values: object, name: str, count: int) -> tuple[str, ...]:
    is_text = isinstance(values, list) and all(isinstance(value, str) for value in values)
    if not (isinstance(values, list) and is_text and len(values) == len(set(values)) == count):
        raise ValueError(f"{name} must be {count} different texts")
    "".join(values).encode()  # A lone surrogate could not be written.
    return tuple(values)
