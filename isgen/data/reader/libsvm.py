"""Read LIBSVM's sparse format: a class, and then pairs such as 3:0.5."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from itertools import islice

import pandas as pd

from isgen.data.reader.content import Text
from isgen.data.reader.limits import FileLimits
from isgen.data.reader.raw import RawTable
from isgen.data.reader.reading import ReadingSoFar
from isgen.errors import InputError

_ROW = re.compile(r"[^\s,;|]++(?:,\d++)*+(\s++(?:qid|\d++):[^\s:,;|]++)*+")
_LAST_INDEX = re.compile(r".*\s(\d{1,18}):")
_SAMPLE_LINES = 20


def looks_like_libsvm(text: Text) -> bool:
    rows = list(map(_ROW.fullmatch, islice(_rows(text), _SAMPLE_LINES)))
    return bool(rows and rows[0]) and 2 * sum(bool(row and row[1]) for row in rows) > len(rows)


def read_libsvm(text: Text, limits: FileLimits, found: ReadingSoFar) -> RawTable:
    found.add(format="LIBSVM")
    # Indexes rise along a row, so the last ones give the table's width before any value is parsed.
    widths = [int(last[1]) if (last := _LAST_INDEX.match(row)) else 0 for row in _rows(text)]
    limits.check_table(len(widths), max(widths) + 1)

    from sklearn.datasets import load_svmlight_file

    try:
        values, classes = load_svmlight_file(io.BytesIO("".join(text.lines()).encode()))
    except (ValueError, OverflowError):
        raise InputError(
            "The file looks like LIBSVM's format, but a line is not one number and then index:value "
            "pairs in rising order."
        ) from None
    rows, width = values.shape
    limits.check_table(rows, width + 1)
    frame = pd.DataFrame(values.toarray(), columns=[f"x{index + 1}" for index in range(width)], copy=False)
    return RawTable(frame.assign(**{"class": classes}))


def _rows(text: Text) -> Iterator[str]:
    return filter(None, (line.partition("#")[0].strip() for line in filter(str.strip, text.lines())))
