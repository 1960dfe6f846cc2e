"""The names of a table's columns, and which of them is the class."""

from collections.abc import Iterable
from itertools import count

from isgen._support.text import listed
from isgen.errors import InputError

USUAL_CLASS_NAMES = ("class", "target", "label")


def as_text(value: object) -> str:
    """A name or a label that any database and file can hold."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    return text if text.isprintable() else text.replace("\0", "␀").encode(errors="backslashreplace").decode()


def distinct_names(given: Iterable[object]) -> tuple[list[str], list[str]]:
    """The names, with a number after each repeat, and a note if there was one."""
    names = [as_text(str(name)) for name in given]
    taken, renamed = set(names), []
    numbers: dict[str, count[int]] = {}
    for index, name in enumerate(names):
        if name in numbers:
            numbered = (f"{name} ({number})" for number in numbers[name])
            names[index] = next(new for new in numbered if new not in taken)
            renamed.append(names[index])
        else:
            numbers[name] = count(2)
    return names, [f"Numbered the columns whose names were taken: {listed(renamed)}."] if renamed else []


def class_position(names: list[str], class_column: str | None) -> int:
    if not names:
        raise InputError("The table has no columns.")
    if class_column in names:
        return names.index(class_column)
    folded = [name.casefold() for name in names]
    for wanted in USUAL_CLASS_NAMES if class_column is None else (class_column.casefold(),):
        if wanted in folded:
            return folded.index(wanted)
    if class_column is not None:
        raise InputError(f"There is no column named {class_column!r}. The columns are {listed(names, 12)}.")
    return len(names) - 1
