"""Decide whether a column of cells holds numbers or labels."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from isgen.arrays import Floats, Ints
from isgen.data.reader.delimited import LABEL_MARK
from isgen.data.reader.grid import Cells
from isgen.data.reader.numbers import MISSING_MARKS, is_gap, is_number, number
from isgen.data.reader.options import ReadOptions
from isgen.data.reader.raw import Column
from isgen.text import listed

_MANY = 20
"""More different numbers than this are measurements, not codes."""
_RARE = 0.02
"""A spelling in no greater share of the rows, or in one row, is taken for a slip."""


@dataclass
class ColumnParser:
    """Types one table's columns, and collects what the user should know of that."""

    options: ReadOptions
    decimal: str | None
    """None if the file does not tell."""
    class_column: str | None = None
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def typed(self, name: str, cells: Cells) -> Column:
        as_labels = name in self.options.categorical or name in self.options.dropped
        if not as_labels and (numbers := cells.plain_numbers(self.decimal or ".")) is not None:
            return numbers
        marked, codes = cells.distinct()
        texts = [text.removeprefix(LABEL_MARK).strip() for text in marked]
        labels = [None if text in MISSING_MARKS else label for text, label in zip(marked, texts, strict=True)]
        if as_labels:
            return categories(labels, codes)
        counts = np.bincount(codes)
        if name not in self.options.numeric and _are_quoted_labels(marked):
            if any(map(is_number, texts)):
                self.notes.append(f"Read the quoted numbers in {name!r} as labels.")
        elif (values := self._numbers(name, cells, texts, marked, counts)) is not None:
            return values[codes]
        return categories(self._respelt(name, labels, counts), codes)

    def _numbers(
        self, name: str, cells: Cells, texts: list[str], marked: list[str], counts: Ints
    ) -> Floats | None:
        values = self._values(name, texts)
        unread = [index for index in np.flatnonzero(np.isnan(values)) if texts[index] not in MISSING_MARKS]
        words = [index for index in unread if not is_gap(texts[index])]
        n_numbers = np.count_nonzero(~np.isnan(values))
        if name in self.options.numeric or (not words and n_numbers > bool(unread)):
            if unread:
                self.notes.append(
                    f"Read {listed([texts[index] for index in unread])} in {name!r} as missing."
                )
            return values
        if not n_numbers or not words or name == self.class_column:
            return None
        rows, word_rows = counts.sum(), counts[words].sum()
        measured = n_numbers > _MANY or bool(np.any(values[np.isfinite(values)] % 1))
        slip = rows >= 10 and word_rows <= max(1, _RARE * rows)
        if slip or (measured and len(words) <= _MANY and word_rows < rows / 2):
            self.problems.append(
                f"Column {name!r} holds numbers, but line {cells.line_of(marked[words[0]])} has "
                f"{texts[words[0]][:40]!r}. Correct it, or make the column numeric, which takes it as "
                "missing, or categorical. Choose between --numeric-column and --categorical-column."
            )
        else:
            self.notes.append(f"Read {name!r} as labels, since it has both numbers and words.")
        return None

    def _values(self, name: str, texts: list[str]) -> Floats:
        """Parse numbers with the file's decimal mark, unless only the other one fits. Text gives NaN."""
        marks = self.options.decimal or (",." if self.decimal == "," else ".,")
        readings = [np.array([number(text, mark) for text in texts], dtype=np.float64) for mark in marks]
        read = [np.count_nonzero(~np.isnan(values)) for values in readings]
        if self.decimal is None and read[0] == read[1] and np.any(np.abs(readings[0] - readings[1]) > 0):
            doubtful = texts[np.nanargmax(np.abs(readings[0] - readings[1]))]
            self.problems.append(
                f"In column {name!r}, {doubtful!r} may have a decimal mark or a thousands separator. "
                "Say which with --decimal point or --decimal comma."
            )
        return readings[int(np.argmax(read))]

    def _respelt(self, name: str, labels: list[str | None], counts: Ints) -> list[str | None]:
        """Join a rare spelling to the usual one. Frequent ones, such as genotypes Aa and AA, stay apart."""
        rows: Counter[str] = Counter()
        labels = [label and unicodedata.normalize("NFC", label) for label in labels]
        for label, count in zip(labels, counts.tolist(), strict=True):
            rows[label or ""] += count
        usual: dict[str, str] = {}
        joined: dict[str | None, str] = {}
        apart, rare = [], max(1, _RARE * rows.total())
        for label, count in rows.most_common():
            first = usual.setdefault(_folded_spelling(label), label)
            if first != label and count <= min(rare, rows[first] / 4):
                joined[label] = first
            elif first != label:
                apart += [first, label]
        if joined:
            slips, meant = listed([str(label) for label in joined]), listed(list(joined.values()))
            self.notes.append(f"Read {slips} in {name!r} as {meant}.")
        if apart:
            self.notes.append(
                f"Kept labels in {name!r} apart that are spelt nearly alike: {listed(apart, 4)}."
            )
        return [joined.get(label, label) for label in labels]


def categories(labels: list[str | None], codes: Ints) -> "pd.Categorical[str]":
    """Build a categorical column. ``codes`` index the labels, which may repeat, or be None for a gap."""
    code_of = {label: code for code, label in enumerate(dict.fromkeys(filter(_is_present, labels)))}
    merged = np.array([code_of.get(label, -1) for label in labels])
    return pd.Categorical.from_codes(merged[codes], pd.Index(list(code_of), dtype=str))


def _is_present(label: str | None) -> bool:
    return label is not None


def _are_quoted_labels(marked: list[str]) -> bool:
    present = [text for text in marked if text not in MISSING_MARKS]
    measured = (
        len(present) > _MANY and all(is_number(text[1:]) for text in present) and "." in "".join(present)
    )
    return all(text.startswith(LABEL_MARK) for text in present) and not measured


def _folded_spelling(label: str) -> str:
    folded = " ".join(unicodedata.normalize("NFKC", label).casefold().removesuffix(".").split())
    return folded if len(folded) > 1 else label
