"""Checks of numbers that come from a user."""

import math
from numbers import Real
from typing import Any

from isgen.errors import InputError


def is_number(value: Any) -> bool:
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    return is_real and bool(abs(value) < math.inf)


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    if not is_number(value) or value != int(value) or not least <= value <= most:
        raise InputError(
            f"{name.capitalize()} must be a whole number from {least:,} to {most:,}, not {value!r}."
        )
    return int(value)


def number_between(name: str, value: Any, least: float, most: float) -> float:
    if not is_number(value) or not least <= value <= most:
        raise InputError(f"{name.capitalize()} must be a number from {least:,} to {most:,}, not {value!r}.")
    return float(value)
