"""Reading a metadata.csv. Whatever is mended gets a note, and whatever is refused has its row and column."""

import numpy as np

from isgen.arrays import Bools, Floats
from isgen.data.reader.limits import ON_DISK, FileLimits
from isgen.errors import InputError
from isgen.features.catalogue import SIZES
from isgen.features.registry import FeatureSet, set_of
from isgen.space.families import are_families, numbered
from isgen.space.metadata.results import read_results
from isgen.space.metadata.scale import UNSTATED, StatedScale
from isgen.space.metadata.sheet import Sheet
from isgen.space.metadata.table import Metadata, feature_key
from isgen.text import counted, listed

FEATURE, ALGORITHM = "feature_", "algo_"
FEWEST_FEATURES = 3
EXPECTED = (
    "A metadata.csv has that column of names, three or more feature_<name> and one or more algo_<name>."
)
UNBOUNDED_FEATURES = ("mi", "sd_v")
ROUNDING = 1e-6
"""The published table itself has shares of 1.000000119."""


def read_metadata(content: bytes, stated: StatedScale = UNSTATED, limits: FileLimits = ON_DISK) -> Metadata:
    sheet = Sheet.read(content, "Instances", EXPECTED, limits)
    features, algorithms = sheet.starting(FEATURE), sheet.starting(ALGORITHM)
    if not algorithms:
        raise InputError("The file has no column algo_<name> with an algorithm's errors.")
    _require_enough(features)
    _note_layout(sheet, features + algorithms)
    column_of = {feature_key(column[len(FEATURE) :]): column for column in features}
    if measured := set_of(feature_key(column[len(FEATURE) :]) for column in features):
        features = [column_of[key] for key in measured.keys]
    features, values = _features(sheet, features, measured)
    algorithms, results = _results(sheet, algorithms)
    errors, scale = read_results(sheet, algorithms, results, stated, of_classifiers=measured is not None)
    sources = _sources(sheet)
    return Metadata(
        names=sheet.names,
        sources=sources,
        feature_names=tuple(column[len(FEATURE) :] for column in features),
        features=values,
        algorithms=tuple(column[len(ALGORITHM) :] for column in algorithms),
        errors=errors,
        failed=np.isnan(errors),
        scale=scale,
        notes=tuple(sheet.notes),
    )


def _require_enough(features: list[str]) -> None:
    if len(features) < FEWEST_FEATURES:
        raise InputError(
            f"A space needs at least {FEWEST_FEATURES} columns feature_<name> whose values vary, "
            f"and the file has {len(features)}."
        )


def _note_layout(sheet: Sheet, used: list[str]) -> None:
    if sheet.has(",", used):
        sheet.notes.append("Read the commas in numbers as decimal points.")
    if sheet.has("%", used):
        sheet.notes.append("Divided the numbers with a percent sign by 100.")
    others = [name for name in sheet.columns if name.casefold() not in ("instances", "source", "")]
    if ignored := [name for name in others if name not in used]:
        sheet.notes.append(f"Ignored {listed(ignored)}: only feature_ and algo_ columns are used.")


def _features(sheet: Sheet, columns: list[str], measured: FeatureSet | None) -> tuple[list[str], Floats]:
    values = sheet.numbers(columns)
    constant = ~(np.fmax.reduce(values) > np.fmin.reduce(values))
    if measured and not np.isnan(values).all(axis=0).any():
        is_size = np.isin(measured.keys, [each.key for each in SIZES])
        highest = np.where(is_size | np.isin(measured.keys, UNBOUNDED_FEATURES), np.inf, 1)
        outside = (values < is_size - ROUNDING) | (values > highest + ROUNDING)
        sheet.refuse_first(columns, outside, "is outside the range of that feature")
        # The paper scales F4 into its range rather than clipping it, and atanh feels the difference.
        values = values.clip(min=0) / np.maximum(1, np.nanmax(values, axis=0) / highest)
    else:
        columns, values = _without(sheet, columns, values, constant, "constant or empty")
        _require_enough(columns)
    gaps = np.isnan(values)
    _note_cells(sheet, columns, gaps, "Filled {} with the column's median", "missing feature value")
    return columns, np.where(gaps, np.nanmedian(values, axis=0), values)


def _results(sheet: Sheet, columns: list[str]) -> tuple[list[str], Floats]:
    errors = sheet.numbers(columns)
    columns, errors = _without(sheet, columns, errors, np.isnan(np.fmax.reduce(errors)), "empty")
    if not columns:
        raise InputError("Every algo_ column is empty.")
    _note_cells(sheet, columns, np.isnan(errors), "Counted {} as failed", "missing result")
    return columns, errors


def _sources(sheet: Sheet) -> tuple[str, ...] | None:
    cells = next((cells for name, cells in sheet.columns.items() if name.casefold() == "source"), None)
    if cells is None:
        return None
    sources = tuple(cell or name for cell, name in zip(cells, sheet.names, strict=True))
    if are_families(numbered(sources)):
        return sources
    sheet.notes.append("'Source' seems to name whole collections, so its rows do not share a weight.")
    return None


def _chosen(columns: list[str], chosen: Bools) -> list[str]:
    return [columns[index] for index in np.flatnonzero(chosen)]


def _without(
    sheet: Sheet, columns: list[str], values: Floats, useless: Bools, reason: str
) -> tuple[list[str], Floats]:
    if useless.any():
        sheet.notes.append(f"Left out {listed(_chosen(columns, useless))} as {reason}.")
    return _chosen(columns, ~useless), values[:, ~useless]


def _note_cells(sheet: Sheet, columns: list[str], cells: Bools, action: str, noun: str) -> None:
    if cells.any():
        row, column = np.argwhere(cells)[0]
        done = action.format(counted(int(cells.sum()), noun))
        sheet.notes.append(f"{done}. The first is in {sheet.place(row, columns[column])}.")
