"""Read Weka's ARFF format, and KEEL's, which adds ranges and the lines @inputs and @outputs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile, islice
from typing import NamedTuple

import numpy as np
import pandas as pd

from isgen._support.text import counted, listed
from isgen.data.names import distinct_names
from isgen.data.reader.cells import MISSING_MARKS, days_note, number, written_days
from isgen.data.reader.content import Text
from isgen.data.reader.grid import Cells, FileRow, Grid
from isgen.data.reader.limits import FileLimits
from isgen.data.reader.raw import Column, RawTable, frame_of
from isgen.data.reader.reading import ReadingSoFar
from isgen.errors import InputError

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
CELL = re.compile(rf"(?:^|,)\s*({QUOTED}|[^,]*?)\s*(?=,|$)")
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|[^%]|(?<=\S)%)*")
SPARSE_CELL = re.compile(rf"\s*(\d{{1,9}})\s+({QUOTED}|[^,]*?)\s*(?:,|$)")
WORD = re.compile(rf"{QUOTED}|[^\s,]+")
LABELS = re.compile(r"\{(.*)\}[^}]*")
WEIGHT = re.compile(r"[,\s]\{\s*[-+.\deE]+\s*\}$")
FIRST_LABEL = "\0"
"""Stands for the label that a sparse row leaves out, which may be long."""
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Declaration(NamedTuple):
    name: str
    numeric: bool
    labels: tuple[str, ...] | None = None
    is_date: bool = False


def looks_like_arff(text: Text) -> bool:
    first = next(_lines(filter(str.strip, text.lines())), (0, ""))[1]
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(text: Text, limits: FileLimits, found: ReadingSoFar) -> RawTable:
    found.add(format="ARFF")
    lines = _lines(text.lines())
    declared, inputs, outputs = _header(lines)
    found.add(format="KEEL" if inputs or outputs else "ARFF", class_column=next(iter(outputs), None))
    limits.check_table(0, len(declared))
    found.add_columns((each.name, each.numeric) for each in declared)
    if len(outputs) > 1:
        raise InputError(f"The file declares several outputs, {listed(outputs)}, but a table has one class.")
    rows = dropwhile(lambda line: not line[1].lower().startswith("@data"), _lines(text.lines()))
    limits.check_rows(islice(rows, 1, None), len(declared), at_most=text.most_lines())
    names, notes = distinct_names(declaration.name for declaration in declared)
    grid = Grid.of(_records(lines, declared, notes), len(declared), limits)
    frame = frame_of(names, [_typed(each, grid.column(index), notes) for index, each in enumerate(declared)])
    table = RawTable(frame, outputs[0] if outputs else None, tuple(notes), lines=grid.lines)
    used = {*inputs, *outputs}
    if (unused := [name for name in names if name not in used]) and inputs and outputs and used <= set(names):
        note = f"Left out what the file lists as neither input nor output: {listed(unused)}."
        return table._replace(left_out=dict.fromkeys(unused, "not an input"), notes=(*notes, note))
    return table


def _records(
    lines: Iterable[tuple[int, str]], declared: list[Declaration], notes: list[str]
) -> Iterator[FileRow]:
    defaults = [_sparse_default(declaration) for declaration in declared]
    weighted = 0
    for at, line in lines:
        if line.endswith("}") and (weight := WEIGHT.search(line)):
            line, weighted = line[: weight.start()].rstrip().removesuffix(",").rstrip(), weighted + 1
        cells = _sparse(at, line, defaults) if line.startswith("{") else _cells(line)
        if len(cells) < len(declared) and len(words := WORD.findall(line)) == len(declared):
            cells = words  # Weka parts values at spaces and tabs too.
        yield FileRow(at, cells)
    if weighted:
        notes.append(f"Ignored the weights of {counted(weighted, 'row')}: every row counts once.")


def _lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines that say something, without their comments."""
    for at, line in enumerate(lines, 1):
        if "%" in line and (content := BEFORE_COMMENT.match(line)):
            line = content.group()
        if line := line.strip():
            yield at, line


def _header(lines: Iterator[tuple[int, str]]) -> tuple[list[Declaration], list[str], list[str]]:
    """The declared columns, inputs and outputs. Consumes the lines up to @data."""
    declared: list[Declaration] = []
    inputs: list[str] = []
    outputs: list[str] = []
    for at, line in lines:
        keyword = line.split()[0].lower()
        if keyword == "@data":
            return declared, inputs, outputs
        if keyword in ("@input", "@inputs"):
            inputs = _labels(line[len(keyword) :])
        elif keyword in ("@output", "@outputs"):
            outputs = _labels(line[len(keyword) :])
        elif match := ATTRIBUTE.fullmatch(line):
            declared.append(_declaration(_unquoted(match[1]), match[2]))
        elif keyword != "@relation":
            raise InputError(f"Expected @attribute or @data on line {at}, not {line[:40]!r}.")
    raise InputError("The file has no @data line.")


def _declaration(name: str, kind: str) -> Declaration:
    if nominal := LABELS.fullmatch(kind):
        # Weka parts labels at spaces too, where other programs leave a label with a space unquoted.
        by_comma, by_space = _labels(nominal[1]), list(map(_unquoted, WORD.findall(nominal[1])))
        labels = by_space + by_comma if len(by_comma) == 1 else by_comma + by_space
        return Declaration(name, False, tuple(dict.fromkeys(labels)))
    if kind.lower().startswith(("numeric", "real", "integer")):
        return Declaration(name, True)
    if kind.lower().startswith(("string", "date")):
        return Declaration(name, False, is_date=kind.lower().startswith("date"))
    raise InputError(f"Attribute {name!r} has the type {kind[:40]!r}. Use numeric, nominal or string.")


def _cells(line: str) -> list[str]:
    """Split a line into cells, keeping the quotes that tell the label '?' from a missing value."""
    if "'" in line or '"' in line:
        return CELL.findall(line)
    return line.split(",")


def _labels(line: str) -> list[str]:
    return [_unquoted(cell) for cell in map(str.strip, _cells(line)) if cell]


def _unquoted(cell: str) -> str:
    if not re.fullmatch(QUOTED, cell):
        return cell
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), cell[1:-1])


def _sparse_default(declared: Declaration) -> str:
    """Give the value that a sparse row means by leaving one out: zero, or the first label."""
    return FIRST_LABEL if declared.labels else "0" if declared.numeric else "?"


def _sparse(at: int, line: str, defaults: list[str]) -> list[str]:
    cells, pairs, start = defaults.copy(), line[1:-1].rstrip(), 0
    while start < len(pairs) and (pair := SPARSE_CELL.match(pairs, start)) and int(pair[1]) < len(cells):
        cells[int(pair[1])], start = pair[2], pair.end()
    if start < len(pairs) or not line.endswith("}"):
        raise InputError(
            f"The sparse row on line {at} must pair indexes below {len(cells)} with values, in braces."
        )
    return cells


def _typed(declared: Declaration, cells: Cells, notes: list[str]) -> Column:
    if declared.numeric and (numbers := cells.plain_numbers()) is not None:
        return numbers
    written, rows = cells.distinct()
    texts = [
        declared.labels[0] if declared.labels and cell == FIRST_LABEL else _unquoted(cell) for cell in written
    ]
    column: Column
    if declared.is_date and (days := written_days(declared.name, texts)) is not None:
        column, unread, expected = days[rows], np.isnan(days), "a date"
        notes.append(days_note(declared.name, days))
    elif declared.numeric:
        values = np.array([number(text) for text in texts], dtype=np.float64)
        column, unread, expected = values[rows], np.isnan(values), "a number"
    else:
        labels = declared.labels or [text for cell, text in zip(written, texts, strict=True) if cell != "?"]
        code_of = {label: code for code, label in enumerate(dict.fromkeys(labels))}
        pairs = zip(written, texts, strict=True)
        codes = np.array([-1 if cell == "?" else code_of.get(text, -1) for cell, text in pairs])
        column = pd.Categorical.from_codes(codes[rows], pd.Index(list(code_of)))
        unread, expected = codes < 0, "one of its declared labels"
    for index in np.flatnonzero(unread):
        if texts[index] not in MISSING_MARKS:
            raise InputError(
                f"Attribute {declared.name!r} has {texts[index][:40]!r} on line "
                f"{cells.line_of(written[index])}, which is not {expected}."
            )
    return column
