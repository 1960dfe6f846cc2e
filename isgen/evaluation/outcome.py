"""What comes of one run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from isgen.errors import IsgenError

if TYPE_CHECKING:
    from isgen._support.arrays import Floats, Ints
    from isgen.evaluation.folds import Split
    from isgen.evaluation.metrics import Scores

MAX_REASON_LENGTH = 500
OUT_OF_TIME = 124
"""The exit status of a classifier's process after a run has used up its time."""


class UnavailableError(IsgenError):
    """A classifier's code is not here, or is not the version that was added. That is no result."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Predictions:
    """A prediction for each row of the split, made by the model that was trained without its fold."""

    split: Split
    classes: tuple[str, ...]
    actual: Ints
    predicted: Ints
    probabilities: Floats
    """Rows by classes. A classifier without probabilities gives all to the class that it names."""


@dataclass(frozen=True, kw_only=True)
class Success:
    scores: Scores
    train_seconds: float
    """Processor time, summed over the folds."""
    test_seconds: float
    log_loss: float | None = None
    """None for a classifier without probabilities."""
    fold_sizes: tuple[int, ...] = ()
    """How many rows each fold tested, repeat after repeat. Empty where they follow from a plain split."""
    predictions: tuple[Predictions, ...] = ()
    """Those of each repeat."""


@dataclass(frozen=True)
class Failure:
    status: Literal["failed", "timeout", "crashed"]
    reason: str


Outcome = Success | Failure


def described(error: BaseException) -> str:
    """Describe any exception in one line that any database can hold."""
    text = " ".join(f"{type(error).__name__}: {error}".split())
    return "".join(filter(str.isprintable, text))[:MAX_REASON_LENGTH].removesuffix(":")
