"""Read a suite back."""

from __future__ import annotations

import io
import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
import pandas as pd

from isgen._support.arrays import Ints
from isgen._support.text import chosen, listed
from isgen.data import format_named, read_dataset
from isgen.data.reader.limits import ON_DISK
from isgen.errors import InputError
from isgen.evaluation.folds import STANDARD_SEED, Split, split


@dataclass(frozen=True, eq=False)
class Member:
    """One dataset of a suite."""

    name: str
    X: pd.DataFrame = field(repr=False)
    y: pd.Series[Any] = field(repr=False)
    folds: list[tuple[Ints, Ints]] = field(repr=False)
    """The training rows and the test rows of each fold, as scikit-learn's ``cv=`` takes them.

    A small table has ten for each repeat.
    """


@dataclass(frozen=True, eq=False, repr=False)
class Suite:
    """A suite's datasets and tables. Iterate over it, or take a member by its place or its name."""

    members: tuple[Member, ...]
    manifest: pd.DataFrame
    baselines: pd.DataFrame | None
    """A row for each dataset and algorithm, unless the suite was written without them."""

    def __repr__(self) -> str:
        return f"<Suite of {listed([member.name for member in self.members], 3)}>"

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, key: int | str) -> Member:
        if isinstance(key, str):
            names = [member.name for member in self.members]
            key = names.index(chosen(key, names, "dataset named"))
        return self.members[key]


def load_suite(path: str | os.PathLike[str]) -> Suite:
    """Read a suite of datasets, whose members have a ``name``, ``X``, ``y`` and ``folds``.

    Parameters
    ----------
    path : str or Path
        A suite's ZIP, the folder that it was unpacked to, or "contrasts" for the built-in suite.

    Examples
    --------
    >>> import subprocess, sys
    >>> from sklearn.model_selection import cross_val_score
    >>> import isgen
    >>> from isgen.learners import J48
    >>> command = "isgen series --vary label-noise=0,0.2 --rows 100 --seed 0 --no-baselines --out noise.zip"
    >>> _ = subprocess.run([sys.executable, "-m", *command.split()], check=True, capture_output=True)
    >>> suite = isgen.load_suite("noise.zip")
    >>> [len(cross_val_score(J48(), member.X, member.y, cv=member.folds)) for member in suite]
    [30, 30]
    """
    from isgen.suites.contrasts.packing import CONTRASTS, pack_contrasts

    is_built_in, path = path == CONTRASTS and not Path(path).exists(), Path(path)
    try:
        if path.is_dir():
            return _read_folder(path)
        source = io.BytesIO(pack_contrasts(format_named("csv")).archive) if is_built_in else path
        with ZipFile(source) as files, TemporaryDirectory() as folder:
            ON_DISK.check_unpacked(sum(entry.file_size for entry in files.infolist()))
            files.extractall(folder)
            return _read_folder(Path(folder))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except KeyError as error:
        raise InputError(f"{path} is not a whole isgen suite: it lacks the column {error}.") from None
    except (BadZipFile, zlib.error, RuntimeError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not a whole isgen suite: {str(error).rstrip('.')}.") from None


def _read_folder(folder: Path) -> Suite:
    # Packing an unpacked suite again usually puts it inside a folder of its own.
    manifests = [*folder.glob("manifest.csv"), *folder.glob("*/manifest.csv")]
    folder = manifests[0].parent if manifests else folder
    texts = pd.read_csv(_inside(folder, "manifest.csv"), dtype=str, keep_default_na=False)
    columns = pd.DataFrame(columns=["dataset", "column", "type"])  # Earlier releases listed none.
    if (folder / "columns.csv").exists():
        columns = pd.read_csv(folder / "columns.csv", dtype=str, keep_default_na=False)
    members = tuple(
        _member(folder, dict(row), columns[columns.dataset == row["name"]]) for _, row in texts.iterrows()
    )
    has_baselines = (folder / "baselines.csv").exists()
    baselines = pd.read_csv(folder / "baselines.csv") if has_baselines else None
    return Suite(members, pd.read_csv(folder / "manifest.csv"), baselines)


def _member(folder: Path, row: dict[Any, str], columns: pd.DataFrame) -> Member:
    kinds = {
        kind: list(columns.column[columns.type == kind].str.strip()) for kind in ("numeric", "categorical")
    }
    table = read_dataset(_inside(folder, row["file"]), row.get("class_column", "class").strip(), **kinds)
    if "folds" in row:
        listed = pd.read_csv(_inside(folder, row["folds"]), dtype=np.int64)
        rows = listed["row"].to_numpy() - 1
        repeats = ["fold", *listed.filter(regex=r"^fold_\d+$")]
        splits = [Split(rows, listed[name].to_numpy()) for name in repeats]
        if not ((rows >= 0) & (rows < table.n_rows)).all():
            raise InputError(f"{row['folds']} names rows that {row['file']} does not have")
    else:  # The first release wrote no folds.
        splits = [split(table.y, STANDARD_SEED)]
    folds = [
        (each.rows[each.folds != fold], each.rows[each.folds == fold])
        for each in splits
        for fold in np.unique(each.folds)
    ]
    frame = table.to_frame()
    return Member(row["name"], frame.iloc[:, :-1], frame.iloc[:, -1], folds)


def _inside(folder: Path, name: str) -> Path:
    path = (folder / name).resolve()
    if not (path.is_relative_to(folder.resolve()) and path.is_file()):
        raise InputError(f"it lacks {name}")
    return path
