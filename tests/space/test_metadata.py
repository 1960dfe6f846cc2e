from dataclasses import replace

import numpy as np
import pytest

from isgen.errors import InputError
from isgen.space.metadata import read_metadata
from tests.space.tables import content, frame, read

ERRORS = ["algo_A", "algo_B", "algo_C"]


def with_cell(column, value, table=None):
    table = (frame() if table is None else table).astype(object)
    table.loc[3, column] = value
    return table


@pytest.mark.parametrize(
    ("file", "note"),
    [
        (content(frame(), sep=";"), "semicolons"),
        (content(frame(), sep=";", decimal=","), "decimal points"),
        (content(frame(), sep="\t"), "tabs"),
        (b"\xef\xbb\xbf" + content(frame(), lineterminator="\r\n") + b",,,\r\n", ""),
        (content(frame().rename(columns=str.upper)), ""),
        (content(frame().iloc[:, [0, *range(10, 0, -1), 11, 12, 13]]), ""),
        (content(frame().assign(**(frame()[ERRORS] * 100))), "in percent"),
        (content(frame().assign(algo_B=(frame().algo_B * 100).astype(str) + "%")), "percent sign"),
        (content(frame().assign(remark="x")), "Ignored 'remark'"),
        (content(frame().assign(algo_D="")), "'algo_D' as empty"),
        (content(frame().assign(source="UCI")), "whole collections"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_way_of_saving_gives_the_same_table(file, note):
    table, plain = read_metadata(file), read(frame())
    assert table.measurable
    assert table.features == pytest.approx(plain.features)
    assert table.errors == pytest.approx(plain.errors)
    assert note in " ".join(table.notes)
    assert bool(table.notes) == bool(note)


@pytest.mark.parametrize("mark", ["", "?", "NaN"])
def test_gaps_are_noted_with_their_place(mark):
    table = read(with_cell("algo_B", mark, with_cell("feature_mi", mark)))
    assert table.features[3, 2] == pytest.approx(frame().feature_mi.drop(3).median())
    assert np.argwhere(table.failed).tolist() == [[3, 1]]
    assert ["row 'd3' (line 5)" in note for note in table.notes] == [True, True]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("feature_n1", "x"),
        ("feature_n1", -1),
        ("feature_f4", 2),
        ("feature_mi", "1e999"),
        ("algo_A", "inf"),
        ("algo_A", -0.1),
        ("algo_A", 17),
    ],
)
def test_a_bad_cell_is_refused_with_its_row_and_column(column, value):
    with pytest.raises(InputError, match=f"row 'd3'.*column '{column}'"):
        read(with_cell(column, value))


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "empty"),
        (b"\x7fELF\x02\x01\x01", "not a table"),
        (b'Instances,"a\n1,2', "quotes"),
        (content(frame(0)), "no rows"),
        (content(frame()) + b"short,1\n", "line 62"),
        (content(frame().drop(columns="Instances")), "Instances"),
        (content(frame().drop(columns=ERRORS)), "algo_"),
        (content(frame().assign(ALGO_a=0)), "twice"),
        (content(frame(features="abc").assign(feature_a=1)), "at least 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused(file, cause):
    with pytest.raises(InputError, match=cause):
        read_metadata(file)


def test_an_export_reads_back_exactly_and_invents_no_number():
    table = read(with_cell("algo_B", ""))
    table = replace(table, names=("=1+1", 'a,"b"', *table.names[2:]))
    whole, complete = table.export(keep_failed=True), table.export()
    assert b"\n =1+1," in whole.content
    again = read_metadata(whole.content)
    assert again.names == table.names
    assert np.array_equal(again.errors, table.errors, equal_nan=True)
    assert np.array_equal(again.features, table.features)
    assert not read_metadata(complete.content).failed.any()
    assert complete.instances == 59
    assert "'d3'" in complete.notes[0]


def test_a_rarely_run_algorithm_costs_no_dataset_its_row():
    table = read(frame().assign(algo_D=[0.1] + [np.nan] * 59))
    export = replace(table, failed=np.zeros((60, 4), bool), notes=()).without_rare_algorithms().export()
    assert export.instances == 60
    assert "'D'" in export.notes[0]
