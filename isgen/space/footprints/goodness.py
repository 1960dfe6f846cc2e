"""When an algorithm counts as good, or as best, on a dataset."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from isgen.arrays import Bools, Floats
from isgen.validation import Finite, validated

RuleKind = Literal["baseline", "threshold", "relative"]
RULES: dict[RuleKind, str] = {
    "baseline": "At most the threshold, and a quarter below the majority's error",
    "threshold": "At most the threshold",
    "relative": "Within that share of the best algorithm's error",
}
SHARE_OF_BASELINE = 0.75
ROUNDING = 1e-12
"""Equal errors that were summed in different orders must still tie."""


@validated()
class GoodRule:
    kind: Annotated[RuleKind, Field(title="The rule")] = "baseline"
    threshold: Annotated[Finite, Field(ge=0, title="The threshold")] = 0.2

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
