"""Small files that stand for huge tables, read by a process that may have 4 GB."""

import gzip
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pytest

import isgen
from isgen.data import ReadOptions, read_file
from isgen.data.reader.limits import UPLOADED
from isgen.errors import InputError
from isgen.space.metadata.reading import read_metadata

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


def test_a_table_of_gene_expressions_is_read_and_measured(tmp_path):
    values = np.random.default_rng(0).normal(size=(40, 60_000)).round(2)
    names = ",".join(f"gene{index}" for index in range(60_000))
    rows = (f"{','.join(map(str, row))},{'ab'[index % 2]}" for index, row in enumerate(values.tolist()))
    (tmp_path / "genes.csv").write_text("\n".join([f"{names},class", *rows]))
    measurement = isgen.measure(tmp_path / "genes.csv")
    assert (measurement.attributes, np.isfinite(measurement.vector).all()) == (60_000, True)
