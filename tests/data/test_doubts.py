"""Files that could be misread in silence: each gives the right table, and a note on what was assumed."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from isgen.data import ReadOptions, complete, from_arrays, inspect, read_dataset, read_file, to_csv
from isgen.data.write import csv_caveat
from isgen.errors import InputError

INPUTS = Path(__file__).with_name("inputs")
CLEAN = pd.read_csv(INPUTS / "clean.csv")
VISITS = pd.read_csv(INPUTS / "dates-iso.csv", parse_dates=["visit"])


def read(text, encoding="utf-8", **options):
    return read_file(text.encode(encoding), ReadOptions(**options))


@pytest.mark.parametrize(
    ("name", "shape", "classes", "note"),
    [
        ("sparse.libsvm", (30, 2), 2, ""),
        ("dates-spelt.csv", (30, 3), 2, "'visit' as numbers of days"),
        ("infinity.csv", (30, 3), 2, "2 infinite values in 'length' as missing"),
        ("one-hot-class.csv", (30, 4), 2, "'kind_no' gives the class 'kind_yes' away"),
        ("stray-byte.csv", (30, 3), 3, "on line 10"),
        ("genotypes.csv", (120, 2), 3, "apart"),
        ("same-name-twice.csv", (30, 3), 2, "'length (2)'"),
        ("class-named-na.csv", (30, 3), 2, "--no-na-class"),
    ],
)
def test_what_is_doubtful_gets_a_note(name, shape, classes, note):
    dataset = read_dataset(INPUTS / name)
    assert (dataset.values.shape, dataset.n_classes) == (shape, classes)
    assert note in " ".join(dataset.notes)


@pytest.mark.parametrize(
    "form",
    ["%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d.%m.%y", "%d/%m/%Y", "%m/%d/%y", "%d-%b-%y", "%B %d, %Y",
     "%a, %d %b %Y", "%Y-%m-%dT%H:%M:%SZ", "%d-%m-%Y %H:%M", "%d%b%Y"],
)  # fmt: skip
def test_dates_in_any_spelling_are_days(form):
    days = (VISITS.visit - pd.Timestamp("1970-01-01")).dt.days
    assert read(VISITS.to_csv(index=False, date_format=form)).values[:, 0].tolist() == days.tolist()


def test_dates_in_other_formats_are_days_too():
    expected = read_dataset(INPUTS / "dates-iso.csv").values
    head = "@attribute visit date\n@attribute legs real\n@attribute colour string\n@attribute class string\n"
    arff = f"{head}@data\n{VISITS.to_csv(index=False, header=False)}".encode()
    for content in (arff, VISITS.to_parquet(), VISITS.astype({"visit": str}).to_parquet()):
        assert read_file(content, ReadOptions()).values.tolist() == expected.tolist()


def test_a_slip_among_dates_is_refused_with_its_line():
    with pytest.raises(InputError, match="holds dates, but line 2 has '2021-13-45'"):
        read(VISITS.to_csv(index=False).replace("2021-03-15", "2021-13-45", 1))


@pytest.mark.parametrize("labels", [["10-Dec", "03-May"], ["1.2.10", "1.3.11"], ["jan", "feb"], ["c", "t"]])
def test_labels_that_resemble_dates_or_types_stay_labels(labels):
    text = "a,b,class\n" + "".join(
        f"{labels[row % 2]},{labels[row % 3 % 2]},{labels[row // 5 % 2]}\n" for row in range(30)
    )
    dataset = read(text)
    assert (dataset.n_rows, dataset.label_counts.tolist()) == (30, [2, 2])


@pytest.mark.parametrize("sign", "€£¥")
def test_prices_in_a_windows_code_page_are_numbers(sign):
    prices = CLEAN.assign(length=sign + CLEAN.length.astype(str)).to_csv(index=False)
    assert read(prices, "cp1252").values[:, 0].tolist() == CLEAN.length.tolist()


def test_a_rare_spelling_of_a_class_is_named_and_not_joined():
    dataset = read(CLEAN.to_csv(index=False).replace("yes", "YES", 1))
    assert dataset.classes == ("no", "YES", "yes")
    assert "'YES' on line 3" in dataset.notes[-1]


def test_oranges_types_and_roles_are_obeyed():
    rows = "".join(f"{row % 2}\t{row % 3}\t{row}.5\t{row % 4}\n" for row in range(20))
    dataset = read(f"y\tcode\tsize\tbatch\nd\td\tc\tc\nclass\t\t\tmeta\n{rows}")
    assert (dataset.class_name, dataset.n_rows, dataset.label_counts.tolist()) == ("y", 20, [3, 0])


@pytest.mark.parametrize("seed", range(20))
def test_only_an_attribute_that_decides_the_class_gets_a_warning(seed):
    chance = np.random.default_rng(seed)
    rows = chance.integers(100, 2000)
    groups, level = chance.integers(0, 12, rows), chance.normal(size=rows)
    noise = np.c_[chance.normal(size=rows), chance.integers(0, 5, rows)]
    for telling, y in [(groups, groups % 3), (level, np.digitize(level, [-0.5, 0.5]))]:
        assert "'x3' gives the class" in from_arrays(np.c_[noise, telling], y).notes[0]
        assert not from_arrays(np.c_[noise, telling], np.where(np.arange(rows) % 9, y, 0)).notes


def test_the_note_on_gaps_says_that_the_table_keeps_them():
    reading = inspect(INPUTS / "missing.csv")
    assert np.isnan(reading.dataset.values).sum() == 3
    assert reading.notes[-1].startswith("The table keeps its 3 missing values.")


@pytest.mark.parametrize(("column", "prefix"), [("name", "p"), ("patient_id", "10")])
def test_ids_stay_if_they_are_asked_for_as_labels(column, prefix):
    frame = CLEAN.assign(length=CLEAN.length.mask(CLEAN.index == 0))
    frame.insert(1, column, [f"{prefix}{row}" for row in range(30)])
    assert read(frame.to_csv(index=False)).n_attributes == 3
    kept = read(frame.to_csv(index=False), categorical=column)
    assert kept.label_counts.tolist() == [0, 30, 0, 3]
    assert complete(kept, "drop").label_counts.tolist() == [0, 29, 0, 3]


def test_the_caveat_for_r_names_the_columns_that_it_would_misread():
    coded = read(CLEAN.to_csv(index=False), categorical="legs")
    assert "'legs'" in csv_caveat(coded)
    assert csv_caveat(read(CLEAN.to_csv(index=False))) is None
    assert read_file(to_csv(coded), ReadOptions()).attributes == coded.attributes
