"""From a model's rows to the table exactly as it will be written, under a look-alike's columns or none."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from string import ascii_lowercase
from typing import NamedTuple, Self

import numpy as np

from isgen._support.arrays import Floats, Ints
from isgen._support.compiling import kernel
from isgen.data import Attribute, Dataset, complete
from isgen.data.style import TableStyle
from isgen.features import OnProgress, measure_features
from isgen.generator.model.challenges import (
    NO_CHALLENGES,
    Challenges,
    Warp,
    blank_share,
    blank_where,
    mislabelled,
)
from isgen.generator.model.column_rules import ColumnRule, Order
from isgen.generator.model.mixture import Mixture
from isgen.generator.model.sampling import DECIMALS, Draws, sample, sample_by_rules

MOST_DECIMALS = 300


@dataclass(frozen=True, eq=False)
class Margin:
    """A rising curve from a continuous attribute of the mixture to the values of a column."""

    knots: Floats
    values: Floats
    """The column's value at each knot: quantiles of the original."""
    decimals: int
    step: float | None = None
    """The values lie whole steps above the first."""

    def __call__(self, latent: Floats) -> Floats:
        column = np.interp(latent, self.knots, self.values)
        if self.step:
            column = self.values[0] + np.round((column - self.values[0]) / self.step) * self.step
        column = np.round(column, self.decimals)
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
    rules: tuple[ColumnRule, ...] = ()
    """In the order in which they are enforced."""
    style: TableStyle | None = None

    @property
    def rules_in_words(self) -> tuple[str, ...]:
        names = [column.name for column in sorted(self.columns, key=lambda column: column.position)]
        return tuple(rule.words([*names, self.class_name]) for rule in self.rules)

    @cached_property
    def places(self) -> list[int]:
        """For each position in the table, the column's place in the mixture."""
        return sorted(range(len(self.columns)), key=lambda index: self.columns[index].position)

    @cached_property
    def bound(self) -> set[int]:
        """The places in the mixture of the columns that take part in a rule."""
        positions = {position for rule in self.rules for position in (*rule.changed, *rule.read)}
        return {place for position, place in enumerate(self.places) if position in positions}

    def enforce_rules(self, columns: Floats, classes: Ints) -> None:
        if self.rules:
            ordered = np.vstack([columns[self.places], classes])
            for rule in self.rules:
                rule.enforce(ordered)
            columns[self.places] = ordered[:-1]

    def write_values(self, columns: Floats) -> None:
        for values, column in zip(columns, self.columns, strict=True):
            if column.margin:
                values[:] = column.margin(values)
            elif column.numbers:
                values[:] = np.take(column.numbers, values.astype(np.int64))
        for rule in self.rules:
            if isinstance(rule, Order) and rule.difference_within:
                target, source = self.places[rule.target], self.places[rule.source]
                columns[target] = rule.from_difference(columns[target], columns[source])


class Heading(NamedTuple):
    """What a table's columns are called. They are drawn in the mixture's order, the irrelevant ones last."""

    attributes: tuple[Attribute, ...]
    order: tuple[int, ...]
    """For each attribute of the table, its place among those drawn."""
    classes: tuple[str, ...]
    class_name: str = "class"

    @classmethod
    def of(cls, model: Mixture, challenges: Challenges, schema: Schema | None) -> "Heading":
        sources = challenges.irrelevant_sources(model.continuous, model.categorical)
        if schema:
            return cls._as_in(schema, sources)
        label_counts = [0] * model.continuous + model.label_counts.tolist()
        label_counts += [label_counts[source] for source in sources]
        return _numbered(tuple(label_counts), len(model.class_shares))

    @classmethod
    def _as_in(cls, schema: Schema, sources: Sequence[int]) -> Self:
        columns, order = schema.columns, list(schema.places)
        own = [Attribute(columns[index].name, columns[index].labels) for index in order]
        taken = {name.casefold() for name in (schema.class_name, *(column.name for column in columns))}
        names = (name for number in count(1) if (name := f"noise{number}") not in taken)
        added = [Attribute(next(names), columns[source].labels) for source in sources]
        order += range(len(own), len(own) + len(added))
        return cls((*own, *added), tuple(order), schema.classes, schema.class_name)


@lru_cache(64)
def _numbered(label_counts: tuple[int, ...], classes: int) -> Heading:
    numeric = [index for index, labels in enumerate(label_counts) if not labels]
    labelled = [index for index, labels in enumerate(label_counts) if labels]
    attributes = [Attribute(f"x{number}") for number in range(1, len(numeric) + 1)]
    attributes += [Attribute(f"c{n}", _names(label_counts[index])) for n, index in enumerate(labelled, 1)]
    return Heading(tuple(attributes), (*numeric, *labelled), tuple(map(str.upper, _names(classes))))


def _names(count: int) -> tuple[str, ...]:
    """Text whose sorted order is the order of the codes."""
    if count <= len(ascii_lowercase):
        return tuple(ascii_lowercase[:count])
    return tuple(f"v{number:03}" for number in range(1, count + 1))


def draw_table(
    model: Mixture,
    draws: Draws,
    challenges: Challenges = NO_CHALLENGES,
    schema: Schema | None = None,
    warps: Sequence[Warp] | None = None,
) -> Dataset:
    """``warps`` are those of another table, whose skew this one must share. By default it gets its own."""
    heading = Heading.of(model, challenges, schema)
    columns, components = _unchallenged(model, draws, challenges, schema)
    if challenges.skew:
        for index, warp in enumerate(warps or _warps(columns[: model.continuous], challenges.skew)):
            if schema and index in schema.bound:
                continue
            margin = schema.columns[index].margin if schema else None
            own = model.recording.decimals[index] if model.recording else margin.decimals if margin else 0
            columns[index] = np.round(warp(columns[index]), own + DECIMALS) + 0.0
    if sources := challenges.irrelevant_sources(model.continuous, model.categorical):
        shuffled = np.take_along_axis(columns[sources], draws.shuffles(len(sources)), axis=1)
        columns = np.vstack([columns, shuffled])
    classes = model.owners[components]
    if model.missing is not None and not challenges.missing_share:
        _blank(columns, model, components, draws, 0, heading)
    if schema:
        schema.enforce_rules(columns, classes)
    if challenges.missing_share:
        _blank(columns, model, components, draws, challenges.missing_share, heading)
    if challenges.label_noise:
        classes = mislabelled(classes, challenges, draws.noise_order())
    y, appeared = _by_first_appearance(classes, len(heading.classes))
    names = tuple(heading.classes[label] for label in appeared.tolist())
    values, style = columns[list(heading.order)].T, schema.style if schema else None
    return Dataset(values, heading.attributes, y, names, heading.class_name, style=style)


def warps_of(model: Mixture, draws: Draws, challenges: Challenges, schema: Schema | None) -> list[Warp]:
    columns, _ = _unchallenged(model, draws, challenges, schema)
    return _warps(columns[: model.continuous], challenges.skew)


def features_of(table: Dataset, on_progress: OnProgress | None = None) -> Floats:
    return measure_features(complete(table), on_progress)


def model_rows(model: Mixture, draws: Draws, challenges: Challenges) -> tuple[Floats, Ints]:
    """The model's own values, one attribute per row, and for each of the table's rows a component."""
    counts = challenges.class_counts(model.class_shares, draws.rows)
    if model.rules is None:
        return sample(model, draws, counts)
    columns, classes = sample_by_rules(model, draws, counts)
    return columns, np.unique(model.owners, return_index=True)[1][classes]


def _unchallenged(
    model: Mixture, draws: Draws, challenges: Challenges, schema: Schema | None
) -> tuple[Floats, Ints]:
    columns, components = model_rows(model, draws, challenges)
    if schema:
        schema.write_values(columns)
    return columns, components


def _warps(columns: Floats, skew: float) -> list[Warp]:
    return [Warp.skewing(column, skew) for column in columns]


def _blank(
    columns: Floats, model: Mixture, components: Ints, draws: Draws, share: float, heading: Heading
) -> None:
    is_categorical = np.zeros(len(columns), dtype=np.bool_)
    is_categorical[list(heading.order)] = [bool(attribute.labels) for attribute in heading.attributes]
    chances = draws.cell_chances(len(columns))
    if share:
        blank_share(columns, is_categorical, chances, share)
    elif model.missing is not None:
        own = model.missing.shape[1]
        blank_where(columns[:own], is_categorical[:own], chances[:own] < model.missing[components].T)


@kernel
def _by_first_appearance(classes: Ints, n_classes: int) -> tuple[Ints, Ints]:
    """The classes as a reader of the file will code them, and the mixture's class for each code."""
    y = np.empty(len(classes), dtype=np.int64)
    codes, appeared = np.empty(n_classes, dtype=np.int64), np.empty(n_classes, dtype=np.int64)
    codes[:] = -1
    n_seen = 0
    for row in range(len(classes)):
        label = classes[row]
        if codes[label] < 0:
            codes[label], appeared[n_seen] = n_seen, label
            n_seen += 1
        y[row] = codes[label]
    return y, appeared[:n_seen]
