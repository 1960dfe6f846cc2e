"""The tables that Python's callers give: frames, arrays, files and stored names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from isgen.data import Dataset, from_arrays, from_frame, read_dataset, table_name
from isgen.data.frames import as_frame, is_frame
from isgen.errors import InputError
from isgen.settings import Settings

if TYPE_CHECKING:
    from isgen.generator import Recipe
    from isgen.services import Services

Source = Dataset | pd.DataFrame | str | os.PathLike[str] | tuple[ArrayLike | pd.DataFrame, ArrayLike]
"""A table: a Dataset, a frame that holds its class, a file's path, a stored name, or the pair (X, y)."""


def as_dataset(source: object, class_column: str | None = None) -> Dataset:
    if is_frame(source):
        return from_frame(as_frame(source), class_column)
    if isinstance(source, os.PathLike) or (isinstance(source, str) and Path(source).is_file()):
        return read_dataset(Path(source), class_column=class_column)
    if class_column is not None:
        raise InputError("class_column applies only to a file, or to a frame that holds its class.")
    if isinstance(table := getattr(source, "dataset", source), Dataset):  # A generated one holds its table.
        return table
    if isinstance(source, tuple) and len(source) == 2:
        return from_arrays(*source)
    if not isinstance(source, str):
        raise InputError("Give the classes too, as in measure(X, y), or a frame, a path or a stored name.")
    with own_services() as services:
        return services.datasets.table(services.datasets.named(source).id)


def as_recipe(source: object) -> Recipe:
    """A recipe itself, the path of its file, or a generated dataset's name."""
    from isgen.data.reader.content import file_content
    from isgen.generator import Recipe

    if isinstance(source, Recipe):
        return source
    if isinstance(source, os.PathLike) or (isinstance(source, str) and os.path.isfile(source)):  # noqa: PTH113 (it never raises)
        return Recipe.from_text(file_content(os.fspath(source)))
    if not isinstance(source, str):
        raise InputError("Give a Recipe, the path of its file, or a generated dataset's name.")
    with own_services() as services:
        return services.recipes.get(services.datasets.named(source).id)


def stored_names(services: Services, given: object, class_column: str | None) -> list[str]:
    """The names of one table or of several. Those that are not stored yet are added, all or none."""
    stored = set(services.datasets.points().names)
    names, tables = [], []
    for name, source in _named(given):
        if isinstance(source, str) and (source in stored or not Path(source).is_file()):
            names.append(services.datasets.named(source).name)
        else:
            has_column = is_frame(source) or isinstance(source, str | os.PathLike)
            tables.append((name, as_dataset(source, class_column if has_column else None)))
    return [*names, *(record.name for record in (services.datasets.add(tables) if tables else ()))]


def added_name(source: object) -> str:
    return table_name(Path(source).name) if isinstance(source, str | os.PathLike) else "dataset"


def _named(given: object) -> list[tuple[str, object]]:
    if isinstance(given, Mapping):
        return [(str(name), source) for name, source in given.items()]
    if isinstance(given, pd.Series | pd.Index) and given.empty:
        raise InputError("No dataset is chosen. Leave datasets= out for all of them.")
    is_pair = isinstance(given, tuple) and len(given) == 2 and np.ndim(given[1]) == 1
    if isinstance(given, str) or is_frame(given) or is_pair or not isinstance(given, Iterable):
        return [(added_name(given), given)]
    return [(added_name(each), each) for each in given]


def own_services() -> Services:
    from isgen.services import open_services

    return open_services(Settings.from_environment())
