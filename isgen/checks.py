"""The check of a number that comes from a user, for code that is not a pydantic model."""

import math
from numbers import Real
from typing import Any


def is_number(value: Any) -> bool:
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    return is_real and bool(abs(value) < math.inf)
