"""Read an upload with the class and the column types that its owner chose in the preview.

Another encoding or header changes the columns' names. So a choice refers to its column by both name and
place, and applies to the column of that name or, failing that, to the one in that place.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from isgen.data import Reading, ReadOptions, inspect
from isgen.data.reader.options import OVERRIDES


class Corrections(NamedTuple):
    layout: ReadOptions
    """The options that name no column."""
    class_column: str | None
    """A reference to a column, as ``CorrectedReading.references`` gives them."""
    kinds: Mapping[str, str]
    """One of ``OVERRIDES``, or ``group``, for each reference."""


class CorrectedReading(NamedTuple):
    reading: Reading
    options: ReadOptions
    references: Mapping[str, str]
    """The reference under which to keep a choice, for each column's name."""
    unapplied: list[str]
    """The names of the chosen columns that this reading lacks."""


def read_corrected(content: bytes, name: str, corrections: Corrections) -> CorrectedReading:
    chosen = list(filter(None, (corrections.class_column, *corrections.kinds)))
    names = {reference: _name(reference) for reference in chosen}
    options = _options(corrections, names)
    reading = inspect(content, name, options)
    places = _places(reading)
    if places and not set(names.values()) <= set(places.values()):
        names = _matched(chosen, places)
        options = _options(corrections, names)
        reading = inspect(content, name, options)
    references = {column: f"{place}:{column}" for place, column in places.items()}
    references |= {names[reference]: reference for reference in corrections.kinds if reference in names}
    unapplied = dict.fromkeys(_name(reference) for reference in chosen if reference not in names)
    return CorrectedReading(reading, options, references, list(unapplied))


def _name(reference: str) -> str:
    return reference.partition(":")[2]


def _places(reading: Reading) -> dict[str, str]:
    """Name the column in each place. A place in another sheet, or among more columns, is another place."""
    sheet = reading.sheets.index(reading.sheet) if reading.sheet in reading.sheets else 0
    width = len(reading.columns)
    return {f"{sheet}-{width}-{index}": column.name for index, column in enumerate(reading.columns)}


def _matched(references: list[str], places: Mapping[str, str]) -> dict[str, str]:
    """Find the present name of each column that can be found."""
    present, names = set(places.values()), {}
    for reference in references:
        place, _, name = reference.partition(":")
        if name in present or place in places:
            names[reference] = name if name in present else places[place]
    return names


def _options(corrections: Corrections, names: Mapping[str, str]) -> ReadOptions:
    class_column = names.get(corrections.class_column or "")
    kinds = {names[reference]: kind for reference, kind in corrections.kinds.items() if reference in names}
    numeric, categorical, dropped, groups = (
        tuple(name for name, kind in kinds.items() if kind == wanted and name != class_column)
        for wanted in (*OVERRIDES, "group")
    )
    return replace(
        corrections.layout,
        class_column=class_column,
        group_column=groups[-1] if groups else None,
        numeric=numeric,
        categorical=categorical,
        dropped=dropped,
    )
