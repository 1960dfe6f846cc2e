"""However a table is saved, it reads back the same."""

import bz2
import csv
import gzip
import io
import lzma
import random
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from isgen.data import ReadOptions, from_frame, inspect, read_dataset, read_file
from isgen.data.reader import limits, read
from isgen.errors import InputError
from tests.needs import reference

WORDS = ["red", "dark blue", "grün", "café crème", 'say "hi"', "a,b", "x;y", "<b>", "type 1", "it's"]
PLAIN = ReadOptions()


def random_frame(chance):
    rng = np.random.default_rng(chance.getrandbits(32))
    rows = chance.randint(30, 80)
    columns = {"size (mm)": rng.normal(size=rows).round(chance.choice([1, 2, 5])) + 0.0}
    for index in range(chance.randint(0, 5)):
        kind = chance.choice(["real", "count", "label"])
        values = {
            "real": rng.normal(size=rows) * 10.0 ** chance.randint(-8, 8),
            "count": rng.integers(-5, 50, rows).astype(float),
            "label": rng.choice(chance.sample(WORDS, 3), rows).astype(object),
        }[kind]
        values[rng.integers(1, rows, chance.randint(0, 3))] = np.nan
        columns[f"{kind} {index}"] = values
    return pd.DataFrame(columns).assign(**{"class": np.resize(["yes", "no", "peut-être"], rows)})


def saved(frame, chance):
    """The file, and whether it has a header."""
    separator = chance.choice(",;\t| ")
    decimal = chance.choice(".,")
    gap = chance.choice(["?", "NA", "N/A", "nan", "NULL"] + [""] * (separator != " "))

    def cell(value):
        if isinstance(value, str):
            return value
        return gap if np.isnan(value) else repr(value).removesuffix(".0").replace(".", decimal)

    rows = [list(map(cell, row)) for row in frame.to_numpy(object)]
    if header := chance.random() < 0.7:
        rows.insert(0, list(frame.columns))
        if chance.random() < 0.3:
            rows = [[str(index) if index else "id", *row] for index, row in enumerate(rows)]
    if separator != " " and chance.random() < 0.3:
        rows = [[*row, ""] for row in rows]
    if separator != " " and chance.random() < 0.3:
        rows = [[f" {value} " for value in row] for row in rows]
    for _ in range(chance.randint(0, 2)):
        rows.insert(chance.randrange(len(rows)), [])
    if chance.random() < 0.3:
        rows[:0] = [
            ["Survey"] + [""] * (len(rows[-1]) - 1) * (separator != " " and chance.random() < 0.5),
            [],
        ]
    text = io.StringIO()
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = chance.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
    content = text.getvalue().encode(encoding)
    return (
        chance.choice([bytes, bytes, gzip.compress, bz2.compress, lzma.compress])(content),
        header,
        encoding,
    )


def assert_same(found, expected, names=True):
    np.testing.assert_array_equal(found.values, expected.values)
    np.testing.assert_array_equal(found.y, expected.y)
    assert found.classes == expected.classes
    assert [each.labels for each in found.attributes] == [each.labels for each in expected.attributes]
    assert not names or found.attributes == expected.attributes


@pytest.mark.parametrize("seed", range(300))
def test_a_random_table_in_a_random_dialect_reads_back(seed):
    chance = random.Random(seed)
    frame = random_frame(chance)
    content, header, encoding = saved(frame, chance)
    found, expected = read_file(content, PLAIN), from_frame(frame)
    if encoding == "cp1252":  # A few words cannot tell one code page from another.
        np.testing.assert_array_equal(np.c_[found.values, found.y], np.c_[expected.values, expected.y])
        found = read_file(content, ReadOptions(encoding=encoding))
    assert_same(found, expected, names=header)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("seed", range(10))
def test_a_workbook_reads_like_its_table(seed):
    frame = (
        random_frame(random.Random(seed))
        .round(9)
        .map(lambda v: float(f"{v:.12g}") if type(v) is float else v)
    )
    rows = [
        [None, *(None if pd.isna(v) else v for v in row)] for row in [frame.columns, *frame.to_numpy(object)]
    ]
    content = workbook(Notes=[["Read me", "first"]], Data=[["Survey"], [], *rows])
    assert_same(read_file(content, PLAIN), from_frame(frame))


def test_a_workbook_with_bytes_missing_is_refused():
    content = workbook(Data=[["a", "class"], [1, "x"], [2, "y"]])
    with pytest.raises(InputError, match="damaged"):
        read_file(content[:10] + content[20:], PLAIN)


def test_a_sheet_can_be_chosen_and_a_slip_has_its_row():
    slip = [[], ["a", "class"], *([index + 0.5, "xy"[index % 2]] for index in range(12)), ["3.o", "x"]]
    content = workbook(Small=[["a", "class"], [1, "x"], [2, "y"]], Large=slip)
    assert read_file(content, ReadOptions(sheet="small")).n_rows == 2
    with pytest.raises(InputError, match=r"line 15 has '3\.o'"):
        read_file(content, PLAIN)
    with pytest.raises(InputError, match="Choose from Small, Large"):
        read_file(content, ReadOptions(sheet="Other"))


@pytest.mark.parametrize(
    ("encoding", "labels"),
    [
        ("cp1252", ["größer", "été"]),
        ("cp1252", ["Zürich", "Genève"]),
        ("cp1252", ["São Paulo", "Brasília"]),
        ("cp1255", ["חיפה", "ירושלים"]),
        ("cp1251", ["красный цвет", "зелёный цвет"]),
        ("cp932", ["東京", "大阪と名古屋"]),
        ("cp1250", ["příliš žluťoučký", "úpěl ďábelské"]),
        ("utf-8", ["😀", "€"]),
    ],
)
def test_windows_encodings(encoding, labels):
    text = "a,class\n" + "".join(f"{row}.5,{labels[row % 2]}\n" for row in range(20))
    assert list(read_file(text.encode(encoding), PLAIN).classes) == labels


def test_the_accented_labels_show_a_wrong_guess_and_its_correction():
    text = "a,class\n" + "".join(f"{row}.5,{['赤い色', '緑の色'][row % 2]}\n" for row in range(20))
    guessed = inspect(text.encode("cp932"))
    assert guessed.accented == guessed.dataset.classes
    assert inspect(text.encode("cp932"), "", ReadOptions(encoding="cp932")).accented == ("赤い色", "緑の色")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accented_labels_are_found_in_the_last_rows(encoding):
    text = "a,city,class\n" + "1,Bern,x\n2,Basel,y\n" * 20_000 + "3,Genève,x\n4,Zürich,y\n"
    assert inspect(text.encode(encoding)).accented == ("Genève", "Zürich")


def test_sparse_arff_leaves_out_zeros_and_first_labels():
    head = "@relation r\n@attribute a numeric\n@attribute b {'u, \\'w', v}\n@attribute c {p, q}\n@data\n"
    sparse = head + "{0 1.5, 2 q}\n{}\n{1 v}\n{0 ?, 1 'u, \\'w', 2 q}\n"
    dense = head + "1.5,'u, \\'w',q\n0,'u, \\'w',p\n0,v,p\n?,'u, \\'w',q\n"
    assert_same(read_file(sparse.encode(), PLAIN), read_file(dense.encode(), PLAIN))


def test_the_preview_tells_what_was_done_and_can_be_corrected():
    content = b"Survey\nid;size;code;site;kind\n" + b"".join(
        b"%d;%d,5;%d;7;%s\n" % (row, row % 7, row % 3, b"ab"[row % 2 : row % 2 + 1]) for row in range(12)
    )
    reading = inspect(content, "survey.csv")
    assert (reading.separator, reading.decimal, reading.header, reading.class_column) == (
        ";",
        ",",
        True,
        "kind",
    )
    assert [each.reason or each.role for each in reading.columns] == [
        *("a row index", "attribute", "attribute", "constant", "class")
    ]
    assert reading.first_rows[1] == ("1", "1.5", "1", "7", "b")
    options = ReadOptions(class_column="code", numeric=("id",), dropped=("size",))
    corrected = inspect(content, "survey.csv", options).dataset
    assert ([each.name for each in corrected.attributes], corrected.n_classes) == (["id", "kind"], 3)
    assert "no column named 'colour'" in inspect(content, "", ReadOptions(dropped=("colour",))).problem


def test_a_slip_can_be_taken_as_missing_or_as_a_label():
    content = b"a,class\n" + b"".join(b"%d.5,%d\n" % (row % 5, row % 2) for row in range(20)) + b"about 3,1\n"
    assert "line 22" in inspect(content).problem
    assert np.isnan(read_file(content, ReadOptions(numeric=("a",))).values[-1, 0])
    assert read_file(content, ReadOptions(categorical=("a",))).label_counts.tolist() == [6]


def test_the_stated_sizes_are_read(tmp_path):
    path, rng = tmp_path / "table.csv", np.random.default_rng(0)
    for rows, attributes, classes in [(200_000, 2, 1000), (30, 10_000, 2)]:
        X = rng.integers(100, size=(rows, attributes))
        pd.DataFrame(X).add_prefix("a").assign(label=np.arange(rows) % classes).to_csv(path, index=False)
        dataset = read_dataset(path)
        np.testing.assert_array_equal(dataset.values, X)
        assert dataset.n_classes == classes


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", content)
    return packed.getvalue()


@pytest.mark.parametrize("compress", [gzip.compress, zipped])
def test_a_small_archive_of_too_much_is_refused(compress, monkeypatch):
    monkeypatch.setattr(read, "UPLOADED", limits.UPLOADED._replace(unpacked_bytes=2**20))
    assert read_file(compress(b"a,class\n1,x\n2,y\n"), PLAIN).n_rows == 2
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read_file(compress(b"1,x\n" * 2**19), PLAIN)


def test_what_is_past_a_limit_is_refused(tmp_path):
    far = openpyxl.Workbook()
    far.active["A1"] = far.active["XFD1048576"] = 1
    far.save(tmp_path / "far.xlsx")
    with (tmp_path / "large.csv").open("wb") as large:
        large.truncate(2**30 + 1)
    sparse = "".join(f"@attribute a{index} numeric\n" for index in range(10_000)) + "@data\n" + "{}\n" * 10**5
    many_classes = "a,class\n" + "".join(f"{row % 7},c{row % 2001}\n" for row in range(9000))
    for source, message in [
        (tmp_path / "far.xlsx", "cells"),
        (tmp_path / "large.csv", "larger than 1 GB"),
        (bytes(50 * 2**20 + 1), "larger than 50 MB.*isgen datasets add"),
        (sparse.encode(), "cells"),
        (b"1," * 100_001 + b"x\n", "100,000 attributes"),
        (b"a,class" + b"\n" * 5_000_000 + b"1,x\n2,y\n", "4,200,000 lines"),
        (many_classes.encode(), "2,000 classes"),
    ]:
        with pytest.raises(InputError, match=message):
            read_file(source, PLAIN)


def test_every_reference_file_loads():
    for path in reference("datasets").iterdir():
        dataset = read_dataset(path)
        assert dataset.n_rows > 40, path.name
        assert 2 <= dataset.n_classes <= 19, path.name
