"""Write a dataset as CSV."""

from collections.abc import Sequence

import numpy as np

from isgen.arrays import Floats, Ints
from isgen.data.dataset import Dataset
from isgen.data.raw import is_text

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(dataset: Dataset) -> bytes:
    """UTF-8 with a header and the class last. Each number is the shortest text that reads back exactly."""
    columns = [
        _numbers(column)
        if labels is None
        else _labels(np.nan_to_num(column, nan=-1).astype(np.int64), labels)
        for (_, labels), column in zip(dataset.attributes, dataset.values.T, strict=True)
    ]
    header = [_cell(attribute.name) for attribute in dataset.attributes] + [_cell(dataset.class_name)]
    rows = map(",".join, zip(*columns, _labels(dataset.y, dataset.classes), strict=True))
    return "\n".join([",".join(header), *rows, ""]).encode()


def _numbers(column: Floats) -> list[str]:
    return ["" if text == "nan" else text.removesuffix(".0") for text in map(repr, column.tolist())]


def _labels(codes: Ints, labels: Sequence[str]) -> list[str]:
    cells = [*map(_cell, labels), ""]  # A missing value's code, -1, picks the empty cell.
    return [cells[code] for code in codes.tolist()]


def _cell(text: str) -> str:
    """Quote where CSV needs it. A space before a formula keeps it text in a spreadsheet; readers strip it."""
    if len(text) > 1 and text.startswith(FORMULA_STARTS) and is_text(text):
        text = f" {text}"
    if any(special in text for special in ',"\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text
