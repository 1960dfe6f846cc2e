"""Orange's layout, in which a row of types and a row of roles stand below the names."""

from collections.abc import Sequence
from typing import NamedTuple

from isgen.data.reader.grid import FileRow

_NUMBERS, _LABELS = {"c", "continuous", "t", "time"}, {"d", "discrete"}
_TEXT = {"s", "string", "text"}
_CLASS, _NO_ATTRIBUTE = {"c", "class"}, {"m", "meta", "i", "ignore", "w", "weight"}


class Declared(NamedTuple):
    """What a header says of its columns, by their places."""

    rows: int = 0
    """How many rows below the names say it."""
    class_column: int | None = None
    categorical: frozenset[int] = frozenset()
    left_out: frozenset[int] = frozenset()


def orange_header(below: Sequence[FileRow]) -> Declared | None:
    """None unless the first rows below the names are Orange's. A blank row of roles has been skipped."""
    if len(below) < 3:
        return None
    kinds = [cell.casefold() for cell in below[0].cells]
    roles = [{word for word in cell.casefold().split() if "=" not in word} for cell in below[1].cells]
    listed_labels = {kind for kind in kinds if " " in kind}
    known = _NUMBERS | _LABELS | _TEXT
    if not known.intersection(kinds) or not set(kinds) <= known | listed_labels | {""}:
        return None
    has_roles = all(role <= _CLASS | _NO_ATTRIBUTE for role in roles)
    later = (row.cells for row in below[1 + has_roles :])
    columns = zip(kinds, zip(*later, strict=False), strict=False)
    if any(kind in known and kind in map(str.casefold, cells) for kind, cells in columns):
        return None  # They are labels, such as the bases c and t.
    roles *= has_roles
    ignored = {index for index, role in enumerate(roles) if role & _NO_ATTRIBUTE}
    class_column = next((index for index, role in enumerate(roles) if role & _CLASS), None)
    texts = {index for index, kind in enumerate(kinds) if kind in _TEXT and index != class_column}
    labelled = frozenset(index for index, kind in enumerate(kinds) if kind in _LABELS | listed_labels)
    return Declared(1 + has_roles, class_column, labelled, frozenset(ignored | texts))
