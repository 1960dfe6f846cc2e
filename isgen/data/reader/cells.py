"""What a cell holds, as people write it: a number, a date, a time or a missing value."""

from __future__ import annotations

import re
import unicodedata
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from isgen._support.arrays import Floats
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
_UNITS = "$€£¥₹%"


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


_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th|\.)?"
_DATE = re.compile(
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},? )?"
    r"(?:[12]\d{3}[-/.]\d\d?[-/.]\d\d?"
    r"|(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark)(?:[12]\d{3}|(?<=/)\d\d|(?<=\d\d\.\d\d\.)\d\d)"
    rf"|(?:{_DAY}[- /]?{_MONTH}|{_MONTH}[- ]{_DAY}(?=[-, ])),?[- /]?(?:[12]\d{{3}}|\d\d))"
    r"(?:,?[T ]\d\d?:\d\d.{0,30})?",
    re.IGNORECASE,
)
_TIME = re.compile(r"(?:[01]?\d|2[0-3])(?::[0-5]\d){1,2}(?: ?[ap]m)?", re.IGNORECASE)
_SAMPLE, _MOST_TIME_LABELS = 50, 24


def days_note(name: str, days: Floats) -> str:
    if not ((days < 0) | (days >= 1)).any():
        return f"Read the times in {name!r} as shares of a day."
    return f"Read the dates in {name!r} as numbers of days since 1970."


def days_of(moments: pd.Series) -> Floats:
    """Of dates and times, or of durations."""
    epoch = pd.Timestamp(0, unit="s", tz="UTC")
    spans: Any = moments if moments.dtype.kind == "m" else pd.to_datetime(moments, utc=True) - epoch
    return np.asarray((spans / pd.Timedelta(days=1)).to_numpy(np.float64, na_value=np.nan))


def written_days(name: str, texts: Sequence[str]) -> Floats | None:
    """The days of a column's different texts, with NaN for a gap or a slip. None unless most are dates."""
    if len(texts) > _MOST_TIME_LABELS and all(_TIME.fullmatch(text) or is_gap(text) for text in texts):
        times = pd.Series([None if is_gap(text) else f"1970-01-01 {text}" for text in texts], dtype=object)
        return days_of(pd.to_datetime(times, format="mixed", errors="coerce", utc=True))
    sample = [text for text in texts[:_SAMPLE] if not is_gap(text)]
    if sum(bool(_DATE.fullmatch(text)) for text in sample) <= 0.8 * len(sample):
        return None
    dates = list(map(_DATE.fullmatch, texts))
    day_first = _is_day_first(name, [date for date in dates if date and date["first"]])
    written = pd.Series([date and _month_first(date, day_first) for date in dates], dtype=object)
    with warnings.catch_warnings(action="ignore"):  # Of time zones that pandas does not know.
        return days_of(pd.to_datetime(written, format="mixed", errors="coerce", utc=True))


def _is_day_first(name: str, dates: list[re.Match[str]]) -> bool:
    day_first, month_first = (any(int(date[part]) > 12 for date in dates) for part in ("first", "second"))
    if day_first != month_first:
        return day_first
    doubtful = [date for date in dates if int(date["first"]) != int(date["second"])]
    if month_first or any(date["mark"] != "." for date in doubtful):
        raise InputError(
            f"In column {name!r}, {doubtful[0][0]!r} may have the day or the month first. "
            "Write the dates as 2024-12-31, or make the column categorical, or drop it."
        )
    return True  # Nobody who writes dates with points puts the month first.


def _month_first(date: re.Match[str], day_first: bool) -> str:
    if not date["first"]:
        return date[0]
    month, day = date.group("second", "first") if day_first else date.group("first", "second")
    return f"{month}/{day}/{date.string[date.end('second') + 1 :]}" if int(month) <= 12 else ""
