"""The rows of an Excel workbook's sheet, as text."""

import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from isgen.data.reader.content import ZIP_MARK, refusing_damage
from isgen.data.reader.grid import FileRow
from isgen.data.reader.limits import FileLimits
from isgen.data.reader.raw import FileLayout
from isgen.errors import InputError
from isgen.text import chosen

_FILLED_CELL = rb'<(?:\w+:)?c [^>]*?\br="%s"[^>]*(?<!/)>'
_COLUMN_OF_CELL = re.compile(_FILLED_CELL % rb"([A-Z]{1,9})\d+")
_ROW_OF_CELL = re.compile(_FILLED_CELL % rb"[A-Z]+(\d{1,12})")


def read_sheet(
    content: bytes, wanted: str | None, limits: FileLimits
) -> tuple[Iterator[FileRow], FileLayout]:
    """The sheet that is wanted, or else the largest."""
    if content.startswith(ZIP_MARK):
        _check_extent(content, limits)
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        names = tuple(each.name for each in sheets)
        visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        candidates = visible if wanted is None else [chosen(wanted, names, "sheet")]
        sheet = max(map(workbook.get_sheet_by_name, candidates), key=_size, default=None)
    except CalamineError as error:
        raise InputError(f"The workbook is damaged or encrypted ({error}).") from None
    if sheet is None or sheet.start is None:
        raise InputError("The sheet is empty.")
    return _records(sheet), FileLayout("Excel", sheet=sheet.name, sheets=names)


def _size(sheet: CalamineSheet) -> int:
    return sheet.height * sheet.width


def _check_extent(content: bytes, limits: FileLimits) -> None:
    """calamine allocates every cell up to the farthest, so one stray cell could exhaust the memory."""
    with refusing_damage(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
        for member in archive.infolist():
            xml = archive.read(member)  # This also refuses a member that is longer than it claims.
            if columns := set(_COLUMN_OF_CELL.findall(xml)):
                letters = max(columns, key=lambda name: (len(name), name))
                width = sum(26**place * (letter - 64) for place, letter in enumerate(reversed(letters)))
                limits.check_table(max(map(int, set(_ROW_OF_CELL.findall(xml))), default=0), width)


def _records(sheet: CalamineSheet) -> Iterator[FileRow]:
    for line, values in enumerate(sheet.iter_rows(), 1):
        cells = [
            repr(value).removesuffix(".0") if isinstance(value, float) else str(value) for value in values
        ]
        if any(map(str.strip, cells)):
            yield FileRow(line, cells)
