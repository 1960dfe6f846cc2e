"""When an algorithm counts as good, or as best, on a dataset."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from isgen.arrays import Bools, Floats
from isgen.errors import InputError
from isgen.validation import Finite, validated

RuleKind = Literal["baseline", "threshold", "relative", "noise"]
RULES: dict[RuleKind, str] = {
    "baseline": "At most the threshold, and a quarter below the majority's error",
    "threshold": "At most the threshold",
    "relative": "Within that share of the best algorithm's error",
    "noise": "No further from the best algorithm's error than chance could explain",
}
SHARE_OF_BASELINE = 0.75
GOOD_WITHIN, WEAK_BEYOND = 1.0, 3.0
"""In standard errors of the best algorithm's error."""
LEAST_WEAKNESS = 0.02
ROUNDING = 1e-12
"""Equal errors that were summed in different orders must still tie."""


@validated()
class GoodRule:
    kind: Annotated[RuleKind, Field(title="The rule")] = "baseline"
    threshold: Annotated[Finite, Field(ge=0, title="The threshold")] = 0.2

    def good(
        self,
        errors: Floats,
        baselines: Floats | None,
        sizes: Floats | None = None,
        rivals: Bools | None = None,
    ) -> Bools:
        """Mark good errors, datasets by algorithms. NaN never is. The best is sought among the ``rivals``."""
        limits, lowest = np.full(len(errors), float(self.threshold)), _lowest(errors, rivals)
        if self.kind == "noise":
            if sizes is None:
                raise InputError(
                    "The rule 'noise' needs each dataset's rows, which this table does not give."
                )
            limits = lowest + GOOD_WITHIN * standard_error(lowest, sizes)
        elif self.kind == "relative":
            limits = lowest + self.threshold * np.abs(lowest)
        elif self.kind == "baseline" and baselines is not None:
            limits = np.fmin(limits, SHARE_OF_BASELINE * baselines)
        return np.asarray(errors <= limits[:, None] + ROUNDING)


def standard_error(errors: Floats, sizes: Floats) -> Floats:
    """Of an error rate that is counted on so many rows. It is at least that of a single wrong row."""
    rates = np.clip(errors, 1 / sizes, 0.5)
    return np.asarray(np.sqrt(rates * (1 - rates) / sizes))


def weak(errors: Floats, sizes: Floats, rivals: Bools | None = None) -> Bools:
    """Mark the errors that trail the best by far more than chance, and by enough to matter."""
    lowest = _lowest(errors, rivals)
    limits = lowest + np.maximum(WEAK_BEYOND * standard_error(lowest, sizes), LEAST_WEAKNESS)
    return np.asarray(errors > limits[:, None])


def best(errors: Floats, rivals: Bools | None = None, rounding: Floats | float = 0.0) -> Bools:
    """Mark the errors that none of the ``rivals`` beats by more than each algorithm's ``rounding``."""
    return np.asarray(errors - rounding <= _lowest(errors + rounding, rivals)[:, None] + ROUNDING)


def _lowest(errors: Floats, rivals: Bools | None) -> Floats:
    """A dataset on which no rival has a result falls back on the other algorithms."""
    lowest = np.fmin.reduce(errors, axis=1, initial=np.nan)
    of_rivals = lowest if rivals is None else _lowest(errors[:, rivals], None)
    return np.where(np.isnan(of_rivals), lowest, of_rivals)
