"""The columns of a look-alike: how the mixture's attributes become those of the original table."""

from dataclasses import dataclass

import numpy as np

from isgen.arrays import Floats

MOST_DECIMALS = 300


@dataclass(frozen=True, eq=False)
class Margin:
    """A rising curve from a continuous attribute of the mixture to the values of a column."""

    knots: Floats
    values: Floats
    """The column's value at each knot: quantiles of the original."""
    decimals: int

    def __call__(self, latent: Floats) -> Floats:
        column = np.round(np.interp(latent, self.knots, self.values), self.decimals)
        column = np.clip(column, self.values[0], self.values[-1]) + 0.0
        if column.min() == column.max():  # A reader would drop the column.
            column[latent.argmin()], column[latent.argmax()] = self.values[0], self.values[-1]
        return column


@dataclass(frozen=True, eq=False)
class Column:
    """A look-alike's column, which has exactly one of a margin, labels and numbers."""

    name: str
    position: int
    """Among the table's attributes."""
    margin: Margin | None = None
    labels: tuple[str, ...] | None = None
    numbers: tuple[float, ...] | None = None
    """The values of a numeric column that has so few that the mixture treats them as labels."""


@dataclass(frozen=True, eq=False)
class Schema:
    columns: tuple[Column, ...]
    """In the mixture's order: the continuous attributes, and then the categorical ones."""
    classes: tuple[str, ...]
    class_name: str

    def write_values(self, columns: Floats) -> None:
        for values, column in zip(columns, self.columns, strict=True):
            if column.margin:
                values[:] = column.margin(values)
            elif column.numbers:
                values[:] = np.take(column.numbers, values.astype(np.int64))
