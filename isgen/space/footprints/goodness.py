"""When an algorithm counts as good, or as best, on a dataset."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from isgen.arrays import Bools, Floats
from isgen.checks import is_number
from isgen.errors import InputError

RuleKind = Literal["baseline", "threshold", "relative"]
RULES: dict[RuleKind, str] = {
    "baseline": "At most the threshold, and a quarter below the majority's error",
    "threshold": "At most the threshold",
    "relative": "Within that share of the best algorithm's error",
}
SHARE_OF_BASELINE = 0.75
ROUNDING = 1e-12
"""Equal errors that were summed in different orders must still tie."""


@dataclass(frozen=True)
class GoodRule:
    kind: RuleKind = "baseline"
    threshold: float = 0.2

    def __post_init__(self) -> None:
        if self.kind not in RULES:
            raise InputError(f"The rule must be one of {', '.join(RULES)}.")
        if not (is_number(self.threshold) and self.threshold >= 0):
            raise InputError("The threshold must be a number of at least 0.")

    def good(self, errors: Floats, baselines: Floats | None) -> Bools:
        """Mark good errors, datasets by algorithms. NaN never is. Baselines are optional."""
        limits = np.full(len(errors), float(self.threshold))
        if self.kind == "relative":
            lowest = _lowest(errors)
            limits = lowest + self.threshold * np.abs(lowest)
        elif self.kind == "baseline" and baselines is not None:
            limits = np.fmin(limits, SHARE_OF_BASELINE * baselines)
        return np.asarray(errors <= limits[:, None] + ROUNDING)


def best(errors: Floats) -> Bools:
    """Mark the best algorithms on each dataset, with all that tie."""
    return np.asarray(errors <= _lowest(errors)[:, None] + ROUNDING)


def _lowest(errors: Floats) -> Floats:
    return np.asarray(np.fmin.reduce(errors, axis=1, initial=np.nan))
