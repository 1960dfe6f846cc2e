"""Bytes as lines of text."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, Self

import chardet

from isgen.data.reader.limits import MAX_LINES, MEGABYTE
from isgen.errors import InputError

_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_BLOCK = 2**16
_LONGEST_LINE = 16 * MEGABYTE
_NOT_TEXT = "The file is not a table that isgen reads. Save it as CSV, ARFF, xlsx or Parquet."


class Text(NamedTuple):
    content: bytes
    encoding: str

    @classmethod
    def of(cls, content: bytes, encoding: str | None = None) -> Self:
        if max(content.count(b"\n"), content.count(b"\r") // 2) > MAX_LINES:
            raise InputError(f"The file has more than {MAX_LINES:,} lines, which is the limit.")
        text = cls(content, encoding or _detected_encoding(content))
        if _CONTROL.search(content[:_BLOCK].decode(text.encoding, "replace")):
            raise InputError(_NOT_TEXT)
        return text

    def most_lines(self) -> int:
        """An upper bound, which is quick to find."""
        return self.content.count(b"\n") + self.content.count(b"\r") + 1

    def lines(self) -> Iterator[str]:
        """Decode the lines, with their ends and without the marks that some programs leave in a text."""
        return chain.from_iterable(io.StringIO(block, newline="") for block in self._blocks())

    def _blocks(self) -> Iterator[str]:
        stream = io.TextIOWrapper(io.BytesIO(self.content), self.encoding, newline="")
        try:
            while block := stream.read(_BLOCK) + stream.readline(_LONGEST_LINE):
                if len(block) == _BLOCK + _LONGEST_LINE:
                    raise InputError(f"The file has a line of over {_LONGEST_LINE:,} characters.")
                yield block.replace("\0", "").replace("\ufeff", "").removesuffix("\x1a")
        except UnicodeError:
            raise InputError(
                f"The text is not in {self.encoding}. Name its encoding with --encoding."
            ) from None


def _detected_encoding(content: bytes) -> str:
    # A table's first accented letter may stand in its last row, so all of it is examined.
    encoding = chardet.detect(
        content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content) + 1, compat_names=False
    )["encoding"]
    if encoding is None:
        raise InputError(_NOT_TEXT)
    return encoding
