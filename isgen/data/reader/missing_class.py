"""Decide whether a word such as NA in the class column names a class or marks a missing one."""

import re
from collections.abc import Mapping

from isgen._support.text import listed
from isgen.data.class_checks import NOTABLE_LOSS
from isgen.data.reader.cells import MISSING_MARKS, is_gap, is_number
from isgen.errors import Hinted

_WORDS_FOR_MISSING = frozenset({"NA", "N/A", "n/a", "NULL", "null", "NaN", "nan"})
"""Each could as well name a class, as NA does North America."""
_CODE = re.compile("[A-Z]{2,5}")
_ANSWERS = frozenset({"TRUE", "FALSE", "YES", "NO", "POS", "NEG"})
"""They look like codes, but NA beside them usually means that there was no answer."""
_MANY = 20
"""More different numbers than this are measurements, not classes."""


class DoubtfulClasses:
    """The words in a class column that may mean either. ``rows`` counts each text of that column."""

    def __init__(self, rows: Mapping[str, int], *, as_labels: bool) -> None:
        present = [text for text in rows if text not in MISSING_MARKS]
        numbers = [text for text in present if not is_gap(text)]
        is_numeric = not as_labels and len(numbers) > 1 and all(map(is_number, numbers))
        # Among numbers the reader also takes words such as "none" for gaps.
        gaps = {text for text in present if is_numeric and is_gap(text) and text[0].isalpha()}
        self.words = [text for text in rows if text in _WORDS_FOR_MISSING or text in gaps]
        self._others = {text: rows[text] for text in present if text not in gaps}
        self._is_measured = is_numeric and len(numbers) > _MANY
        self._rows, self._all_rows = sum(rows[word] for word in self.words), sum(rows.values())

    def are_classes(self, *, gaps_elsewhere: bool) -> bool | None:
        """Give None where only the user can tell. ``gaps_elsewhere`` is whether other columns have NA too."""
        if len(self._others) == 1:
            return True
        if self._rows == 1 or self._is_measured or not self._others:
            return False
        among_codes = all(map(_CODE.fullmatch, self._others)) and not self._others.keys() <= _ANSWERS
        is_frequent = self._rows > NOTABLE_LOSS * self._all_rows
        if is_frequent and among_codes and self.words == ["NA"] and not gaps_elsewhere:
            return True
        # Among many classes, even a real one has a small share.
        rivals_a_class = 2 * self._rows * len(self._others) >= self._all_rows - self._rows
        return None if is_frequent or rivals_a_class else False

    def question(self, column: str) -> str:
        return Hinted(
            f"In {self._rows:,} of {self._all_rows:,} rows the class {column!r} is {listed(self.words)}. "
            "Say whether that names a class, or marks a missing one, which leaves those rows out.",
            "Choose between --na-class and --no-na-class.",
        )
