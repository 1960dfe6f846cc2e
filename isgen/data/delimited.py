"""Read comma-separated text."""

import csv
import io
import re
from collections.abc import Sequence

import pandas as pd

from isgen.data.raw import MISSING_MARKS, Column, RawTable, Record, as_numbers, columns_of, frame_of, is_text
from isgen.data.tidy import looks_like_ids
from isgen.errors import InputError
from isgen.text import listed

OTHER_SEPARATORS = {";": "semicolons", "\t": "tabs", "|": "bars"}
INDEX_NAMES = ("", "unnamed: 0", "id", "index", "rownames")
QUOTED_WORD = re.compile(r'(?<![^,\n])"(?=[^",\r\n]+"(?![^,\r\n]))')
ALL_QUOTED = re.compile(r'(?:"[^"]*"|,)*')
LABEL_MARK = "\0"


def read_csv(text: str) -> RawTable:
    records = _records(_with_labels_marked(text))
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
    if coded := [name for name, column in zip(names, typed, strict=True) if _has_number_labels(column)]:
        notes.append(f"Read the quoted numbers in {listed(coded)} as labels.")
    return RawTable(frame_of(names, typed), notes=tuple(notes))


def _with_labels_marked(text: str) -> str:
    """Mark quoted cells as labels, in a file that quotes neither its whole header nor every value."""
    header, _, body = text.partition("\n")
    first_row = body.partition("\n")[0].strip()
    if '"' not in body or header.rstrip().endswith('"') or ALL_QUOTED.fullmatch(first_row):
        return text
    return header + "\n" + QUOTED_WORD.sub(f'"{LABEL_MARK}', body)


def _has_number_labels(column: Column) -> bool:
    return isinstance(column, pd.Categorical) and as_numbers(column.categories.tolist()) is not None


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
        if sum(cell.count(separator) for cell in first) >= max(1, len(first) - 1):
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


def _typed(name: str, cells: Sequence[str], records: Sequence[Record]) -> Column:
    numbers = as_numbers(cells)
    if numbers is not None:
        return numbers
    distinct = [cell for cell in dict.fromkeys(cells) if cell not in MISSING_MARKS]
    words = [cell for cell in distinct if is_text(cell)]
    label_of = {cell: cell.removeprefix(LABEL_MARK).strip() for cell in distinct}
    if len(words) < len(distinct):
        unmarked = [cell.removeprefix(LABEL_MARK) for cell in cells]
        if (numbers := as_numbers(unmarked)) is not None:
            return numbers
    if len(words) <= 2 and len(distinct) > 20:
        raise InputError(
            f"Column {name!r} holds numbers, but line {records[cells.index(words[0])].line} has "
            f"{label_of[words[0]]!r}. Correct it, or leave the cell empty if the value is missing."
        )
    code_of = {label: code for code, label in enumerate(dict.fromkeys(label_of.values()))}
    codes = [code_of[label_of[cell]] if cell in label_of else -1 for cell in cells]
    return pd.Categorical.from_codes(codes, pd.Index(list(code_of)))
