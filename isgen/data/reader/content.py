"""A file's bytes, unpacked if they are compressed, and never more of them than the limits allow."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from xopen import xopen

from isgen.data.reader.documents import is_office_document, not_a_table
from isgen.data.reader.limits import MEGABYTE, ON_DISK, FileLimits
from isgen.errors import InputError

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
