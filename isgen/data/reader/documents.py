"""Recognise a file that is a document, so that nobody is asked to correct it as a table."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from isgen.data.reader.text import Text

_MARKUP = {
    "a web page": re.compile(
        r"<(!doctype html|!--|(html|head|body|meta|table|div|p|h1)[\s>])", re.IGNORECASE
    ),
    "XML": re.compile(r"<(\?xml|svg)\b"),
    "a text document": re.compile(r"\{\\rtf"),
}
_OFFICE_MEMBERS = ("[Content_Types].xml", "META-INF/manifest.xml")
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 2000
_SENTENCE_END = re.compile(r"[^\W\d_]{2}(?:[.!?](?!\S)|[。！？])")  # noqa: RUF001 (Chinese and Japanese stops)
_BETWEEN_CELLS = re.compile(r"\S\t|[;|,](?!\s|$|\d{3}\b)")
"""In prose a space follows each comma, unless the comma groups digits."""


def not_a_table(kind: str) -> str:
    return f"The file is {kind}, not a table that isgen reads. Save its table as CSV, ARFF, xlsx or Parquet."


def is_office_document(members: Sequence[str]) -> bool:
    """Tell by a ZIP's members whether it is a file of Word, PowerPoint or LibreOffice."""
    return any(name in members for name in _OFFICE_MEMBERS)


def markup_kind(text: Text) -> str | None:
    """Name the kind of document that starts with this markup. A table may have tags in its cells."""
    lines = _first_lines(text)
    kind = next((kind for kind, start in _MARKUP.items() if lines and start.match(lines[0])), None)
    return None if _has_even_columns(lines) else kind


def is_prose(text: Text) -> bool:
    """Tell whether a text is mostly sentences, with few signs of columns."""
    lines = _first_lines(text)
    characters = "".join("".join(lines).split())
    rows = [bool(_BETWEEN_CELLS.search(line)) for line in lines]
    return (
        3 * sum(map(str.isalpha, characters)) > 2 * len(characters)
        and any(map(_SENTENCE_END.search, lines))
        and 4 * sum(rows) < len(lines)
        and not any(
            map(all, zip(rows, rows[1:], rows[2:], strict=False))
        )  # A table may follow a long preface.
        and not _has_even_columns(lines)
    )


def _first_lines(text: Text) -> list[str]:
    lines = islice(filter(None, map(str.strip, text.lines())), _SAMPLE_LINES)
    return [line[:_SAMPLE_CHARACTERS] for line in lines]


def _has_even_columns(lines: list[str]) -> bool:
    """Tell whether a separator occurs equally often in most lines, and not just at their ends."""
    counts = Counter((mark, line[:-1].count(mark)) for line in lines for mark in "\t;|," if mark in line[:-1])
    return max(counts.values(), default=0) > max(2, 0.75 * len(lines))
