"""The kinds of job, and how urgent a job can be."""

from enum import IntEnum, StrEnum


class JobKind(StrEnum):
    """What a job does. The values are stored, so they never change."""

    GENERATE = "generate"
    """A search for one dataset."""
    GAPS = "gaps"
    """A batch, the parent of a ``GAP`` for each of its targets."""
    GAP = "gap"
    SERIES = "series"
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
    """Higher goes first. Below ``IMMEDIATE`` a job gives way to any above it, and then starts again."""

    IMMEDIATE = 100
    URGENT = 90
    HIGH = 75
    RAISED = 60
    NORMAL = 50
    LOW = 25
    LOWER = 10
    LOWEST = 5
