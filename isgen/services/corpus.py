"""Measure the built-in corpus again from its raw tables, and compare with the figures that isgen ships."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from isgen.data import Dataset, content_hash
from isgen.data.corpus import (
    ShippedMeasurement,
    load_table,
    read_measurements,
    shipped_measurements,
    write_measurements,
)
from isgen.features.catalogue import FEATURES_VERSION
from isgen.space import measure_dataset

TOLERANCE = 0.005
"""Processors round float32 distances differently, which can move a few rows across a tie."""


@dataclass(frozen=True)
class Difference:
    name: str
    reason: str


def measure_tables(names: Sequence[str], checkpoint: Path) -> Iterator[ShippedMeasurement]:
    """Each table's figures in turn, saved to ``checkpoint`` as they come and taken from it if still valid."""
    saved = (
        {figures.name: figures for figures in read_measurements(checkpoint)} if checkpoint.exists() else {}
    )
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    for name in names:
        dataset = load_table(name)
        if name not in saved or not _describes(saved[name], dataset):
            saved[name] = _measure(name, dataset)
            write_measurements(saved.values(), checkpoint)
        yield saved[name]


def differences_from_shipped(measured: Sequence[ShippedMeasurement]) -> list[Difference]:
    shipped = {figures.name: figures for figures in shipped_measurements()}
    reasons = ((figures.name, _difference(figures, shipped.get(figures.name))) for figures in measured)
    return [Difference(name, reason) for name, reason in reasons if reason]


def _describes(figures: ShippedMeasurement, dataset: Dataset) -> bool:
    return figures.features_version == FEATURES_VERSION and figures.content_hash == content_hash(dataset)


def _measure(name: str, dataset: Dataset) -> ShippedMeasurement:
    measurement = measure_dataset(dataset)
    return ShippedMeasurement(
        name=name,
        rows=dataset.n_rows,
        attributes=dataset.n_attributes,
        categorical=int(np.count_nonzero(dataset.label_counts)),
        classes=dataset.n_classes,
        missing_values=int(np.isnan(dataset.values).sum()),
        majority_share=float(dataset.class_counts.max() / dataset.n_rows),
        class_counts=tuple(dataset.class_counts.tolist()),
        content_hash=content_hash(dataset),
        features=measurement.features,
        features_version=FEATURES_VERSION,
        notes=measurement.notes,
    )


def _difference(measured: ShippedMeasurement, shipped: ShippedMeasurement | None) -> str | None:
    if shipped is None:
        return "no figures are shipped for it"
    if shipped.content_hash != measured.content_hash:
        return "its rows are not those that were measured"
    if shipped.features_version != measured.features_version:
        return "the features' definitions have changed"
    return (
        "; ".join(
            f"{key} is {value:.4f}, not {shipped.features[key]:.4f}"
            for key, value in measured.features.items()
            if not abs(value - shipped.features[key]) <= TOLERANCE
        )
        or None
    )
