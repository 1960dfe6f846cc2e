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
