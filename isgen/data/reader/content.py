"""A file's content: unpacked, decoded, and refused if it is a document and no table."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, NamedTuple, Self

import chardet
from xopen import xopen

from isgen.data.reader.limits import MAX_LINES, MEGABYTE, ON_DISK, FileLimits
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
                f"The text is not in {self.encoding}.", "Name its encoding with --encoding."
            ) from None


def _detected_encoding(content: bytes) -> str:
    # A table's first accented letter may stand in its last row, so all of it is examined.
    encoding = chardet.detect(
        content, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(content) + 1, compat_names=False
    )["encoding"]
    if encoding is None:
        raise InputError(_NOT_TEXT)
    return encoding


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


ZIP_MARK = b"PK\3\4"
WORKBOOK_MEMBER = "xl/workbook.xml"


def file_content(path: str | Path) -> bytes:
    try:
        ON_DISK.check_file(Path(path).stat().st_size)
        with Path(path).open("rb") as file:
            return read_within(file, ON_DISK)  # A pipe has no size to check beforehand.
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None


def unpacked(content: bytes, limits: FileLimits) -> bytes:
    """The file inside gzip, bzip2, xz, zstd or a ZIP of one file. A workbook, also a ZIP, stays whole."""
    limits.check_file(len(content))
    with refusing_damage():
        if not content.startswith(ZIP_MARK):
            return read_within(xopen(io.BytesIO(content), "rb", threads=0), limits)
        archive = zipfile.ZipFile(io.BytesIO(content))
        if WORKBOOK_MEMBER in archive.namelist():
            return content
        if is_office_document(archive.namelist()):
            raise InputError(not_a_table("an office document"))
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        members = [name for name in archive.namelist() if not name.endswith("/") and "__MACOSX" not in name]
        if len(members) != 1:
            raise InputError(
                f"The file is an archive of {len(members)} files. Unpack it, or save it as CSV or xlsx."
            )
        return read_within(archive.open(members[0]), limits)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception:  # Each library of compression has errors of its own.
        raise InputError("The compressed file is damaged, incomplete or encrypted.") from None


def read_within(stream: IO[bytes], limits: FileLimits) -> bytes:
    content = io.BytesIO()
    while piece := stream.read(4 * MEGABYTE):
        content.write(piece)
        limits.check_unpacked(content.tell())
    return content.getvalue()
