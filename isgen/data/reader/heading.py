"""Find the table among the rows of a file: below any title, with or without a header."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import NamedTuple

from isgen._support.text import counted
from isgen.data.names import USUAL_CLASS_NAMES
from isgen.data.reader.cells import MISSING_MARKS, is_gap, is_number, number
from isgen.data.reader.delimited import LABEL_MARK
from isgen.data.reader.grid import FileRow, Grid, ragged
from isgen.data.reader.limits import FileLimits
from isgen.data.reader.reading import SHOWN_ROWS, ReadingSoFar
from isgen.data.tidy import looks_like_ids
from isgen.errors import InputError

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


_SAMPLE_ROWS, _SAMPLE_CELLS = 1000, 20_000
_END_COLUMNS = 200
_MOST_HEADER_ROWS = 3
_MOST_TITLE_ROWS = 10
"""Of those that are as wide as the table. Any number of shorter ones may stand above it."""


class Headed(NamedTuple):
    """A table that was found in a file: its columns' names and its cells."""

    names: list[str]
    """Empty for a column that the header leaves blank."""
    grid: Grid
    sample: list[str]
    """Cells from the first rows."""
    declared: Declared


def find_table(
    records: Iterator[FileRow],
    header: bool | None,
    limits: FileLimits,
    found: ReadingSoFar,
    check_size: Callable[[int | None, int, int], None] | None = None,
) -> Headed:
    """Find the table. ``check_size`` gets the header's line, the first line of data and the width."""
    rows = list(_sample(records))
    if not rows:
        raise InputError("The file is empty.")
    width = _width(rows)
    limits.check_table(0, width)
    start = _first_row(rows, width)
    top, body = rows[start], rows[start + 1 :]
    declared = (header is not False and orange_header(body)) or Declared()
    if declared.rows:
        found.note("Read the columns' types and roles from Orange's header.")
        header, body = True, body[declared.rows :]
    fitting = [row.cells for row in body if len(row.cells) >= width]
    has_header = _is_header(top.cells, fitting) if header is None else header
    found.add(header=has_header)
    data: Iterator[FileRow]
    if start:
        above = rows[start - 1]
        if not has_header and 2 * _filled(above) > width:
            raise ragged(above, width)
        first = next(filter(None, rows[0].cells))
        found.note(f"Skipped {counted(start, 'line')} above the table, from {first[:40]!r} on.")
    if not has_header:
        found.note(f"The file has no header, so its columns are called x1 to x{width}.")
        names, data = [f"x{index + 1}" for index in range(width)], chain([top], body, records)
    else:
        names = _names(top, width)
        for _ in range(_MOST_HEADER_ROWS - 1):
            if len(fitting) <= 5 or not _holds_units(body[0].cells, fitting[1:]):
                break
            lower, fitting = body.pop(0), fitting[1:]
            if len(lower.cells) >= width and _names_better(_names(lower, width), names):
                top, lower, names = lower, top, _names(lower, width)
                found.note(f"Took the names from line {top.line}, and skipped line {lower.line} above it.")
            else:
                found.note(f"Skipped line {lower.line}, which has units or other text above the numbers.")
        data = chain(body, records)
        if _text_above_numbers(top.cells, fitting):
            data = _without_repeats(top, data, found)
    rows = body if has_header else [top, *body]
    try:
        if check_size and rows:
            check_size(top.line if has_header else None, rows[0].line, width)
        grid = Grid.of(data, width, limits)
    except InputError:
        _add_sample(found, names, [row.cells for row in rows if len(row.cells) >= width])
        raise
    return Headed(names, grid, list(chain.from_iterable(fitting)), declared)


def shown_names(names: list[str]) -> list[str]:
    """Give the columns that the header leaves blank their numbers as names."""
    return [name or f"column {index + 1}" for index, name in enumerate(names)]


def _add_sample(found: ReadingSoFar, names: list[str], rows: list[list[str]]) -> None:
    """Describe a table that cannot be read whole by its first rows."""
    numeric = (_is_numeric([cells[index] for cells in rows]) for index in range(len(names)))
    found.add_columns(zip(shown_names(names), numeric, strict=True))
    shown = (cells[: len(names)] for cells in rows[:SHOWN_ROWS])
    found.add(first_rows=tuple(tuple(cell.removeprefix(LABEL_MARK) for cell in cells) for cells in shown))


def _sample(records: Iterator[FileRow]) -> Iterator[FileRow]:
    size = 0
    for count, (line, cells) in enumerate(islice(records, _SAMPLE_ROWS)):
        yield FileRow(line, [cell.strip() for cell in cells])
        size += len(cells)
        if size > _SAMPLE_CELLS and count > 2 * _MOST_TITLE_ROWS:
            return


def _filled(row: FileRow) -> int:
    return sum(map(bool, row.cells))


def _width(rows: list[FileRow]) -> int:
    """The usual length of a row, less any last columns that are always empty."""
    lengths = Counter(len(row.cells) for row in rows if _filled(row) > 1 and row.cells[0][:1] != "#")
    if not lengths:
        lengths = Counter(len(row.cells) for row in rows if _filled(row) > 1)
    if not lengths:
        raise InputError(
            "The file has a single column, but a table needs attributes and a class. "
            "It may have an unusual separator.",
            "Name that with --separator.",
        )
    length = max(lengths, key=lengths.__getitem__)
    usual = [row.cells for row in rows if len(row.cells) == length]
    return max(index for index in range(length) if any(cells[index] for cells in usual)) + 1


def _first_row(rows: list[FileRow], width: int) -> int:
    wide = [index for index, row in enumerate(rows) if len(row.cells) >= width and _filled(row) > 1]
    while len(wide) > 1 and rows[wide[0]].cells[0].startswith("#") and wide[1] != wide[0] + 1:
        wide.pop(0)  # A comment that happens to have as many separators.
    if wide[0] and _lacks_first_name(rows[wide[0] - 1], [rows[index] for index in wide], width):
        return wide[0] - 1
    # A spreadsheet pads its titles to the table's width. The header is the first row without such blanks.
    used = sum(any(rows[index].cells[column] for index in wide) for column in range(width))
    for place, index in enumerate(wide[:_MOST_TITLE_ROWS]):
        if _filled(rows[index]) + (not rows[index].cells[0]) >= used:
            below = [rows[later].cells for later in wide[place + 1 :]]
            return index if _is_header(rows[index].cells, below) else wide[0]
    return wide[0]


def _lacks_first_name(row: FileRow, below: list[FileRow], width: int) -> bool:
    """Tell whether a row is a header as R writes it, with no name above the row names."""
    named = width > 2 and _filled(row) == len(row.cells) == width - 1 and not any(map(is_number, row.cells))
    unique = len({other.cells[0] for other in below}) == len(below)
    return named and unique and not _is_header(below[0].cells, [other.cells for other in below[1:]])


def _names(top: FileRow, width: int) -> list[str]:
    cells = [cell.replace(LABEL_MARK, "").strip() for cell in top.cells]
    if cells[0] == "#" and len(cells) > width:  # NumPy writes its header as a comment.
        cells.pop(0)
    if any(cells[width:]):
        raise InputError(
            f"The header on line {top.line} names {len(cells)} columns, but the rows have {width} values."
        )
    return [""] * (width - len(cells)) + [cells[0].removeprefix("# "), *cells[1:width]]


def _names_better(lower: list[str], upper: list[str]) -> bool:
    """Whether the lower of two header rows names the columns, and the upper one only groups them."""

    def merit(names: list[str]) -> tuple[bool, bool]:
        is_distinct = len(set(filter(None, names[1:]))) == len(names[1:]) and names[0] not in names[1:]
        return is_distinct, any(name.casefold() in USUAL_CLASS_NAMES for name in names)

    return merit(lower)[0] and merit(lower) > merit(upper)


def _is_numeric(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells[:50] if not is_gap(cell)]
    return sum(map(is_number, present)) > 0.8 * len(present)


def _columns(top: list[str], below: list[list[str]]) -> Iterator[tuple[str, list[str]]]:
    shift = 1 if below and len(top) < min(map(len, below)) and all(cells[-1] for cells in below) else 0
    width = min(len(top), min(map(len, below), default=0) - shift)
    # Of thousands of columns, those at both ends tell as much.
    ends = chain(range(min(width, _END_COLUMNS)), range(max(_END_COLUMNS, width - _END_COLUMNS), width))
    return ((top[index], [cells[index + shift] for cells in below]) for index in ends)


def _text_above_numbers(top: list[str], below: list[list[str]]) -> bool:
    columns = _columns(top, [cells for cells in below if cells != top])
    return any(not is_gap(cell) and not is_number(cell) and _is_numeric(rest) for cell, rest in columns)


def _is_header(top: list[str], below: list[list[str]]) -> bool:
    """Whether a row looks unlike the rows below it."""
    if not below or (len(top) > 2 and top == [str(index) for index in range(len(top))]):
        return True  # pandas numbers the columns that have no name.
    if has_text := _text_above_numbers(top, below):
        below = [cells for cells in below if cells != top]
    numbers, recurring, at_home = [], [], []
    for cell, rest in _columns(top, below):
        if _is_numeric(rest):
            numbers.append(cell)
            at_home.append(_is_near(cell, rest))
        elif cell not in MISSING_MARKS and not looks_like_ids(len(set(rest)), len(rest)):
            recurring.append(cell in rest)
    if has_text:
        return not (recurring and all(recurring) and any(map(is_number, numbers)))
    if 2 * sum(recurring) > len(recurring):
        return False
    if any(cell.casefold() in USUAL_CLASS_NAMES for cell in top):
        return True
    values = [value for cell in numbers if (value := number(cell.replace(",", "."))) is not None]
    is_scale = len(values) > 2 and all(low < high for low, high in pairwise(values))  # Such as wavelengths.
    if recurring and is_scale:
        return True
    could_be_data = bool(values) and (all(at_home) or not all(value.is_integer() for value in values))
    return not could_be_data and bool(recurring or not any(numbers))


def _is_near(cell: str, column: list[str]) -> bool:
    value, others = number(cell), [other for other in map(number, column[:50]) if other is not None]
    if value is None or not others:
        return True
    reach = 2 * (max(others) - min(others))
    return min(others) - reach <= value <= max(others) + reach


def _holds_units(cells: list[str], below: list[list[str]]) -> bool:
    columns = [(cell, rest, _is_numeric(rest)) for cell, rest in _columns(cells, below)]
    above_numbers = [cell for cell, _, numeric in columns if numeric]
    recurs = any(cell and cell in rest for cell, rest, numeric in columns if not numeric)
    is_text = any(cell not in MISSING_MARKS for cell in above_numbers)
    return is_text and not recurs and not any(map(is_number, above_numbers))


def _without_repeats(header: FileRow, rows: Iterator[FileRow], found: ReadingSoFar) -> Iterator[FileRow]:
    """Skip repeats of the header, which files that were joined end to end keep."""
    notes = []
    for row in rows:
        if row.cells == header.cells:
            notes.append(f"Skipped line {row.line}, which repeats the header.")
        else:
            yield row
    found.note(*notes)
