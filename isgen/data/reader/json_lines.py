"""The rows of a file that has a JSON object on each line."""

import json
import re
from collections.abc import Iterator
from typing import Any

from isgen.data.reader.cells import is_number
from isgen.data.reader.content import Text
from isgen.data.reader.delimited import LABEL_MARK
from isgen.data.reader.grid import FileRow
from isgen.data.reader.limits import FileLimits
from isgen.errors import InputError

_JSON_START = re.compile(r'\s*(\[\s*([\[{]|$)|\{\s*("|$))')


def looks_like_json(text: Text) -> bool:
    return bool(_JSON_START.match(next(filter(str.strip, text.lines()), "")))


def records(text: Text, limits: FileLimits) -> Iterator[FileRow]:
    """A header of all the objects' keys, and then their values."""
    names: dict[str, Any] = {}
    rows = sum(not line.isspace() for line in text.lines())
    for _, row in _objects(text):
        names |= row
        limits.check_table(rows, len(names))
    yield FileRow(0, list(map(_text, names)))
    for line, row in _objects(text):
        # Beside real numbers, digits in quotes are labels.
        mark = LABEL_MARK * any(type(value) in (int, float) for value in row.values())
        yield FileRow(line, [_cell(name, row.get(name), mark) for name in names])


def _objects(text: Text) -> Iterator[tuple[int, dict[str, Any]]]:
    for at, line in enumerate(text.lines(), 1):
        if line.isspace():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise InputError(
                f"The file looks like JSON, but line {at} is not one whole object. "
                "Save it as JSON Lines, with a row on each line, or as CSV."
            )
        yield at, row


def _cell(name: str, value: object, mark: str) -> str:
    if isinstance(value, list | dict):
        raise InputError(f"Column {name!r} holds lists or records, not numbers or labels.")
    if isinstance(value, str):
        return mark * is_number(value) + _text(value)
    return "" if value is None else str(value)


def _text(text: str) -> str:
    """JSON can spell half of a surrogate pair, which is no character."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
