"""How large a file and its table may be."""

from collections.abc import Iterable
from typing import NamedTuple

from isgen.errors import InputError

MEGABYTE = 2**20
MAX_ROWS = 2_000_000
MAX_LINES = 2 * MAX_ROWS + 200_000
"""Room for a blank line after each row, and for a long header."""
MAX_ATTRIBUTES = 100_000
MAX_CLASSES = 2_000


class FileLimits(NamedTuple):
    file_bytes: int
    unpacked_bytes: int
    cells: int
    advice: str
    hint: str = ""

    def check_file(self, n_bytes: int) -> None:
        if n_bytes > self.file_bytes:
            raise InputError(self.too_large, self.hint)

    def check_unpacked(self, n_bytes: int) -> None:
        if n_bytes > self.unpacked_bytes:
            raise InputError(self.unpacks_too_far, self.hint)

    def check_table(self, rows: int, columns: int) -> None:
        refuse_above(MAX_ROWS, rows, "rows")
        refuse_above(MAX_ATTRIBUTES, columns - 1, "attributes")
        refuse_above(self.cells, rows * columns, "cells", self.advice, self.hint)

    def check_rows(self, rows: Iterable[object], columns: int, *, at_most: int) -> None:
        """Refuse a table before its cells are parsed. The rows are counted only if they may be too many."""
        if at_most > MAX_ROWS or at_most * columns > self.cells:
            self.check_table(sum(1 for _ in rows), columns)

    @property
    def unpacks_too_far(self) -> str:
        return f"The file unpacks to more than {_size(self.unpacked_bytes)}. {self.advice}"

    @property
    def too_large(self) -> str:
        return f"The file is larger than {_size(self.file_bytes)}. {self.advice}"


ON_DISK = FileLimits(1024 * MEGABYTE, 1024 * MEGABYTE, 250_000_000, "Take a sample of its rows.")
UPLOADED = FileLimits(
    50 * MEGABYTE, 250 * MEGABYTE, 50_000_000, "The shell takes larger files.", "Use `isgen datasets add`."
)


def refuse_above(limit: int, count: int, things: str, advice: str = "", hint: str = "") -> None:
    if count > limit:
        raise InputError(
            f"The table has more than {limit:,} {things}, which is the limit. {advice}".strip(), hint
        )


def _size(n_bytes: int) -> str:
    megabytes = n_bytes / MEGABYTE
    return f"{megabytes / 1024:g} GB" if megabytes >= 1024 else f"{megabytes:g} MB"
