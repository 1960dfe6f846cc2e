"""Read comma-separated text."""

import csv
import io
from collections.abc import Sequence

import pandas as pd

from isgen.arrays import Floats
from isgen.data.raw import MISSING_MARKS, RawTable, Record, as_numbers, columns_of, frame_of, is_text
from isgen.data.tidy import looks_like_ids
from isgen.errors import InputError

OTHER_SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars"}
INDEX_NAMES = ("", "unnamed: 0", "id", "index", "rownames")


def read_csv(text: str) -> RawTable:
    records = _records(text)
    _refuse_other_separators(records[0].cells)
    names, notes = records[0].cells, []
    columns = columns_of(records, len(names))
    if len(records) == 1:
        raise InputError("The table has no rows.")
    if _starts_with_data(columns):
        names = [f"x{index + 1}" for index in range(len(names))]
        notes.append(f"The file has no header, so its columns are called x1 to x{len(names)}.")
    else:
        records, columns = records[1:], [column[1:] for column in columns]
    if len(names) > 2 and _is_row_index(names[0], columns[0]):
        notes.append(f"Left out the first column{f', {names[0]!r},' if names[0] else ''} as a row index.")
        names, columns = names[1:], columns[1:]
    names = [name or f"column {index + 1}" for index, name in enumerate(names)]
    typed = [_typed(name, column, records) for name, column in zip(names, columns, strict=True)]
    return RawTable(frame_of(names, typed), notes=tuple(notes))


def _records(text: str) -> list[Record]:
    reader = csv.reader(io.StringIO(text, newline=""), skipinitialspace=True, strict=True)
    records, line = [], 1
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if cells not in ([], [""]):
                records.append(Record(line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Check the quotes on line {line}: it is not valid CSV ({error}).") from None
    if not records:
        raise InputError("The file is empty.")
    return records


def _refuse_other_separators(first: list[str]) -> None:
    advice = "Save it with commas between the values and points in the decimals."
    for separator, name in OTHER_SEPARATORS.items():
        if sum(cell.count(separator) for cell in first) >= len(first):
            raise InputError(f"The file seems to be separated by {name}. {advice}")
    if len(first) == 1:
        raise InputError(f"The file's first line has no comma, so there is only one column. {advice}")


def _starts_with_data(columns: list[tuple[str, ...]]) -> bool:
    """Whether the first line looks like the lines below it."""
    first = [column[0] for column in columns]
    if first == [str(index) for index in range(len(first))] and len(first) > 2:
        return False  # pandas numbers the columns that have no name.
    above_numbers, recurs = [], []
    for top, *rest in columns:
        if as_numbers(rest) is not None:
            if is_text(top):
                return False
            above_numbers.append(top)
        elif not looks_like_ids(len(set(rest)), len(rest)):
            recurs.append(top in rest)
    return any("." in top for top in above_numbers) or (all(recurs) and bool(recurs or any(above_numbers)))


def _is_row_index(name: str, cells: Sequence[str]) -> bool:
    if name.casefold() in INDEX_NAMES:
        return len(set(cells)) == len(cells) and not any("." in cell for cell in cells)
    start = int(cells[0] == "1")
    return len(cells) > 10 and all(cell == str(number) for number, cell in enumerate(cells, start))


def _typed(name: str, cells: Sequence[str], records: Sequence[Record]) -> Floats | pd.Categorical:
    numbers = as_numbers(cells)
    if numbers is not None:
        return numbers
    labels = [label for label in dict.fromkeys(cells) if label not in MISSING_MARKS]
    words = [label for label in labels if is_text(label)]
    if len(words) <= 2 and len(labels) > 20:
        raise InputError(
            f"Column {name!r} holds numbers, but line {records[cells.index(words[0])].line} has {words[0]!r}. "
            "Correct it, or leave the cell empty if the value is missing."
        )
    categories = pd.Index(labels)
    return pd.Categorical.from_codes(categories.get_indexer(pd.Index(cells)), categories)
