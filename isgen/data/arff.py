"""Read Weka's ARFF format, and KEEL's, which adds ranges and the lines @inputs and @outputs."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from isgen.data.raw import MISSING_MARKS, Column, RawTable, Record, as_numbers, columns_of, frame_of, is_text
from isgen.errors import InputError
from isgen.text import listed

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
CELL = re.compile(rf"(?:^|,)\s*({QUOTED}|[^,]*?)\s*(?=,|$)")
ATTRIBUTE = re.compile(rf"@attribute\s+({QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
BEFORE_COMMENT = re.compile(rf"(?:{QUOTED}|[^%]|(?<=\S)%)*")
ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Declaration(NamedTuple):
    name: str
    numeric: bool
    labels: tuple[str, ...] | None = None


def looks_like_arff(text: str) -> bool:
    first = next(_lines(text), (0, ""))[1]
    return first.lower().startswith(("@relation", "@attribute"))


def read_arff(text: str) -> RawTable:
    lines = _lines(text)
    declared, inputs, outputs = _header(lines)
    records = [_record(number, line, len(declared)) for number, line in lines]
    columns = [
        _typed(declaration, cells, records)
        for declaration, cells in zip(declared, columns_of(records, len(declared)), strict=True)
    ]
    names = [declaration.name for declaration in declared]
    frame = frame_of(names, columns)
    if len(outputs) > 1:
        raise InputError(f"The file declares several outputs, {listed(outputs)}, but a table has one class.")
    unused = [name for name in names if name not in inputs + outputs]
    if unused and inputs and outputs and set(inputs + outputs) <= set(names):
        note = f"Left out what the file lists as neither input nor output: {listed(unused)}."
        return RawTable(frame.drop(columns=unused), outputs[0], (note,))
    return RawTable(frame, outputs[0] if outputs else None)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that say something, without their comments."""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if "%" in line and (content := BEFORE_COMMENT.match(line)):
            line = content.group()
        if line := line.strip():
            yield number, line


def _header(lines: Iterator[tuple[int, str]]) -> tuple[list[Declaration], list[str], list[str]]:
    """The declared columns, inputs and outputs. Consumes the lines up to @data."""
    declared: list[Declaration] = []
    inputs: list[str] = []
    outputs: list[str] = []
    for number, line in lines:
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
            raise InputError(f"Expected @attribute or @data on line {number}, not {line[:40]!r}.")
    raise InputError("The file has no @data line.")


def _declaration(name: str, kind: str) -> Declaration:
    if kind.startswith("{") and kind.endswith("}"):
        return Declaration(name, False, tuple(dict.fromkeys(_labels(kind[1:-1]))))
    if kind.lower().startswith(("numeric", "real", "integer")):
        return Declaration(name, True)
    if kind.lower() == "string":
        return Declaration(name, False)
    raise InputError(f"Attribute {name!r} has the type {kind[:40]!r}. Use numeric, nominal or string.")


def _cells(line: str) -> list[str]:
    """The cells with their quotes, which tell the label '?' from a missing value."""
    if "'" in line or '"' in line:
        return CELL.findall(line)
    return [cell.strip() for cell in line.split(",")]


def _labels(line: str) -> list[str]:
    return [_unquoted(cell) for cell in _cells(line) if cell]


def _unquoted(cell: str) -> str:
    if not re.fullmatch(QUOTED, cell):
        return cell
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), cell[1:-1])


def _record(number: int, line: str, width: int) -> Record:
    if line.startswith("{"):
        raise InputError(f"The row on line {number} is sparse. Save the file as dense ARFF or as CSV.")
    cells = _cells(line)
    return Record(number, cells[:width] if cells[width:] == [""] else cells)


def _typed(declared: Declaration, cells: Sequence[str], records: Sequence[Record]) -> Column:
    if declared.numeric and (numbers := as_numbers(cells)) is not None:
        return numbers
    texts = {cell: _unquoted(cell) for cell in dict.fromkeys(cells)}
    if declared.numeric:
        if (numbers := as_numbers([texts[cell] for cell in cells])) is not None:
            return numbers
        stray, expected = next(cell for cell in texts if is_text(texts[cell])), "a number"
    else:
        labels = declared.labels or [text for cell, text in texts.items() if cell != "?"]
        code_of = {label: code for code, label in enumerate(dict.fromkeys(labels))}
        codes = {cell: -1 if cell == "?" else code_of.get(text, -1) for cell, text in texts.items()}
        strays = [cell for cell, code in codes.items() if code < 0 and cell not in MISSING_MARKS]
        if not strays:
            return pd.Categorical.from_codes([codes[cell] for cell in cells], pd.Index(list(code_of)))
        stray, expected = strays[0], "one of its declared labels"
    line = records[cells.index(stray)].line
    raise InputError(
        f"Attribute {declared.name!r} has {texts[stray]!r} on line {line}, which is not {expected}."
    )
