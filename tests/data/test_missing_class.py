"""A word such as NA in the class column never costs many rows in silence."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from isgen.data import ReadOptions, from_frame, inspect, read_dataset, read_file
from isgen.errors import InputError


def table(classes, gap=""):
    rows = (f"{row % 7 if row else gap},{row % 11},{label}\n" for row, label in enumerate(classes))
    return f"a,b,class\n{''.join(rows)}".encode()


def test_a_frequent_na_among_codes_is_a_class():
    dataset = read_dataset(Path(__file__).with_name("inputs") / "visits.csv")
    assert (dataset.n_rows, dataset.classes) == (300, ("APAC", "EU", "NA"))
    assert "--no-na-class" in " ".join(dataset.notes)


@pytest.mark.parametrize(
    "classes",
    [
        *(["EU", "AS", word] for word in ("N/A", "n/a", "null", "NULL", "NaN")),
        *(["1", "2", word] for word in ("NA", "None", "none", "unknown", "nil")),
        ["mild", "severe", "NA"],
        ["TRUE", "FALSE", "NA"],
    ],
    ids="-".join,
)
def test_a_frequent_word_that_may_mean_either_is_asked_about(classes):
    content = table(classes * 10)
    reading = inspect(content)
    assert (reading.dataset, reading.na_words, reading.na_class) == (None, (classes[2],), None)
    assert f"In 10 of 30 rows the class 'class' is {classes[2]!r}" in reading.problem
    assert read_file(content, ReadOptions(na_class=True)).classes == tuple(classes)
    assert read_file(content, ReadOptions(na_class=False)).n_rows == 20


def test_na_is_asked_about_if_it_marks_gaps_in_other_columns():
    with pytest.raises(InputError, match="--na-class"):
        read_file(table(["EU", "AS", "NA"] * 10, gap="NA"), ReadOptions())


def test_na_is_asked_about_if_it_is_as_frequent_as_the_many_other_classes():
    countries = [f"N{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    with pytest.raises(InputError, match="In 4 of 104 rows"):
        read_file(table(countries * 4), ReadOptions())


def test_none_among_words_is_a_class():
    assert read_file(table(["EU", "AS", "None"] * 10), ReadOptions()).classes == ("EU", "AS", "None")


def test_a_rare_na_is_missing():
    dataset = read_file(table(["EU", "AS"] * 49 + ["NA"] * 2), ReadOptions())
    assert dataset.n_rows == 98
    assert "--na-class" in dataset.notes[0]
    assert "Warning" not in " ".join(dataset.notes)


@pytest.mark.parametrize("gap", ["", "?", "#N/A", "-"])
def test_many_rows_without_a_class_get_a_warning(gap):
    dataset = read_file(table(["1", "2", gap] * 10), ReadOptions())
    assert "Warning: 33% of the rows have no class in 'class', and are left out." in dataset.notes


def test_a_frame_that_lost_its_class_gets_the_warning_too():
    frame = pd.DataFrame({"a": np.arange(30) % 7, "region": ["EU", "AS", None] * 10})
    assert from_frame(frame).notes[-1].startswith("Warning: 33% of the rows")
