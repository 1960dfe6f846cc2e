"""Decide whether a column of cells holds numbers or labels."""

import unicodedata
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.text import listed
from isgen.data.reader.cells import (
    MISSING_MARKS,
    days_note,
    is_gap,
    is_number,
    number,
    refuse_mixed_units,
    written_days,
)
from isgen.data.reader.delimited import LABEL_MARK
from isgen.data.reader.grid import Cells, Grid
from isgen.data.reader.missing_class import DoubtfulClasses
from isgen.data.reader.options import ReadOptions
from isgen.data.reader.raw import Column, categories
from isgen.data.style import ColumnStyle, sampled_rows
from isgen.errors import Hinted, InputError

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
    grid: Grid
    class_column: str | None = None
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    na_words: tuple[str, ...] = ()
    na_class: bool | None = None

    def typed(self, name: str, cells: Cells, *, declared_labels: bool = False) -> Column:
        as_labels = name in self.options.named_columns and name not in self.options.numeric
        declared_labels &= name not in self.options.numeric
        if name == self.class_column:
            classes = self._with_a_class_named_missing(name, cells, as_labels=as_labels or declared_labels)
            if classes is not None:
                return classes
        if (
            not (as_labels or declared_labels)
            and (numbers := cells.plain_numbers(self.decimal or ".")) is not None
        ):
            return numbers
        marked, codes = cells.distinct()
        texts = [text.removeprefix(LABEL_MARK).strip() for text in marked]
        labels = [None if text in MISSING_MARKS else label for text, label in zip(marked, texts, strict=True)]
        if as_labels:
            return categories(labels, codes)
        counts = np.bincount(codes)
        if declared_labels:
            return categories(self._respelt(name, labels, counts), codes)
        try:
            if (days := self._days(name, cells, texts, marked)) is not None:
                return days[codes]
        except InputError as error:
            self.problems.append(error.text)
        if name not in self.options.numeric and _are_quoted_labels(marked):
            if any(map(is_number, texts)):
                self.notes.append(f"Read the quoted numbers in {name!r} as labels.")
        elif (values := self._numbers(name, cells, texts, marked, counts)) is not None:
            return values[codes]
        return categories(self._respelt(name, labels, counts), codes)

    def _with_a_class_named_missing(self, name: str, cells: Cells, *, as_labels: bool) -> "Column | None":
        """Read the classes, if a word such as NA is one of them or may be."""
        marked, codes = cells.distinct()
        rows = dict(zip(marked, np.bincount(codes).tolist(), strict=True))
        doubtful = DoubtfulClasses(rows, as_labels=as_labels)
        if not (words := doubtful.words):
            return None
        self.na_words, self.na_class = tuple(words), self.options.na_class
        if self.na_class is None:
            elsewhere = "NA" in rows and self.grid.occurrences("NA") > rows["NA"]
            self.na_class = doubtful.are_classes(gaps_elsewhere=elsewhere)
            if self.na_class is None:
                self.problems.append(doubtful.question(name))
            else:
                taken, other = ("a class", "--no-na-class") if self.na_class else ("missing", "--na-class")
                self.notes.append(
                    Hinted(f"Took {listed(words)} in {name!r} as {taken}.", f"If it is not, give {other}.")
                )
        if self.na_class is False:
            return None
        gaps = MISSING_MARKS.difference(words)
        labels = [None if text in gaps else text.removeprefix(LABEL_MARK).strip() for text in marked]
        return categories(labels, codes)

    def _days(self, name: str, cells: Cells, texts: list[str], marked: list[str]) -> Floats | None:
        if name == self.class_column or (days := written_days(name, texts)) is None:
            return None
        slips = [index for index in np.flatnonzero(np.isnan(days)) if not is_gap(texts[index])]
        if slips and name not in self.options.numeric:
            raise InputError(_slip_message(name, "dates", texts[slips[0]], cells.line_of(marked[slips[0]])))
        self.notes.append(days_note(name, days))
        return days

    def _numbers(
        self, name: str, cells: Cells, texts: list[str], marked: list[str], counts: Ints
    ) -> Floats | None:
        values = self._values(name, texts)
        unread = [index for index in np.flatnonzero(np.isnan(values)) if texts[index] not in MISSING_MARKS]
        words = [index for index in unread if not is_gap(texts[index])]
        n_numbers = np.count_nonzero(~np.isnan(values))
        if name in self.options.numeric or (not words and n_numbers > bool(unread)):
            try:
                refuse_mixed_units(name, () if name in self.options.numeric else texts)
            except InputError as error:
                self.problems.append(error.text)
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
            line = cells.line_of(marked[words[0]])
            self.problems.append(_slip_message(name, "numbers", texts[words[0]], line))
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
                Hinted(
                    f"In column {name!r}, {doubtful!r} may have a decimal mark or a thousands separator.",
                    "Say which with --decimal point or --decimal comma.",
                )
            )
        return readings[int(np.argmax(read))]

    def _respelt(self, name: str, labels: list[str | None], counts: Ints) -> list[str | None]:
        """Join a rare spelling to the usual one. Classes, and frequent ones such as Aa and AA, stay apart."""
        rows: Counter[str] = Counter()
        labels = [label and unicodedata.normalize("NFC", label) for label in labels]
        for label, count in zip(labels, counts.tolist(), strict=True):
            rows[label or ""] += count
        usual: dict[str, str] = {}
        joined: dict[str | None, str] = {}
        apart, rare = [], 0 if name == self.class_column else max(1, _RARE * rows.total())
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
            alike = listed(list(dict.fromkeys(apart)), 4)
            self.notes.append(f"Kept labels in {name!r} apart that are spelt nearly alike: {alike}.")
        return [joined.get(label, label) for label in labels]


def style_of(cells: Cells, column: Column) -> ColumnStyle:
    """How the file writes a column that has been typed."""
    if not len(column):
        return ColumnStyle()
    if not isinstance(column, np.ndarray):
        gap = cells.texts[int(column.codes.argmin())].as_py() if column.codes.min() < 0 else ""
        return ColumnStyle.of_labels(column.categories, gap.removeprefix(LABEL_MARK))
    rows = sampled_rows(column)
    texts = [text.removeprefix(LABEL_MARK) for text in cells.texts.take(rows).to_pylist()]
    return ColumnStyle.of_cells(texts, column[rows])


def _slip_message(name: str, kind: str, text: str, line: int) -> str:
    return Hinted(
        f"Column {name!r} holds {kind}, but line {line} has {text[:40]!r}. Correct it, or make the column "
        "numeric, which takes it as missing, or categorical.",
        "Choose between --numeric-column and --categorical-column.",
    )


def _are_quoted_labels(marked: list[str]) -> bool:
    present = [text for text in marked if text not in MISSING_MARKS]
    measured = (
        len(present) > _MANY and all(is_number(text[1:]) for text in present) and "." in "".join(present)
    )
    return all(text.startswith(LABEL_MARK) for text in present) and not measured


def _folded_spelling(label: str) -> str:
    folded = " ".join(unicodedata.normalize("NFKC", label).casefold().removesuffix(".").split())
    return folded if len(folded) > 1 else label
