"""CSV that is safe to open in a spreadsheet."""

from collections.abc import Iterable, Sequence

from isgen.data.write import text_cell


def to_csv(rows: Iterable[Sequence[str | float]]) -> bytes:
    return "".join(",".join(map(_cell, row)) + "\n" for row in rows).encode()


def _cell(value: str | float) -> str:
    return text_cell(value) if isinstance(value, str) else repr(value).replace("nan", "NaN")
