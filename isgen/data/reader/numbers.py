"""Numbers and missing values as people write them."""

import re
import unicodedata
from collections.abc import Iterable

from isgen.errors import InputError

MISSING_MARKS = frozenset(
    {"", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "<null>", "<NA>"}
)
"""Missing in any column."""
_GAPS_AMONG_NUMBERS = re.compile(
    r"[-–—.?]*|n\.?[ad]\.?|n/[ad]|nan|nil|null|none|missing|unknown|\\n|#[a-z/0]+[!?]?", re.IGNORECASE
)
_DIGITS = (
    r"[+-]?(?:(?:[1-9]\d{{0,2}}(?:[{group}' ’]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?"
)
_PATTERNS = {
    ".": re.compile(_DIGITS.format(mark=".", group=","), re.ASCII),
    ",": re.compile(_DIGITS.format(mark=",", group="."), re.ASCII),
}
_INFINITY = re.compile(r"[+-]?inf(inity)?", re.IGNORECASE)
_UNITS = "$€£¥₹%" + "ŁЈ」ฃЂĄҐ・ฅ"
"""The last are £, € and ¥ where a file's few words have led to the wrong code page."""


def number(cell: str, decimal: str = ".") -> float | None:
    """Parse a number, which may have grouped digits, a currency or a percent sign. None for text."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
    digits = cell.strip(_UNITS + " ")
    if not _PATTERNS[decimal].fullmatch(digits):
        return float(cell) if _INFINITY.fullmatch(cell) else None
    value = float(re.sub(f"[^-+eE0-9{decimal}]", "", digits).replace(",", "."))
    return value / 100 if cell.endswith("%") else value


def is_number(cell: str) -> bool:
    return number(cell) is not None or number(cell, ",") is not None


def is_gap(cell: str) -> bool:
    """Tell whether a cell is a missing value among numbers. Among labels, "none" is a label."""
    return cell in MISSING_MARKS or bool(_GAPS_AMONG_NUMBERS.fullmatch(cell))


def is_text(cell: str) -> bool:
    return cell not in MISSING_MARKS and not is_number(cell)


def refuse_mixed_units(name: str, cells: Iterable[str]) -> None:
    text = "".join(cell for cell in cells if not is_gap(cell))
    if len(units := sorted((unit for unit in _UNITS if unit in text), key=text.index)) > 1:
        raise InputError(
            f"Column {name!r} has numbers in {' and in '.join(units)}. Convert them to one unit."
        )


def evident_decimal(cells: Iterable[str]) -> str | None:
    """The decimal mark that these cells prove. A cell such as 1,234 proves neither."""
    doubtful = {cell for cell in cells if "." in cell or "," in cell}
    for mark, other in (".,", ",."):
        if any(number(cell, mark) is not None and number(cell, other) is None for cell in doubtful):
            return mark
    return None
