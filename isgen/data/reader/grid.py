"""A table's cells as text. Arrow holds them, since a Python string for each would fill the memory."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from isgen._support.arrays import Floats, Ints
from isgen._support.text import counted
from isgen.data.reader.cells import MISSING_MARKS
from isgen.data.reader.limits import FileLimits
from isgen.errors import InputError

_CHUNK_CELLS = 2**19


class FileRow(NamedTuple):
    line: int
    cells: list[str]


class Cells(NamedTuple):
    """One column's cells as text, with the line of each."""

    texts: pa.Array
    lines: Ints

    def plain_numbers(self, decimal: str = ".") -> Floats | None:
        """Parse the cells at once, with NaN for a gap. None unless every cell is a plain number."""
        missing = pa.array(sorted(MISSING_MARKS), pa.large_string())
        texts = pc.if_else(pc.is_in(self.texts, missing), None, self.texts)
        if decimal == ",":
            texts = pc.replace_substring(pc.replace_substring(texts, ".", "?"), ",", ".")
        try:
            pc.cast(texts[:20], pa.float64())  # Failing on a whole column of text would take long.
            return np.asarray(pc.cast(texts, pa.float64()).to_numpy(zero_copy_only=False))
        except pa.ArrowInvalid:
            return None

    def distinct(self) -> tuple[list[str], Ints]:
        """The different texts in order of appearance, and each row's index into them."""
        encoded = pc.dictionary_encode(self.texts)
        return encoded.dictionary.to_pylist(), encoded.indices.to_numpy().astype(np.int64)

    def line_of(self, text: str) -> int:
        return int(self.lines[pc.index(self.texts, text).as_py()])


class Grid(NamedTuple):
    """A table's cells as text, with the line of each row."""

    cells: pa.Array
    """Row after row."""
    lines: Ints
    width: int

    @classmethod
    def of(cls, records: Iterable[FileRow], width: int, limits: FileLimits) -> Self:
        """Collect rows. One of another width is refused, unless its extra cells are empty."""
        chunks, waiting, lines = [], [], []
        for line, cells in records:
            if len(cells) != width:
                if len(cells) < width or any(map(str.strip, cells[width:])):
                    raise ragged(FileRow(line, cells), width)
                cells = cells[:width]
            waiting += cells
            lines.append(line)
            if len(waiting) > _CHUNK_CELLS:
                limits.check_table(len(lines), width)
                chunks.append(_trimmed(waiting))
                waiting = []
        if not lines:
            raise InputError("The table has no rows.")
        limits.check_table(len(lines), width)
        return cls(pa.concat_arrays([*chunks, _trimmed(waiting)]), np.array(lines), width)

    def occurrences(self, text: str) -> int:
        return int(pc.equal(self.cells, text).true_count)

    def column(self, index: int) -> Cells:
        return Cells(self.cells.take(np.arange(index, len(self.cells), self.width)), self.lines)


def ragged(record: FileRow, width: int) -> InputError:
    found = counted(len(record.cells), "value")
    return InputError(f"The table has {counted(width, 'column')}, but line {record.line} has {found}.")


def _trimmed(cells: list[str]) -> pa.Array:
    return pc.utf8_trim_whitespace(pa.array(cells, pa.large_string()))
