"""Bytes as lines of text."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple, Self

from isgen.data.reader.limits import MEGABYTE
from isgen.errors import InputError

UTF_8 = "utf-8"
WESTERN = "cp1252"
_USUAL = [WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "gb18030", "cp949", "cp950"]
_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_BEYOND_ASCII = re.compile(rb"[^,;\t\r\n]{0,40}[\x80-\xff][^,;\t\r\n]{0,80}")
_CONTROL = re.compile("[\x01-\x08\x0e-\x19]")
_SAMPLE_BYTES = 2**16
_LONGEST_LINE = 16 * MEGABYTE
_NOT_TEXT = "The file is not a table that isgen reads. Save it as CSV, ARFF, xlsx or Parquet."


class Text(NamedTuple):
    content: bytes
    encoding: str

    @classmethod
    def of(cls, content: bytes, encoding: str | None = None) -> Self:
        text = cls(content, encoding or _encoding(content))
        if _CONTROL.search(content[:_SAMPLE_BYTES].decode(text.encoding, "replace")):
            raise InputError(_NOT_TEXT)
        return text

    def lines(self) -> Iterator[str]:
        """Decode the lines, with their ends and without the marks that some programs leave in a text."""
        stream = io.TextIOWrapper(io.BytesIO(self.content), self.encoding, newline="")
        try:
            while line := stream.readline(_LONGEST_LINE):
                if len(line) == _LONGEST_LINE:
                    raise InputError(f"The file has a line of over {_LONGEST_LINE:,} characters.")
                yield line.replace("\0", "").removeprefix("\ufeff").removesuffix("\x1a")
        except UnicodeError:
            raise InputError(
                f"The text is not in {self.encoding}. Name its encoding with --encoding."
            ) from None


def _encoding(content: bytes) -> str:
    start = content[:_SAMPLE_BYTES]
    wide = start.count(0) > len(start) / 8
    if not wide and (content.isascii() or _is_utf_8(content)):
        return UTF_8
    from charset_normalizer import from_bytes

    # The numbers that fill a table would drown the few words that tell its encoding.
    telling = start if wide else b" ".join(dict.fromkeys(islice(_words(content), 5000)))
    fits = from_bytes(telling, cp_isolation=_WIDE if wide else _USUAL)
    if (best := fits.best()) is None:
        if wide:
            raise InputError(_NOT_TEXT)
        return WESTERN
    as_good = {name for fit in fits if fit.chaos <= best.chaos for name in fit.could_be_from_charset}
    return next((name for name in _USUAL if name in as_good), best.encoding.replace("_", "-"))


def _words(content: bytes) -> Iterator[bytes]:
    for line in io.BytesIO(content):
        if not line.isascii():
            yield from _BEYOND_ASCII.findall(line)


def _is_utf_8(content: bytes) -> bool:
    try:
        content.decode(UTF_8)
    except UnicodeDecodeError:
        return False
    return True
