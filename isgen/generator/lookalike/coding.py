"""A real table in the mixture's terms: continuous attributes made near normal, and labels as flags."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from isgen.arrays import Bools, Floats, Ints
from isgen.data import Dataset
from isgen.generator.model.schema import MOST_DECIMALS, Column

FEW_VALUES = 5
"""A numeric column with no more values than this is modelled as labels."""
_LEVELS = 101


@dataclass(frozen=True, eq=False)
class Coded:
    columns: tuple[Column, ...]
    """The continuous ones, still without their margins, and then the categorical ones."""
    latent: Floats
    """Rows by continuous attributes. A gap holds another value of the same class."""
    codes: Ints
    """Rows by categorical attributes, with -1 for a gap."""
    gaps: Bools
    levels: Floats
    quantiles: Floats
    """Continuous attributes by ``levels``."""
    decimals: tuple[int, ...]

    @classmethod
    def of(cls, table: Dataset, rng: np.random.Generator) -> Self:
        continuous, categorical, codes = [], [], []
        for position, ((name, labels), values) in enumerate(
            zip(table.attributes, table.values.T, strict=True)
        ):
            distinct = np.unique(values[~np.isnan(values)])
            if labels is None and len(distinct) > FEW_VALUES:
                continuous.append(Column(name, position))
                continue
            names = labels and tuple(labels[int(code)] for code in distinct)
            categorical.append(
                Column(name, position, None, names, None if labels else tuple(distinct.tolist()))
            )
            codes.append(np.where(np.isnan(values), -1, np.searchsorted(distinct, values)))
        columns, levels = (*continuous, *categorical), _levels(table.n_rows)
        numbers = [table.values[:, column.position] for column in continuous]
        return cls(
            columns,
            np.reshape([_latent(values, table.y, rng) for values in numbers], (-1, table.n_rows)).T,
            np.array(codes, dtype=np.int64).reshape(-1, table.n_rows).T,
            np.isnan(table.values)[:, [column.position for column in columns]],
            levels,
            np.reshape([np.nanquantile(values, levels) for values in numbers], (-1, len(levels))),
            tuple(map(_decimals, numbers)),
        )

    @property
    def label_counts(self) -> Ints:
        return np.asarray(self.codes.max(axis=0, initial=0) + 1)


def _levels(rows: int) -> Floats:
    """The quantile levels of a margin: even, and closer at the ends, where a large table's outliers are."""
    even = np.linspace(0, 1, min(_LEVELS, rows // 3 + 2))
    tail = np.geomspace(1 / (rows - 1), even[1], 2 + int(math.log2(rows * even[1])))[:-1]
    return np.unique(np.concatenate([even, tail, 1 - tail]))


def _latent(values: Floats, y: Ints, rng: np.random.Generator) -> Floats:
    """A column made near normal: normal scores tame long tails, and its values keep gaps between clusters."""
    is_known = ~np.isnan(values)
    distinct, inverse, counts = np.unique(values[is_known], return_inverse=True, return_counts=True)
    scores = scipy.special.ndtri((np.cumsum(counts) - counts / 2) / counts.sum())[inverse]
    scaled = (distinct / np.abs(distinct).max())[inverse]
    tamed = np.clip(scaled, *np.quantile(scaled, [0.03, 0.97]))
    mixed = _standard(scores) + _standard(tamed)
    latent = np.zeros(len(values))
    latent[is_known] = _standard(mixed)
    for label in np.unique(y[~is_known]):
        donors, needy = latent[is_known & (y == label)], ~is_known & (y == label)
        latent[needy] = rng.choice(donors if len(donors) else latent[is_known], needy.sum())
    return latent


def _standard(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / max(values.std(), 1e-300))


def _decimals(values: Floats) -> int:
    """The decimals to round to: the column's own, or else six digits of the usual step between its values."""
    distinct = np.unique(values[~np.isnan(values)])
    enough = 4 - math.floor(math.log10(np.median(np.diff(distinct / 2)) or 1e-290))
    if np.abs(distinct).max() < 1e15:
        for decimals in range(min(max(enough, 1), 16)):
            if (np.round(distinct, decimals) == distinct).all():
                return decimals
    return int(np.clip(enough, 10 - MOST_DECIMALS, MOST_DECIMALS - 10))
