"""Small files that stand for huge tables, read by a process that may have 4 GB."""

import bz2
import gzip
import io
import lzma
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

import isgen
from isgen.data import ReadOptions, read_file
from isgen.data.reader import read
from isgen.data.reader.limits import UPLOADED
from isgen.errors import InputError
from isgen.space.metadata import read_metadata

pytestmark = pytest.mark.slow

UPLOAD = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**32, 2**32))
from isgen.data import inspect
reading = inspect(sys.stdin.buffer.read())
print(reading.problem or reading.dataset.values.shape)
"""


def uploaded(content):
    return subprocess.run(
        [sys.executable, "-c", UPLOAD], input=content, capture_output=True, check=True
    ).stdout.decode()


def workbook_of_long_texts(rows):
    book, small, large = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["a" * 32_000, "b" * 32_000])
    book.save(small)
    row = '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>'
    with zipfile.ZipFile(small) as source, zipfile.ZipFile(large, "w", zipfile.ZIP_DEFLATED) as copy:
        members = {name: source.read(name) for name in source.namelist()} | {
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{row * rows}</sheetData></worksheet>",
            "xl/sharedStrings.xml": f"<sst>{''.join(f'<si><t>{c * 32_000}</t></si>' for c in 'ab')}</sst>",
        }
        for name, content in members.items():
            copy.writestr(name, content)
    return large.getvalue()


@pytest.mark.parametrize("rows", [200_000, 6_000])
def test_a_workbook_of_shared_long_texts_is_refused(rows):
    assert "unpacks to more than 250 MB" in uploaded(workbook_of_long_texts(rows))


def test_a_long_default_label_is_held_once():
    head = f"@attribute a {{{'x' * 500_000},y}}\n@attribute b real\n@attribute class {{p,q}}\n@data\n"
    assert "(60000, 2)" in uploaded((head + "{}\n{1 2,2 q}\n{0 y}\n" * 20_000).encode())


def test_blank_lines_keep_their_numbers():
    with pytest.raises(InputError, match="line 1000004 has 1 value"):
        read_file(b"a,class\n1,x\n2,y" + b"\n" * 1_000_001 + b"3\n", ReadOptions())


def test_a_metadata_upload_unpacks_within_its_limit():
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        read_metadata(gzip.compress(b"1,2\n" * 2**20), limits=UPLOADED._replace(unpacked_bytes=2**20))


ROWS = 1200
FORMS = {
    "CSV": ("a,b,class\n", "1,2,x\n3,4,y\n"),
    "no header": ("", "1,2,x\r3,4,y\r"),
    "titles and blanks": ("Survey\n\na;b;class\nmm;kg;\n", "1;2;x\r\n;;\r\n\r\n3;4;y\r\n"),
    "joined files": ("", "a,b,class\n1,2,x\n3,4,y\n"),
    "spaces": ("a b class\n", '1 5" x\n3 4" y\n'),
    "cells of several lines": ("a,b,class\n", '1,"p,q,r\ns,""t"",u\nv",x\n3,5" disk,y\n'),
    "ARFF": (
        "@attribute a real\n@attribute b real\n@attribute c {x,y}\n@data\n",
        "1,2,x\n% Next\n {0 3, 2 y}\n",
    ),
    "JSON Lines": ("", '{"a": 1, "b": 2, "class": "x"}\n\n{"a": 3, "b": 4, "class": "y"}\n'),
    "LIBSVM": ("# Survey\n", "0 1:1 2:2 # 9:9\n1 1:3\n"),
}


@pytest.fixture
def few_cells(monkeypatch):
    monkeypatch.setattr(read, "UPLOADED", UPLOADED._replace(cells=3 * ROWS))


@pytest.mark.usefixtures("few_cells")
@pytest.mark.parametrize("form", FORMS)
def test_a_table_at_the_cell_limit_is_read(form):
    head, two_rows = FORMS[form]
    assert read_file((head + two_rows * (ROWS // 2)).encode(), ReadOptions()).n_rows == ROWS


@pytest.mark.usefixtures("few_cells")
@pytest.mark.parametrize("compress", [bytes, gzip.compress, bz2.compress, lzma.compress])
@pytest.mark.parametrize("form", FORMS)
def test_a_table_past_the_cell_limit_is_refused_before_its_rows_are_parsed(form, compress):
    head, two_rows = FORMS[form]
    # Parsing would stop at the row that is too many, and complain of its form.
    text = head + two_rows * (ROWS // 2 - 1) + "broken\n" + two_rows
    with pytest.raises(InputError, match="more than 3,600 cells"):
        read_file(compress(text.encode()), ReadOptions())


def test_a_table_of_gene_expressions_is_read_and_measured(tmp_path):
    values = np.random.default_rng(0).normal(size=(40, 20_000)).round(2)
    names = ",".join(f"gene{index}" for index in range(20_000))
    rows = (f"{','.join(map(str, row))},{'ab'[index % 2]}" for index, row in enumerate(values.tolist()))
    (tmp_path / "genes.csv").write_text("\n".join([f"{names},class", *rows]))
    measurement = isgen.measure(tmp_path / "genes.csv")
    assert (measurement.attributes, np.isfinite(measurement.vector).all()) == (20_000, True)
