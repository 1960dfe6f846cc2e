"""Split text into records, at whichever separator it uses."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from isgen.data.reader.cells import is_number
from isgen.data.reader.content import Text
from isgen.data.reader.grid import FileRow
from isgen.data.reader.limits import FileLimits
from isgen.errors import InputError

LABEL_MARK = "\0"
"""Starts a cell whose quotes say that it is a label, such as "1" or "NA"."""
_CANDIDATES = "\t;|, "
"""The rarer a mark is inside a value, the earlier it stands."""
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 1000, 2**18
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*')
_UNSPLIT = re.compile(r"[\t;|,]|\d +-?\d")
_QUOTED_WORD = re.compile(r'(?<![^,])"(?=[^",\r\n]+"(?![^,\r\n]))')
_ALL_QUOTED = re.compile(r'(?:"[^"]*"|[,\s])*')
_WORD = re.compile(r""""((?:[^"]|"")*)"(?!\S)|'([^']*)'(?!\S)|(\S+)""")


def separator_of(text: Text) -> str:
    """csv.Sniffer and CleverCSV both misread some files with decimal commas, such as "1,5 2,5 x"."""
    sample = list(_sample(text.lines()))
    if sample and (hint := _EXCEL_HINT.fullmatch(sample[0])):
        return hint[1]
    return max(_CANDIDATES, key=lambda separator: _fitness(sample, separator))


def records(text: Text, separator: str, *, mark_labels: bool = False) -> Iterator[FileRow]:
    """Split text into rows of cells, without blank rows and Markdown's fences."""
    lines = _with_labels_marked(text.lines()) if mark_labels and separator == "," else text.lines()
    for record in _split(lines, separator):
        first = record.cells[0] if record.cells else ""
        is_hint = record.line == 1 and first.startswith("sep=")
        if any(map(str.strip, record.cells)) and not first.startswith("```") and not is_hint:
            yield record


def check_size(
    text: Text, separator: str, limits: FileLimits, header_line: int | None, first_line: int, width: int
) -> None:
    """Refuse a table that is past a limit by counting its lines, which is far quicker than splitting them."""
    limits.check_rows(_row_lines(text, separator, header_line, first_line), width, at_most=text.most_lines())


def _row_lines(text: Text, separator: str, header_line: int | None, first_line: int) -> Iterator[str]:
    """Give the line on which each row of data starts."""
    has_value = re.compile(rf'[^\s"{re.escape(separator)}]').search
    header, in_quotes = None, False
    for number, line in enumerate(text.lines(), 1):
        if number == header_line:
            header = line.rstrip()
        if number < first_line:
            continue
        if not in_quotes and has_value(line) and line.rstrip() != header and not line.startswith("```"):
            yield line
        if separator != " " and '"' in line:
            in_quotes = _ends_in_quotes(line, separator, started_in_quotes=in_quotes)


def _ends_in_quotes(line: str, separator: str, *, started_in_quotes: bool) -> bool:
    """Tell whether a cell goes on in the next line. A quote inside a cell, as in 5" disk, opens nothing."""
    if line.count('"') % 2 == 0:
        return started_in_quotes
    mark = re.escape(separator)
    return not started_in_quotes and bool(re.search(rf'(?:^|{mark}) *"(?:[^"]|"")*+$', line))


def _sample(lines: Iterable[str]) -> Iterator[str]:
    size = 0
    for count, line in enumerate(islice(filter(str.strip, lines), _SAMPLE_LINES)):
        yield line
        size += len(line)
        if size > _SAMPLE_CHARACTERS and count > 10:
            return


def _fitness(lines: list[str], separator: str) -> tuple[bool, bool, int]:
    """Whether most lines have one width, whether the cells then look whole, and how many lines agree."""
    rows: list[list[str]] = []
    with suppress(InputError):
        rows.extend(record.cells for record in _split(lines, separator))
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    if not widths:
        return False, False, int(separator == ",")
    whole = [all(is_number(cell) for cell in cells[:30] if _UNSPLIT.search(cell)) for cells in rows[:50]]
    return 2 * widths.total() >= len(rows), 2 * sum(whole) > len(whole), max(widths.values())


def _split(lines: Iterable[str], separator: str) -> Iterator[FileRow]:
    if separator == " ":
        for number, line in enumerate(lines, 1):
            if line.isspace():
                continue
            quoted = '"' in line or "'" in line
            words = ("".join(word).replace('""', '"') for word in _WORD.findall(line)) if quoted else None
            yield FileRow(number, line.split() if words is None else list(words))
        return
    # The csv module would refuse a space between a closing quote and the separator.
    after_quote = re.compile(f'(?<=[^{re.escape(separator)}"]") +(?={re.escape(separator)}|[\\r\\n]|$)')
    lines = (after_quote.sub("", line) if '" ' in line else line for line in lines)
    reader, line_number = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            if any(cells):
                yield FileRow(line_number, cells)
            line_number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"Check the quotes on line {line_number}: it is not valid CSV ({error}).") from None


def _with_labels_marked(lines: Iterator[str]) -> Iterator[str]:
    """Mark quoted cells as labels, unless the file quotes its header or every value."""
    start = list(islice(lines, 20))
    filled = [line.strip() for line in start if line.count(",") and line.strip(", \r\n")]
    if len(filled) < 2 or filled[0].endswith('"') or _ALL_QUOTED.fullmatch(filled[-1]):
        return chain(start, lines)
    return (_QUOTED_WORD.sub(f'"{LABEL_MARK}', line) if '"' in line else line for line in chain(start, lines))
