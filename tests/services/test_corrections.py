"""Choices in a preview follow their columns from one reading to the next."""

import io
from dataclasses import replace

import pandas as pd

from isgen.data import ReadOptions
from isgen.services.datasets.corrections import Corrections, read_corrected

FRAME = pd.DataFrame({"a": [1, 2, 3, 4], "b": [5, 7, 7, 6], "c": list("ppqq"), "d": list("xyxy")})


def chosen(content, layout):
    references = read_corrected(content, "", Corrections(layout, None, {})).references
    return Corrections(layout, references["c"], {references["b"]: "dropped"})


def read(content, corrections, **changes):
    return read_corrected(content, "", corrections._replace(layout=replace(corrections.layout, **changes)))


def test_a_renamed_column_keeps_its_choice_and_its_reference():
    content = FRAME.to_csv(index=False).encode()
    corrections = chosen(content, ReadOptions())
    renamed = read(content, corrections, header=False)
    assert (renamed.reading.class_column, renamed.options.dropped, renamed.unapplied) == ("x3", ("x2",), [])
    assert renamed.references["x2"] in corrections.kinds


def test_in_another_sheet_only_names_count():
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        FRAME.to_excel(writer, sheet_name="First", index=False)
        FRAME[list("cadb")].rename(columns={"b": "e"}).to_excel(writer, sheet_name="Second", index=False)
    other = read(book.getvalue(), chosen(book.getvalue(), ReadOptions(sheet="First")), sheet="Second")
    assert (other.reading.dataset.class_name, other.options.dropped, other.unapplied) == ("c", (), ["b"])
