"""Small helpers for wording messages."""

import re
from collections.abc import Collection, Sequence
from typing import TypeVar

from isgen.errors import InputError

Name = TypeVar("Name", bound=str)
Option = TypeVar("Option")


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """``counted(1200, "row")`` is ``"1,200 rows"``."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """The first few names in quotes, and a count of the rest."""
    shown = ", ".join(repr(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def file_stem(name: str) -> str:
    """A name that is safe in any folder and any header."""
    return re.sub(r"[^\w.-]+", "_", name)[:100].strip("._-") or "dataset"


def one_of(options: Collection[Option], wanted: object) -> Option:
    """The wanted option, or else the first."""
    return next((option for option in options if option == wanted), next(iter(options)))


def chosen(wanted: object, choices: Sequence[Name], kind: str) -> Name:
    """The choice that is spelt so, or else so but for its case. The refusal lists them all."""
    if isinstance(wanted, str):
        alike = [choice for choice in choices if choice.casefold() == wanted.casefold()]
        if alike:
            return min(alike, key=lambda choice: choice != wanted)
    raise InputError(f"There is no {kind} {wanted!r}. Choose from {', '.join(choices)}.")
