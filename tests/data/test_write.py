import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from isgen.data import FORMATS, content_hash, from_arrays, from_frame, pack, read_dataset, to_csv, unpack
from isgen.data.write import write_csv
from isgen.errors import InputError, IsgenError

WEKA = Path("/usr/share/java/weka.jar")


@pytest.fixture
def awkward():
    columns = {
        "size, in µm": [0.1 + 0.2, np.nan, -0.0, 1e-300],
        "text": ['say "hi",', "two\nlines", None, "=1+1"],
        "coded": pd.Categorical([10, 2, 2, None]),
        "marks": ["?", "NA", "None", "?"],
        "class": ["+", "NA", "+", "NA"],
    }
    return from_frame(pd.DataFrame(columns), notes=["A note."])


def read_back(dataset, folder):
    (folder / "table.csv").write_bytes(to_csv(dataset))
    return read_dataset(folder / "table.csv")


def test_csv_is_plain_and_short():
    frame = pd.DataFrame({"class": [1, 0], "a": [3.0, 0.25], "b": ["u", "v"]})
    assert to_csv(from_frame(frame)) == b"a,b,class\n3,u,1\n0.25,v,0\n"


def test_every_float_reads_back_exactly(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 5)) * 10.0 ** rng.integers(-300, 300, (2000, 5))
    dataset = from_arrays(X, rng.integers(3, size=2000))
    assert content_hash(read_back(dataset, tmp_path)) == content_hash(dataset)


def test_awkward_labels_read_back(awkward, tmp_path):
    pd.testing.assert_frame_equal(read_back(awkward, tmp_path).to_frame(), awkward.to_frame())


@pytest.fixture
def hard_to_quote():
    labels = ["it's", "a\\b", "50% {x}", " padded ", "", "?", "tab\t", "@data", "a,b"]
    frame = pd.DataFrame({"the 'name' %": labels, "{n}": [np.nan, *range(8)], "class": list("aab") * 3})
    return from_frame(frame)


@pytest.mark.parametrize("name", ["arff", "parquet"])
def test_the_other_formats_read_back_exactly(name, awkward, hard_to_quote, tmp_path):
    for dataset in (awkward, hard_to_quote):
        (tmp_path / "table").write_bytes(FORMATS[name].write(dataset))
        assert content_hash(read_dataset(tmp_path / "table")) == content_hash(dataset)


def test_parquet_keeps_categories_and_a_cut_file_is_refused(awkward, tmp_path):
    path, content = tmp_path / "table.parquet", FORMATS["parquet"].write(awkward)
    path.write_bytes(content)
    pd.testing.assert_frame_equal(pd.read_parquet(path), awkward.to_frame())
    path.write_bytes(content[:-20])
    with pytest.raises(InputError, match="damaged"):
        read_dataset(path)


def test_weka_reads_our_arff_as_we_do(hard_to_quote, tmp_path):
    if not (WEKA.exists() and shutil.which("java")):
        pytest.skip("Weka is not installed")
    ours, wekas = tmp_path / "ours.arff", tmp_path / "wekas.arff"
    ours.write_bytes(FORMATS["arff"].write(hard_to_quote))
    subprocess.run(["java", "-cp", WEKA, "weka.filters.AllFilter", "-i", ours, "-o", wekas], check=True)
    assert content_hash(read_dataset(wekas)) == content_hash(hard_to_quote)


def test_a_formula_stays_text_in_a_spreadsheet(awkward):
    assert b", =1+1," in to_csv(awkward)


def test_packing_loses_nothing(awkward):
    restored = unpack(pack(awkward))
    assert (restored.attributes, restored.notes) == (awkward.attributes, awkward.notes)
    pd.testing.assert_frame_equal(restored.to_frame(), awkward.to_frame(), check_exact=True)
    assert restored.values.flags.c_contiguous
    assert restored.values.flags.writeable


def test_foreign_or_damaged_bytes_are_refused(awkward):
    with pytest.raises(IsgenError, match="format"):
        unpack(b"isgen-table-99\n")
    with pytest.raises(IsgenError, match="damaged"):
        unpack(pack(awkward)[:-5])


def test_the_hash_follows_the_content_alone(awkward):
    other_nans = np.asfortranarray(np.where(np.isnan(awkward.values), -np.nan, awkward.values))
    assert content_hash(replace(awkward, notes=(), values=other_nans)) == content_hash(awkward)
    for change in ({"values": awkward.values[::-1]}, {"y": 1 - awkward.y}, {"classes": ("a", "b")}):
        assert content_hash(replace(awkward, **change)) != content_hash(awkward)


def test_rows_are_written_exactly_and_safely_for_a_spreadsheet():
    rows = [("name", "=sum"), ('a "b", c', np.float64(0.1) + 0.2), ("-1.5", None), ("@nan", np.nan)]
    assert write_csv(rows) == b'name, =sum\n"a ""b"", c",0.30000000000000004\n-1.5,\n @nan,NaN\n'
