"""Write a dataset as CSV."""

from collections.abc import Sequence

import numpy as np

from isgen.arrays import Floats
from isgen.data.dataset import Dataset
from isgen.data.raw import MISSING_MARKS, is_text

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(dataset: Dataset) -> bytes:
    """UTF-8 with a header and the class last. Each number is the shortest text that reads back exactly."""
    header = [text_cell(attribute.name) for attribute in dataset.attributes] + [text_cell(dataset.class_name)]
    columns = [
        _numbers(column) if labels is None else _labels(column, labels)
        for (_, labels), column in zip(dataset.attributes, dataset.values.T, strict=True)
    ]
    classes = [text_cell(label, quote=label in MISSING_MARKS) for label in dataset.classes]
    rows = map(",".join, zip(*columns, [classes[code] for code in dataset.y.tolist()], strict=True))
    return "\n".join([",".join(header), *rows, ""]).encode()


def _numbers(column: Floats) -> list[str]:
    return ["" if text == "nan" else text.removesuffix(".0") for text in map(repr, column.tolist())]


def _labels(column: Floats, labels: Sequence[str]) -> list[str]:
    """Quotes keep labels such as 1 or NA from being read back as a number or a gap."""
    numeric = not all(map(is_text, labels))
    cells = [*(text_cell(label, quote=numeric) for label in labels), ""]  # A gap's code, -1, picks the last.
    return [cells[code] for code in np.nan_to_num(column, nan=-1).astype(np.int64).tolist()]


def text_cell(text: str, *, quote: bool = False) -> str:
    """Quote where CSV needs it. A space before a formula keeps it text in a spreadsheet; readers strip it."""
    if len(text) > 1 and text.startswith(FORMULA_STARTS) and is_text(text):
        text = f" {text}"
    if quote or any(special in text for special in ',"\r\n'):
        return '"' + text.replace('"', '""') + '"'
    return text
