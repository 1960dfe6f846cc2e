from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from isgen.data import complete, read_dataset
from isgen.data.reader.read import read_table
from isgen.errors import InputError
from tests.needs import reference

INPUTS = Path(__file__).with_name("inputs")
ARFF = "@relation r\n@attribute a numeric\n@attribute b {u, v}\n@attribute c {p, q}\n"


@pytest.fixture
def write(tmp_path):
    def write(content):
        path = tmp_path / "table"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.mark.parametrize(
    "name",
    [
        "no-header.data",
        "labels-1-2.csv",
        "keel.dat",
        "loose.arff",
        "index-and-constant.csv",
        "semicolons-cp1252.csv",
        "same-name-twice.csv",
        "two-header-rows.csv",
        "three-header-rows.tab",
        "weka-spellings.arff",
        "class-named-na.csv",
        "fast-level.csv.bz2",
        "rows.jsonl",
    ],
)
def test_other_forms_give_the_clean_table(name):
    clean, other = read_dataset(INPUTS / "clean.csv"), read_dataset(INPUTS / name)
    assert (clean.n_rows, clean.label_counts.tolist(), clean.n_classes) == (30, [0, 0, 3], 2)
    np.testing.assert_array_equal(other.values, clean.values)
    np.testing.assert_array_equal(other.y, clean.y)


def test_western_labels_keep_their_accents():
    cities = read_dataset(INPUTS / "swiss-cities-cp1252.csv").attributes[2]
    assert cities.labels == ("Basel", "Bern", "Genève", "Zürich")


def test_what_is_left_out_is_noted():
    index, constant = read_dataset(INPUTS / "index-and-constant.csv").notes
    assert "row index" in index
    assert "'site'" in constant


def test_missing_values_are_filled_or_dropped():
    dataset = read_dataset(INPUTS / "missing.csv")
    assert (dataset.n_rows, np.isnan(dataset.values).sum()) == (29, 3)
    assert dataset.notes == ("Dropped 1 row with no class.",)
    assert complete(dataset, "drop").n_rows == 26


def test_lone_classes_and_repeated_rows_stay():
    assert read_dataset(INPUTS / "lone-class.csv").class_counts.min() == 1
    assert read_dataset(INPUTS / "doubled-rows.csv").n_rows == 60


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("ragged.csv", "line 18"),
        ("one-class.csv", "single value"),
        ("numeric-target.csv", "measurement.*--class-column"),
        ("absent.csv", "Cannot read"),
        (".", "Cannot read"),
    ],
)
def test_bad_files_are_refused(name, message):
    with pytest.raises(InputError, match=message):
        read_dataset(INPUTS / name)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("a,class\n", "no rows"),
        (b"PK\3\4\0\0", "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\1\2", "not a table"),
        ("a:class\n1:x\n2:y\n", "single column.*--separator"),
        ('a,class\n"1,234",x\n"2,500",y\n', "--decimal"),
        ("a,b,c,class\n1,2,x\n3,4,y\n", "header on line 1 names 4|line 2 has 3"),
        ('a,class\n1,x\n2,"y\n3,x\n', "quotes on line 3"),
        ("a,b,class\n\n1,2,x\n3,y\n", "line 4 has 2 values"),
        ("a,class\n€1,x\n$2,y\n", "in € and in \\$"),
        ("a,class\n01/02/2024,x\n03/04/2024,y\n", "'01/02/2024' may have the day or the month first"),
        ('[{"a": 1, "class": "x"}]', "JSON Lines"),
        ('{"a": [1], "class": "x"}', "'a' holds lists"),
        ("1 2:1 1:3\n0 1:2\n", "LIBSVM"),
        ("1 2000000000:1\n0 1:2\n", "100,000 attributes"),
        ("a,class\n" + "".join(f"{i}.5,x\n" for i in range(30)) + "3.o,y\n", "line 32 has '3.o'"),
        (ARFF, "no @data"),
        (ARFF + "@data\n", "no rows"),
        (ARFF + "1,u,p\n", "on line 5"),
        (ARFF + "@data\n1,u,p\n2,w,q\n", "'w' on line 7.*declared labels"),
        (ARFF + "@data\n1,u,p\ntwo,v,q\n", "'two' on line 7.*a number"),
        (ARFF + "@data\n{0 1, 3 q}\n", "sparse row on line 6"),
        (ARFF + "@attribute d relational\n@data\n", "type 'relational'"),
        (ARFF + "@outputs b, c\n@data\n1,u,p\n", "several outputs"),
    ],
)
def test_bad_content_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read_dataset(write(content))


@pytest.mark.parametrize(
    ("content", "rows", "label_counts"),
    [
        ("\ufeffa,class\r\n1,x\r\n2,y\r\n\r\n", 2, [0]),
        ("0,1,2\n5,7,0\n6,8,1\n", 2, [0, 0]),
        ("2019,2020,kind\n5,7,x\n6,8,y\n", 2, [0, 0]),
        ("5,7,0\n6,8,1\n4,9,1\n", 3, [0, 0]),
        ("u,p,x\nv,q,y\nu,p,x\n", 3, [2, 2]),
        ("1.5,lone\n2.5,x\n3.5,x\n", 3, [0]),
        ("a,class\n1_2,x\n1_3,y\n", 2, [2]),
        ('"a","class"\n"1","x"\n"2","y"\n', 2, [0]),
        ('a,class\n"1","x"\n"2","y"\n', 2, [0]),
        ('a,class\n1,x\n"2",y\n', 2, [0]),
        ('a,class\n"1",x\n"2",y\n', 2, [2]),
        ("id,a,class\n17,1,x\n12,2,y\n", 2, [0]),
        ("a,patientId,class\n1,17,x\n2,12,y\n", 2, [0]),
        ("a,acid,class\n1,17,x\n2,12,y\n", 2, [0, 0]),
        ("1,5;2,5;x\n2,5;3,5;y\n", 2, [0, 0]),
        ("1,5 2,5 x\n2,5 3,5 x\n3,5 1,5 y\n", 3, [0, 0]),
        ("1.5\t\t2\tx\n2.5\t3\tx\n3.5\t4\ty\n", 3, [0, 0]),
        ('"a" "b" "class"\n"1" 0.5 "u v" "x"\n"2" 0.7 "w" "y"\n', 2, [0, 2]),
        ("# a b class\n1 2 0\n3 4 1\n", 2, [0, 0]),
        ("# a,b,class\n1,2,0\n3,4,1\n", 2, [0, 0]),
        ("400.5,401.5,class\n1,2,x\n3,4,y\n", 2, [0, 0]),
        ("a,class\n1,x\n2,y\na,class\n3,x\n", 3, [0]),
        ("a,class\n1,x\n-,y\n2,x\n#DIV/0!,y\n", 4, [0]),
        ("a,class\nnone,x\nsome,y\n", 2, [2]),
        ("g,class\n" + "Aa,x\nAA,y\naa,x\n" * 4, 12, [3]),
        ("g,class\nRED.,y\n" + "red,x\nblue,y\n" * 5, 11, [2]),
        ('a,b,class\n"$1,200.50",12%,x\n$900,7.5%,y\n', 2, [0, 0]),
    ],
)
def test_headers_and_column_kinds(write, content, rows, label_counts):
    dataset = read_dataset(write(content))
    assert (dataset.n_rows, dataset.label_counts.tolist()) == (rows, label_counts)


def test_the_class_is_the_named_one_then_the_declared_one(write):
    path = write(ARFF + "@outputs b\n@data\n1,u,p\n2,v,q\n")
    assert read_dataset(path).class_name == "b"
    assert read_dataset(path, "c").class_name == "c"


def test_keel_columns_that_are_not_inputs_are_left_out(write):
    dataset = read_dataset(write(ARFF + "@inputs a\n@outputs c\n@data\n1,u,p\n2,v,q\n"))
    assert dataset.n_attributes == 1
    assert "'b'" in dataset.notes[0]


def test_arff_keeps_declared_labels_quotes_and_comments_apart(write):
    labels = r"""{'?', 'a, b', "it's 5 %", 'x\'y', unused}"""
    rows = ["'?',p % a comment", "?,q", "'a, b', p", '"it\'s 5 %",q', r"'x\'y',p"]
    text = f"@relation r\n@attribute 'the name' {labels}\n@attribute c {{p,q}}\n@data\n" + "\n".join(rows)
    column = read_table(write(text)).frame["the name"]
    assert column.cat.categories.tolist() == ["?", "a, b", "it's 5 %", "x'y", "unused"]
    assert column.cat.codes.tolist() == [0, -1, 1, 2, 3]


def test_uci_files_have_their_published_sizes():
    for match in pd.read_csv(reference("matches.csv")).itertuples():
        path = reference("datasets") / match.file
        dataset = complete(read_dataset(path), "drop")
        assert (dataset.n_rows, dataset.n_classes) == (match.complete_rows, match.classes), match.file
        assert read_table(path).frame.shape[1] == match.attributes + 1, match.file


@pytest.mark.parametrize(
    ("name", "size"),
    [("wine.arff", (178, 13, 3)), ("zoo.arff", (101, 16, 7)), ("soybean.arff", (683, 35, 19))],
)
def test_uci_files_with_quirks(name, size):
    dataset = read_dataset(reference("datasets") / name)
    assert (dataset.n_rows, dataset.n_attributes, dataset.n_classes) == size
