"""Whatever stops the reader, what it had found stays in the Reading."""

import io
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference

from isgen.data import ReadOptions, inspect
from isgen.data.reader import limits, read

TABLE = [["a", "class"], [1, "x"], [2, "y"]]
SHEETS = ("Other", "Data")


def workbook(other, *, data=TABLE, edit=lambda xml: xml):
    """``other`` maps cells to values, and ``edit`` changes that sheet's XML."""
    book = openpyxl.Workbook()
    book.active.title = "Other"
    for cell, value in other.items():
        book.active[cell] = value
    sheet, chart = book.create_sheet("Data"), BarChart()
    for row in data:
        sheet.append(row)
    chart.add_data(Reference(sheet, 1, 1, 1, 3))
    book.create_chartsheet("Chart").add_chart(chart)
    saved, edited = io.BytesIO(), io.BytesIO()
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(edited, "w") as new:
        for name in old.namelist():
            new.writestr(
                name, edit(old.read(name)) if name.endswith("ksheets/sheet1.xml") else old.read(name)
            )
    return edited.getvalue()


LARGER = {f"{column}{row}": 7654321 for column in "ABC" for row in range(1, 9)}
UNREADABLE = {
    "is empty": lambda: workbook({}),
    "single column": lambda: workbook({f"A{row}": "A remark" for row in range(1, 30)}),
    "50,000,000 cells": lambda: workbook({"A1": 1, "XFD1048576": 1}),
    "'Other' is damaged": lambda: workbook(LARGER, edit=lambda xml: xml[: len(xml) // 2]),
    "damaged, incomplete": lambda: workbook(LARGER).replace(b"7654321", b"7654322"),
}


@pytest.mark.parametrize("cause", UNREADABLE)
def test_an_unreadable_sheet_spoils_no_other(cause):
    content = UNREADABLE[cause]()
    asked = inspect(content, "", ReadOptions(sheet="other"))
    assert (asked.format, asked.sheet, asked.sheets, asked.dataset) == ("Excel", "Other", SHEETS, None)
    assert cause in asked.problem
    unasked = inspect(content)
    assert (unasked.sheet, unasked.sheets, unasked.dataset.n_rows) == ("Data", SHEETS, 2)
    may_hold_the_table = cause not in ("is empty", "single column")
    assert (asked.problem in unasked.notes) == may_hold_the_table


def test_a_sheet_that_unpacks_to_too_much_spoils_no_other(monkeypatch):
    monkeypatch.setattr(read, "UPLOADED", limits.UPLOADED._replace(unpacked_bytes=2**20))
    reading = inspect(workbook(LARGER, edit=lambda xml: xml + b" " * 2**20))
    assert (reading.sheet, reading.sheets, reading.dataset.n_rows) == ("Data", SHEETS, 2)
    assert "'Other' cannot be read. The file unpacks to more than 1 MB" in reading.notes[1]


@pytest.mark.parametrize(
    ("wanted", "sheet", "cause"),
    [("chart", "Chart", "holds a chart"), ("Gone", "Gone", "no sheet 'Gone'"), (None, "Other", "is empty")],
)
def test_the_sheets_are_listed_when_there_is_nothing_to_read(wanted, sheet, cause):
    reading = inspect(workbook({}, data=[]), "", ReadOptions(sheet=wanted))
    assert (reading.sheet, reading.sheets) == (sheet, SHEETS)
    assert cause in reading.problem


def columns(reading):
    return [(each.name, each.kind, each.role) for each in reading.columns]


def test_a_short_row_keeps_the_layout_and_the_columns():
    content = "Survey\nsize;site;größe;kind\n1,5;n;2;a\n2,5;s;3;b\n3,5;s\n".encode("cp1252")
    reading = inspect(content, "", ReadOptions(decimal="comma", dropped=("site",), categorical=("größe",)))
    assert "line 5 has 2 values" in reading.problem
    layout = reading.format, reading.encoding, reading.separator, reading.decimal, reading.header
    assert layout == ("CSV", "cp1252", ";", ",", True)
    assert columns(reading) == [
        ("size", "numeric", "attribute"),
        ("site", "categorical", "dropped"),
        ("größe", "categorical", "attribute"),
        ("kind", "categorical", "class"),
    ]
    assert reading.first_rows == (("1,5", "n", "2", "a"), ("2,5", "s", "3", "b"))
    assert reading.accented == ("größe",)
    assert "Skipped 1 line" in reading.notes[1]


@pytest.mark.parametrize(
    ("content", "options", "found"),
    [
        (b"a;class\n1;x\n", {"separator": "tab"}, ("CSV", "ascii", "\t")),
        (b'a,class\n1,x\n2,"y\n', {}, ("CSV", "ascii", ",")),
        (b"a,class\n1,\xe9\n", {"encoding": "utf-8"}, (None, "utf-8", None)),
        (b"@relation r\n@attribute a numeric\n", {}, ("ARFF", "ascii", None)),
        (b"PAR1\x15 and no more", {}, ("Parquet", None, None)),
    ],
)
def test_an_early_problem_keeps_the_format(content, options, found):
    reading = inspect(content, "", ReadOptions(**options))
    assert reading.problem
    assert (reading.format, reading.encoding, reading.separator) == found


def test_declared_columns_outlast_a_bad_cell():
    keel = b"@relation r\n@attribute c {p, q}\n@attribute a real\n@inputs a\n@outputs c\n@data\np,1\nq,one\n"
    reading = inspect(keel)
    assert "'one' on line 8" in reading.problem
    assert columns(reading) == [("c", "categorical", "class"), ("a", "numeric", "attribute")]
    reading = inspect(pd.DataFrame({"a": [1, 2], "class": [[1], [2]]}).to_parquet())
    assert "holds lists" in reading.problem
    assert columns(reading) == [("a", "numeric", "attribute"), ("class", "categorical", "class")]
