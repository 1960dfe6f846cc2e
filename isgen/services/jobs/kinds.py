"""The kinds of job, their priorities, and the base of their payloads."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from isgen._support.validation import plain_errors
from isgen.store.records import Json


class JobKind(StrEnum):
    """What a job does. The values are stored, so they never change."""

    GENERATE = "generate"
    """A search for one dataset."""
    GAPS = "gaps"
    """A batch, the parent of a ``GAP`` for each of its targets."""
    GAP = "gap"
    SERIES = "series"
    WEAKNESSES = "weaknesses"
    """A search for an algorithm's weaknesses or strengths."""
    EVALUATE = "evaluate"
    """The map's algorithms on one dataset."""
    SWEEP = "sweep"
    """The parent of many a ``SWEEP_PART``."""
    SWEEP_PART = "sweep-part"
    VERIFY = "verify"
    """A stored run, made again."""
    SCORE = "score"
    """A new metric, from the stored predictions."""
    ADD = "add"
    """Measuring and storing an upload."""
    REMEASURE = "remeasure"
    """Measuring stored datasets again, after a feature's definition has changed."""


class Priority(IntEnum):
    """Higher goes first. Below ``IMMEDIATE`` a job gives way to any above it, and then starts again.

    The values are stored, so a change needs a migration of the active jobs.
    """

    IMMEDIATE = 100
    URGENT = 90
    HIGH = 75
    ASKED = 62
    """Where a sweep, a batch or a new metric begins. It falls with time, but not to ``POSTPONED``."""
    RAISED = 60
    """A new dataset's evaluation, until it has run the algorithms that a map is coloured by."""
    NORMAL = 50
    MEMBERS = 45
    """The evaluations of a series' members, which its card plots."""
    POSTPONED = 30
    """What ``RAISED`` becomes when ``ASKED`` work is queued after it. From here down, nobody is waiting."""
    LOW = 25
    LOWER = 10
    LOWEST = 5


class Payload(BaseModel):
    """Rows outlive releases, so a new field needs a default. Unknown fields are passed over."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> Self:
        """A value that is None counts as not given."""
        with plain_errors(cls):
            return cls.model_validate({key: value for key, value in values.items() if value is not None})

    def to_json(self) -> Json:
        return self.model_dump(mode="json")
