import numpy as np
import pandas as pd
import pytest

from isgen.data import (
    FORMATS,
    ReadOptions,
    content_hash,
    from_arrays,
    from_frame,
    inspect,
    pack,
    read_file,
    unpack,
)
from isgen.errors import InputError


def visits(name="patient_id", ids=None):
    random = np.random.default_rng(0)
    ids = 1000 + np.arange(120) // 4 if ids is None else ids
    return pd.DataFrame({name: ids, "a": random.normal(size=120).round(3), "class": ["ill", "well"] * 60})


def read(frame, **options):
    return read_file(frame.to_csv(index=False).encode(), ReadOptions(**options))


@pytest.mark.parametrize("name", ["patient_id", "ID", "PatientID", "PATIENTID", "Subject No.", "patient"])
@pytest.mark.parametrize("ids", [None, [f"P-{row // 4}" for row in range(120)], np.arange(120).clip(3)])
def test_an_id_that_repeats_names_groups_in_a_file_and_in_a_frame(name, ids):
    frame = visits(name, ids)
    for table in (read(frame), from_frame(frame), from_arrays(frame.iloc[:, :2], frame["class"])):
        assert [each.name for each in table.attributes] == ["a"]
        assert table.groups.codes.tolist() == pd.factorize(frame[name])[0].tolist()
        assert any(f"{name!r} names" in note for note in table.notes)


@pytest.mark.parametrize(
    "frame", [visits("ward"), visits(ids=np.arange(120) % 3), visits(ids=np.arange(120) // 4 / 3)]
)
def test_other_columns_stay_attributes(frame):
    assert (read(frame).groups, read(frame).n_attributes) == (None, 2)


def test_the_user_chooses():
    assert read(visits("ward"), group_column="ward").groups.name == "ward"
    for role, attributes in {"numeric": 2, "categorical": 2, "dropped": 1}.items():
        table = read(visits(), **{role: "patient_id"})
        assert (table.groups, table.n_attributes) == (None, attributes)
    roles = [each.role for each in inspect(visits().to_csv(index=False).encode()).columns]
    assert roles == ["group", "attribute", "class"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"group_column": "nurse"}, "no column named 'nurse'"),
        ({"group_column": "class"}, "both the class and the group"),
        ({"group_column": "a", "dropped": "a"}, "Choose one"),
        ({"group_column": "patient_id"}, "names 1 group"),
    ],
)
def test_a_wrong_choice_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        read(visits(ids=7), **options)


def test_groups_outlast_storing_writing_and_dropped_rows():
    frame = visits()
    frame.loc[5, "class"], frame.loc[7, "patient_id"] = None, None
    table = read(frame)
    assert (len(table.groups.codes), table.groups.codes[6]) == (119, -1)
    assert content_hash(table) != content_hash(read(frame, dropped="patient_id"))
    copies = [read_file(form.write(table), ReadOptions()) for form in FORMATS.values()]
    assert {content_hash(each) for each in (*copies, unpack(pack(table)))} == {content_hash(table)}
