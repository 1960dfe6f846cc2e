"""Write CSV that is safe to open in a spreadsheet.

The csv module cannot quote one chosen cell, which is how a dataset's label "1" differs from the number.
"""

from collections.abc import Iterable

from isgen.data.reader.numbers import is_text

Cell = str | float | None
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(rows: Iterable[Iterable[Cell]]) -> bytes:
    """Write rows, the header first, as UTF-8. Numbers read back exactly, and None is an empty cell."""
    return join_cells(map(_cell, row) for row in rows)


def join_cells(rows: Iterable[Iterable[str]], separator: str = ",") -> bytes:
    """Join cells that are already numbers' texts, or have been through ``text_cell``."""
    return "\n".join([*map(separator.join, rows), ""]).encode()


def text_cell(text: str, *, quote: bool = False, separator: str = ",") -> str:
    """Quote where CSV needs it. A space before a formula keeps it text in a spreadsheet; readers strip it."""
    if len(text) > 1 and text.startswith(FORMULA_STARTS) and is_text(text):
        text = f" {text}"
    if quote or any(special in text for special in f'{separator}"\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text


def _cell(value: Cell) -> str:
    if value is None:
        return ""
    return text_cell(value) if isinstance(value, str) else str(value).replace("nan", "NaN")
