"""Words for messages, and numbers as people type them."""

import math
import re
from collections.abc import Collection, Sequence
from typing import TypeVar

from isgen.errors import InputError

Name = TypeVar("Name", bound=str)
Option = TypeVar("Option")


def unscored(timed_out: int, failed: int) -> str:
    """Such as "2 runs timed out and 1 run failed", or nothing."""
    endings = {"timed out": timed_out, "failed": failed}
    return " and ".join(f"{counted(count, 'run')} {ending}" for ending, count in endings.items() if count)


def result_text(result: float) -> str:
    """An error to three decimals, or a cost of any size."""
    size = abs(result)
    form = ",.0f" if 1e3 <= size < 1e9 else ".2g" if size >= 1e9 or 1e-9 < size < 5e-4 else "z.3f"
    return format(result, form).replace("-", "−")


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """Word a count with its noun: ``counted(1200, "row")`` is ``"1,200 rows"``."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def listed(names: Sequence[str], most: int = 5) -> str:
    """The first few names in quotes, and a count of the rest."""
    shown = ", ".join(repr(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"


def file_stem(name: str) -> str:
    """Make a name safe for any folder and any HTTP header."""
    return re.sub(r"[^\w.-]+", "_", name)[:100].strip("._-") or "dataset"


def one_of(options: Collection[Option], wanted: object) -> Option:
    """Pick the wanted option, or else the first."""
    return next((option for option in options if option == wanted), next(iter(options)))


def chosen(wanted: object, choices: Sequence[Name], kind: str) -> Name:
    """Find the choice with this spelling, in any letter case, or refuse with a list of them all."""
    if isinstance(wanted, str):
        alike = [choice for choice in choices if choice.casefold() == wanted.casefold()]
        if alike:
            return min(alike, key=lambda choice: choice != wanted)
    unknown = f"{kind} {wanted!r}" if isinstance(wanted, str) else f"such {kind}"
    raise InputError(f"There is no {unknown}. Choose from {', '.join(choices)}.")


def with_spread(mean: float, spread: float) -> str:
    """Either may be NaN."""
    return "–" if math.isnan(mean) else f"{mean:.3f}" + ("" if math.isnan(spread) else f" ± {spread:.3f}")


_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([,.' ])\d{3}(\1\d{3})*")
_GROUPED_WITH_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+\.\d+")
_DECIMAL_COMMA = re.compile(r"[+-]?\d*,\d+")
_MOST_CHARACTERS = 40


def typed_number(value: object, *, whole: bool = False) -> object:
    """The number in a text, or None if it is blank. Other text comes back, to be refused by name.

    Where the number must be ``whole``, a mark before three digits can only part the thousands.
    """
    if not isinstance(value, str):
        return value
    typed = " ".join(value.split())[:_MOST_CHARACTERS]
    text = typed.replace("−", "-")
    if whole and _GROUPED.fullmatch(text):
        text = re.sub("[,.' ]", "", text)
    elif _GROUPED.fullmatch(text) and text.count(",") == 1:
        readings = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise InputError(f"{typed} could mean {readings}. Type the one that you mean.")
    elif _GROUPED_WITH_DECIMALS.fullmatch(text):
        text = text.replace(",", "")
    elif _DECIMAL_COMMA.fullmatch(text.rstrip("% ")):
        text = text.replace(",", ".")
    if text.endswith("%") and not whole:
        text = f"{text.rstrip('% ')}e-2"
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return typed or None


def typed_numbers(value: object, *, whole: bool = False) -> list[object]:
    """A list of numbers. A comma parts them too, unless it is the only mark in a number."""
    words = re.split(r"[;\s]+|,(?=\s|$)", str(value or ""))
    parted = (word.split(",") if "." in word or word.count(",") > 1 else [word] for word in words)
    return [typed_number(number, whole=whole) for numbers in parted for number in numbers if number]
