"""The cells of a metadata.csv, however a spreadsheet saved them."""

import csv
import io
import re
from dataclasses import dataclass
from typing import NoReturn, Self

import numpy as np

from isgen.arrays import Floats
from isgen.data.raw import MISSING_MARKS, Record, columns_of
from isgen.data.read import decoded
from isgen.errors import InputError

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs"}
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE | re.ASCII)
LARGEST = 1e100


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, tuple[str, ...]]
    lines: tuple[int, ...]
    names: tuple[str, ...]
    notes: list[str]

    @classmethod
    def read(cls, content: bytes) -> Self:
        text = decoded(content)
        separator = max(SEPARATORS, key=text.lstrip().partition("\n")[0].count)
        records = _records(text, separator)
        header = records[0].cells
        columns = columns_of(records[1:], len(header))
        folded = [name.casefold() for name in header]
        for index, name in enumerate(folded):
            if name and name in folded[:index]:
                raise InputError(f"The column {header[index]!r} appears twice.")
        if "instances" not in folded:
            raise InputError(
                "The file has no column 'Instances'. A metadata.csv has that column of names, at least three "
                "columns feature_<name> and at least one algo_<name>."
            )
        lines = tuple(record.line for record in records[1:])
        cells = columns[folded.index("instances")]
        names = tuple(cell or f"line {line}" for cell, line in zip(cells, lines, strict=True))
        notes = [] if separator == "," else [f"Read the file as separated by {SEPARATORS[separator]}."]
        return cls(dict(zip(header, columns, strict=True)), lines, names, notes)

    def starting(self, prefix: str) -> list[str]:
        return [name for name in self.columns if name.casefold().startswith(prefix) and name[len(prefix) :]]

    def numbers(self, columns: list[str]) -> Floats:
        """Rows by these columns, with NaN for a missing value."""
        rows = range(len(self.lines))
        return np.array([[self._number(row, column) for column in columns] for row in rows])

    def has(self, sign: str, columns: list[str]) -> bool:
        return any(sign in cell for column in columns for cell in self.columns[column])

    def place(self, row: int, column: str) -> str:
        return f"row {self.names[row]!r} (line {self.lines[row]}), column {column!r}"

    def refuse(self, row: int, column: str, complaint: str) -> NoReturn:
        raise InputError(f"In {self.place(row, column)}, {self.columns[column][row][:40]!r} {complaint}.")

    def _number(self, row: int, column: str) -> float:
        cell = self.columns[column][row]
        if cell in MISSING_MARKS:
            return np.nan
        digits = cell.removesuffix("%").rstrip()
        if not NUMBER.fullmatch(digits):
            self.refuse(row, column, "is not a finite number. Correct it, or leave the cell empty")
        number = float(digits.replace(",", "."))
        if abs(number) > LARGEST:
            self.refuse(row, column, "is too large")
        return number / 100 if cell.endswith("%") else number


def _records(text: str, separator: str) -> list[Record]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    try:
        records = [Record(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise InputError(
            f"Check the quotes on line {reader.line_num}: it is not valid CSV ({error})."
        ) from None
    if filled := [record for record in records if any(record.cells)]:
        return filled
    raise InputError("The file is empty.")
