"""Small helpers for wording messages."""

from collections.abc import Sequence


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """``counted(1200, "row")`` is ``"1,200 rows"``."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """The first few names in quotes, and a count of the rest."""
    shown = ", ".join(repr(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
