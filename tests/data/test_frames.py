"""A frame or an array, however it was loaded, gives the table that its file gives."""

import io
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.io.arff import loadarff

from isgen.api.sources import as_dataset
from isgen.data import from_arrays, from_frame, read_dataset, to_arff
from isgen.errors import InputError

INPUTS = Path(__file__).with_name("inputs")
CLEAN = pd.read_csv(INPUTS / "clean.csv")
X, Y = CLEAN.iloc[:, :-1], CLEAN["class"]


def assert_as_file(dataset, name):
    expected = read_dataset(INPUTS / name)
    np.testing.assert_array_equal(dataset.values, expected.values)
    assert (dataset.y.tolist(), dataset.classes) == (expected.y.tolist(), expected.classes)


def loaded_by_scipy(name):
    return loadarff(
        io.StringIO(to_arff(read_dataset(INPUTS / name)).decode().replace("'dark blue'", "dark"))
    )[0]


@pytest.mark.parametrize(
    "source",
    [
        pd.read_csv(io.StringIO(CLEAN.to_csv())),
        CLEAN.assign(length=[Decimal(str(each)) for each in CLEAN.length]),
        CLEAN.set_axis(["a", "a", "b", "class"], axis="columns"),
        CLEAN.convert_dtypes(dtype_backend="pyarrow"),
        CLEAN.astype(str),
        loaded_by_scipy("clean.csv"),
        pd.DataFrame(loaded_by_scipy("clean.csv")),
        pa.table(CLEAN),
        pl.from_pandas(CLEAN),
        pl.from_pandas(CLEAN).cast({"colour": pl.Categorical, "length": pl.Decimal(9, 2)}),
        (pl.from_pandas(X), pl.from_pandas(Y)),
        (pa.table(X), pa.chunked_array([pa.array(Y)])),
        (X.to_numpy().astype(str), Y.to_numpy().astype(bytes)),
        (X, Y.sample(frac=1, random_state=0)),
        (X, Y[::-1].to_frame()),
    ],
)
def test_any_frame_gives_the_clean_table(source):
    assert_as_file(as_dataset(source), "clean.csv")


@pytest.mark.parametrize("name", ["missing.csv", "infinity.csv", "dates-iso.csv", "dates-spelt.csv"])
def test_what_pandas_leaves_as_text_is_read_as_in_the_file(name):
    assert_as_file(from_frame(pd.read_csv(INPUTS / name)), name)


def test_dates_are_days():
    visits = pd.read_csv(INPUTS / "dates-iso.csv", parse_dates=["visit"])
    since = visits.visit - pd.Timestamp("1970-01-01")
    for column in (visits.visit, visits.visit.dt.date, visits.visit.dt.tz_localize("UTC"), since):
        assert_as_file(from_frame(visits.assign(visit=column)), "dates-iso.csv")


def test_masked_values_and_question_marks_are_missing():
    expected = read_dataset(INPUTS / "missing.csv")
    hidden = np.ma.masked_equal(np.nan_to_num(expected.values, nan=-999), -999)
    np.testing.assert_array_equal(from_arrays(hidden, expected.y).values, expected.values)
    np.testing.assert_array_equal(as_dataset(loaded_by_scipy("missing.csv")).values, expected.values)
    assert from_arrays(X, np.ma.masked_array(Y == "no", np.arange(30) < 2)).n_rows == 28
    assert from_arrays(X, ["?", *Y[1:]]).n_rows == 29


def test_digits_as_text_stay_labels_beside_numbers():
    dataset = from_frame(CLEAN.astype({"legs": str}))
    assert dataset.attributes[1].labels
    assert "'legs' as labels" in dataset.notes[0]


def test_labels_that_no_database_could_hold_are_spelt_out():
    assert from_arrays(X, np.array(["a\0b", b"\xff"] * 15, dtype=object)).classes == ("a␀b", "\\xff")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ((X, Y.set_axis(range(5, 35))), "different pandas indexes"),
        (CLEAN.assign(legs=[[1]] * 30), "'legs' holds lists"),
        (CLEAN.assign(length=["tall", *CLEAN.length[1:]]), "'length' holds numbers, but also 'tall'"),
    ],
)
def test_what_cannot_be_settled_is_refused(source, cause):
    with pytest.raises(InputError, match=cause):
        as_dataset(source)
