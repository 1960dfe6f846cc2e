"""Measure the built-in corpus again from its raw tables, and compare with the figures that isgen ships."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from math import isclose
from pathlib import Path

from isgen.data import Dataset, content_hash
from isgen.data.corpus import (
    ShippedMeasurement,
    load_table,
    read_measurements,
    shipped_measurements,
    write_measurements,
)
from isgen.features import FEATURES_VERSION
from isgen.features.registry import OPTIONAL_FEATURES
from isgen.services.datasets.datasets import Datasets
from isgen.services.datasets.figures import figures_of
from isgen.space import measure_dataset

TOLERANCE = 0.005
"""Processors round float32 distances differently, which can move a few rows across a tie."""


@dataclass(frozen=True)
class Difference:
    name: str
    reason: str


def rebuild(datasets: Datasets, names: Sequence[str], checkpoint: Path) -> Iterator[ShippedMeasurement]:
    """Measure and store each table in turn.

    Figures stay in ``checkpoint`` until the last table is done, so the next call resumes an interrupted one.
    """
    saved = {each.name: each for each in read_measurements(checkpoint)} if checkpoint.exists() else {}
    for name in names:
        dataset = load_table(name)
        if name not in saved or not _describes(saved[name], dataset):
            saved[name] = _measure(name, dataset)
            write_measurements(saved.values(), checkpoint)
        datasets.update_corpus(name, saved[name])
        yield saved[name]
    checkpoint.unlink(missing_ok=True)


def differences_from_shipped(measured: Sequence[ShippedMeasurement]) -> list[Difference]:
    shipped = {figures.name: figures for figures in shipped_measurements()}
    reasons = ((figures.name, _difference(figures, shipped.get(figures.name))) for figures in measured)
    return [Difference(name, reason) for name, reason in reasons if reason]


def _describes(figures: ShippedMeasurement, dataset: Dataset) -> bool:
    is_whole = bool(figures.folds) and figures.landmarkers.keys() >= set(OPTIONAL_FEATURES.keys)
    is_current = figures.features_version == FEATURES_VERSION and is_whole
    return is_current and figures.content_hash == content_hash(dataset)


def _measure(name: str, dataset: Dataset) -> ShippedMeasurement:
    return ShippedMeasurement(name=name, **asdict(figures_of(dataset, measure_dataset(dataset))))


def _difference(measured: ShippedMeasurement, shipped: ShippedMeasurement | None) -> str | None:
    if shipped is None:
        return "no figures are shipped for it"
    if shipped.content_hash != measured.content_hash:
        return "its rows are not those that were measured"
    if shipped.features_version != measured.features_version:
        return "the features' definitions have changed"
    moved = [
        f"{key} is {value:.4f}, not {shipped.values[key]:.4f}"
        for key, value in measured.values.items()
        if not isclose(value, shipped.values[key], abs_tol=TOLERANCE)
    ]
    return "; ".join(moved) or None
