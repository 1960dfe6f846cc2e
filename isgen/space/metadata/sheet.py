"""A small table of names and numbers, such as a metadata.csv, however a spreadsheet saved it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NoReturn, Self

import numpy as np

from isgen.arrays import Bools, Floats
from isgen.data.reader.content import unpacked
from isgen.data.reader.limits import ON_DISK, FileLimits
from isgen.data.reader.numbers import evident_decimal, is_gap, number
from isgen.data.reader.options import SEPARATORS, ReadOptions
from isgen.data.reader.read import read_cells
from isgen.data.reader.reading import ReadingSoFar
from isgen.errors import InputError

LARGEST = 1e100


@dataclass(frozen=True)
class Sheet:
    columns: dict[str, list[str]]
    lines: tuple[int, ...]
    names: tuple[str, ...]
    notes: list[str]
    decimal: str

    @classmethod
    def read(cls, content: bytes, name_column: str, expected: str, limits: FileLimits = ON_DISK) -> Self:
        """Read a sheet. ``expected`` tells the user which columns such a file has."""
        found = ReadingSoFar()
        table = read_cells(unpacked(content, limits), ReadOptions(header=True), found, limits)
        folded = [name.casefold() for name in table.names]
        for index, name in enumerate(folded):
            if name and name in folded[:index]:
                raise InputError(f"The column {table.names[index]!r} appears twice.")
        columns = [table.grid.column(index).texts.to_pylist() for index in range(len(folded))]
        lines = tuple(table.grid.lines.tolist())
        cells = columns[table.names.index(_spelling(name_column, table.names, expected))]
        names = tuple(cell or f"line {line}" for cell, line in zip(cells, lines, strict=True))
        unusual = (name for name, mark in SEPARATORS.items() if mark == found.reading.separator != ",")
        notes = [*found.reading.notes, *(f"Read the file as separated by {name}s." for name in unusual)]
        decimal = evident_decimal(table.sample) or ("," if "," in "".join(table.sample) else ".")
        return cls(dict(zip(table.names, columns, strict=True)), lines, names, notes, decimal)

    def column(self, name: str, expected: str) -> str:
        """Find a column's name as the file spells it."""
        return _spelling(name, self.columns, expected)

    def starting(self, prefix: str) -> list[str]:
        return [name for name in self.columns if name.casefold().startswith(prefix) and name[len(prefix) :]]

    def numbers(self, columns: list[str]) -> Floats:
        """Rows by these columns, with NaN for a missing value."""
        rows = range(len(self.lines))
        return np.array([[self._number(row, column) for column in columns] for row in rows])

    def has(self, sign: str, columns: list[str]) -> bool:
        return any(sign in cell for column in columns for cell in self.columns[column])

    def ending_with(self, sign: str, columns: list[str]) -> Bools:
        """Rows by these columns."""
        return np.array([[cell.endswith(sign) for cell in self.columns[column]] for column in columns]).T

    def place(self, row: int, column: str) -> str:
        return f"row {self.names[row]!r} (line {self.lines[row]}), column {column!r}"

    def refuse(self, row: int, column: str, complaint: str) -> NoReturn:
        raise InputError(f"In {self.place(row, column)}, {self.columns[column][row][:40]!r} {complaint}.")

    def refuse_first(self, columns: list[str], cells: Bools, complaint: str) -> None:
        if cells.any():
            row, column = np.argwhere(cells)[0]
            self.refuse(row, columns[column], complaint)

    def _number(self, row: int, column: str) -> float:
        cell = self.columns[column][row]
        if is_gap(cell):
            return np.nan
        value = number(cell, self.decimal)
        if value is None or np.isinf(value):
            self.refuse(row, column, "is not a finite number. Correct it, or leave the cell empty")
        if abs(value) > LARGEST:
            self.refuse(row, column, "is too large")
        return value


def _spelling(wanted: str, names: Iterable[str], expected: str) -> str:
    for name in names:
        if name.casefold() == wanted.casefold():
            return name
    raise InputError(f"The file has no column {wanted!r}. {expected}")
