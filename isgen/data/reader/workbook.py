"""The rows of an Excel workbook's sheet, as text. One unreadable sheet does not spoil the others."""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from uuid import uuid4

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from isgen._support.text import chosen
from isgen.data.reader.content import ZIP_MARK, refusing_damage
from isgen.data.reader.grid import FileRow
from isgen.data.reader.limits import MEGABYTE, FileLimits
from isgen.data.reader.reading import ReadingSoFar
from isgen.data.reader.trial_load import loads_within
from isgen.errors import Hinted, InputError

_FILLED_CELL = rb'<(?:\w+:)?c [^>]*?\br="%s"[^>]*(?<!/)>'
_COLUMN_OF_CELL = re.compile(_FILLED_CELL % rb"([A-Z]{1,9})\d+")
_ROW_OF_CELL = re.compile(_FILLED_CELL % rb"[A-Z]+(\d{1,12})")
_SHEET_OF_ONE_CELL = (
    '<worksheet><sheetData><row r="1"><c r="A1" t="inlineStr"><is><t>{}</t></is></c></row></sheetData>'
    "</worksheet>"
)
_SAMPLE_ROWS = 100
_MOST_MEMORY = 2048 * MEGABYTE


def read_sheet(
    content: bytes, wanted: str | None, limits: FileLimits, found: ReadingSoFar
) -> Iterator[FileRow]:
    """Read the sheet that is wanted, or else the largest that is visible and readable."""
    found.add(format="Excel")
    workbook = _Workbook(content, limits)
    found.add(sheets=workbook.worksheets, sheet=wanted)
    if wanted is None:
        return _within(limits, _records(_largest(workbook, found)))
    is_chart = wanted.casefold() in map(str.casefold, workbook.other_sheets)
    name = chosen(wanted, workbook.other_sheets if is_chart else workbook.worksheets, "sheet")
    found.add(sheet=name)
    return _within(limits, _records(workbook.sheet(name)))


def _within(limits: FileLimits, records: Iterator[FileRow]) -> Iterator[FileRow]:
    """A text that the file holds once counts for each cell that shows it."""
    size = 0
    for record in records:
        limits.check_unpacked(size := size + sum(map(len, record.cells)))
        yield record


class _Workbook:
    def __init__(self, content: bytes, limits: FileLimits) -> None:
        self._refusals: dict[str, str] = {}
        if content.startswith(ZIP_MARK):
            content, self._refusals = _screened(content, limits)
        if not loads_within(content, min(5 * limits.unpacked_bytes, _MOST_MEMORY)):
            raise InputError(limits.unpacks_too_far, limits.hint)
        try:
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        except CalamineError:
            raise InputError("The workbook is damaged or encrypted.") from None
        sheets = [each for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        self.worksheets = tuple(each.name for each in sheets)
        self.visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        self.other_sheets = [name for name in self._book.sheet_names if name not in self.worksheets]

    def sheet(self, name: str) -> CalamineSheet:
        if name in self.other_sheets:
            raise InputError(f"The sheet {name!r} holds a chart or a macro, not a table.")
        try:
            sheet = self._book.get_sheet_by_name(name)
        except CalamineError:
            raise InputError(f"The sheet {name!r} is damaged.") from None
        if sheet.start is None:
            raise _EmptySheetError(f"The sheet {name!r} is empty.")
        if refusal := self._refusals.get(str(next(sheet.iter_rows())[0])):
            raise InputError(f"The sheet {name!r} cannot be read. {refusal}")
        return sheet


class _EmptySheetError(InputError):
    """Unlike any other unreadable sheet, an empty one is passed over without a note."""


def _largest(workbook: _Workbook, found: ReadingSoFar) -> CalamineSheet:
    problems: dict[str, InputError] = {}

    def readable() -> Iterator[CalamineSheet]:
        for name in workbook.visible:
            try:
                yield workbook.sheet(name)
            except InputError as problem:
                problems[name] = problem

    sheet = max(readable(), key=lambda each: (_has_columns(each), each.height * each.width), default=None)
    serious = [name for name, problem in problems.items() if not isinstance(problem, _EmptySheetError)]
    if sheet is None:
        name = next(iter(serious or workbook.visible), None)
        found.add(sheet=name)
        raise problems[name] if name else InputError("The workbook has no visible sheet of cells.")
    found.add(sheet=sheet.name)
    if len(workbook.worksheets) > 1:
        found.note(
            Hinted(f"Read the largest readable sheet, {sheet.name!r}.", "Choose another with --sheet.")
        )
    found.note(*(str(problems[name]) for name in serious))
    return sheet


def _has_columns(sheet: CalamineSheet) -> bool:
    """Tell a table from a page of notes, which may well be longer."""
    rows = islice(_records(sheet), _SAMPLE_ROWS)
    return sum(sum(map(bool, row.cells)) > 1 for row in rows) > 1


def _screened(content: bytes, limits: FileLimits) -> tuple[bytes, dict[str, str]]:
    """Swap each sheet that must not be loaded for one that holds a key, and give each key's refusal.

    Only calamine knows which name belongs to which file in the archive, and so the key travels through it.
    """
    with refusing_damage(), zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = sorted(archive.infolist(), key=lambda member: (_is_sheet(member), member.file_size))
        refused, size = {}, 0
        for member in members:
            try:
                limits.check_unpacked(size := size + member.file_size)
                with refusing_damage():  # Reading also refuses a member that is longer than it claims.
                    _check_extent(archive.read(member), limits)
            except InputError as error:
                if not _is_sheet(member):
                    raise
                refused[member] = str(error)
        if not refused:
            return content, {}
        keys, screened = {member: uuid4().hex for member in refused}, io.BytesIO()
        with zipfile.ZipFile(screened, "w") as copy:
            for member in members:
                xml = _SHEET_OF_ONE_CELL.format(keys[member]) if member in keys else archive.read(member)
                copy.writestr(member.filename, xml)
        return screened.getvalue(), {keys[member]: refusal for member, refusal in refused.items()}


def _is_sheet(member: zipfile.ZipInfo) -> bool:
    return member.filename.rpartition("/")[0] == "xl/worksheets"


def _check_extent(xml: bytes, limits: FileLimits) -> None:
    """calamine allocates every cell up to the farthest, so one stray cell could exhaust the memory."""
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
