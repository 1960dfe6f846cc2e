"""Numbers as people type them into a field: "1,000", "0,05", "−2" or "10%"."""

import re

from isgen.errors import InputError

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
