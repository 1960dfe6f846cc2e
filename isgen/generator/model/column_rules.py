"""Rules between a look-alike's columns, and how a drawn table is made to keep them.

A rule names columns by their position. The class comes after the last attribute, and is only ever a source.
Where a row breaks a rule, it takes the value from a row that keeps it, if possible one of the same class.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt, model_validator

from isgen._support.arrays import Bools, Floats, Ints

Decimals = Annotated[int, Field(ge=-300, le=300)]
SLACK = 1e-9


class _Rule(BaseModel, frozen=True, defer_build=True):
    @property
    @abstractmethod
    def changed(self) -> tuple[int, ...]:
        """The columns that it may change."""

    @property
    @abstractmethod
    def read(self) -> tuple[int, ...]:
        """The columns that these depend on."""

    @abstractmethod
    def enforce(self, columns: Floats) -> None:
        """Change the columns, one in each row of the array, so that they keep the rule."""

    @abstractmethod
    def words(self, names: Sequence[str]) -> str: ...


class Flags(_Rule, frozen=True):
    """Of some columns of 0 and 1, at most one is 1, as in a one-hot code."""

    kind: Literal["flags"] = "flags"
    columns: tuple[NonNegativeInt, ...] = Field(min_length=2)
    may_all_be_off: bool

    @property
    def changed(self) -> tuple[int, ...]:
        return self.columns

    @property
    def read(self) -> tuple[int, ...]:
        return ()

    def enforce(self, columns: Floats) -> None:
        flags = columns[list(self.columns)]
        lit = flags.sum(axis=0)
        is_broken = (lit > 1) | ((lit == 0) & (not self.may_all_be_off))
        givers = donors(is_broken, columns[-1], np.zeros(len(lit)))
        only_first = (np.arange(len(flags)) == 0)[:, None]
        columns[np.ix_(self.columns, is_broken)] = np.where(givers < 0, only_first, flags[:, givers])

    def words(self, names: Sequence[str]) -> str:
        count = "at most" if self.may_all_be_off else "exactly"
        return f"{count} one of {', '.join(names[each] for each in self.columns)} is set"


class _OnTarget(_Rule, frozen=True):
    target: NonNegativeInt

    @property
    def changed(self) -> tuple[int, ...]:
        return (self.target,)


class Formula(_OnTarget, frozen=True):
    """A column is a weighted sum of others plus a constant, or a constant times a product of their powers."""

    kind: Literal["sum", "product"]
    terms: tuple[tuple[NonNegativeInt, FiniteFloat], ...] = Field(min_length=1)
    """Each source with its weight, or its power."""
    constant: FiniteFloat
    decimals: Decimals
    may_be_negative: bool = True

    @property
    def read(self) -> tuple[int, ...]:
        return tuple(source for source, _ in self.terms)

    def values(self, columns: Floats) -> Floats:
        sources, weights = columns[list(self.read)], np.array([weight for _, weight in self.terms])
        with np.errstate(all="ignore"):
            if self.kind == "sum":
                return np.asarray(self.constant + weights @ sources)
            return np.asarray(self.constant * (sources ** weights[:, None]).prod(axis=0))

    def enforce(self, columns: Floats) -> None:
        values = np.round(self.values(columns), self.decimals) + 0.0
        is_known = np.isfinite(values) & ~np.isnan(columns[self.target])
        columns[self.target, is_known] = values[is_known]
        if not self.may_be_negative:
            rows = np.flatnonzero(is_negative := columns[self.target] < 0)
            givers = donors(is_negative, columns[-1], np.zeros(len(values)))
            for column in (self.target, *self.read):
                columns[column, rows[givers >= 0]] = columns[column, givers[givers >= 0]]

    def words(self, names: Sequence[str]) -> str:
        if self.kind == "product":
            factors = (
                f" {'×' if power > 0 else '/'} {names[source]}{'²' * (abs(power) == 2)}"
                for source, power in self.terms
            )
            right = f"{self.constant:g}{''.join(factors)}".removeprefix("1 × ")
        else:
            terms = [(weight, f"{abs(weight):g} × {names[source]}") for source, weight in self.terms]
            terms += [(self.constant, f"{abs(self.constant):g}")] * bool(self.constant)
            terms.sort(key=lambda term: term[0] < 0)
            right = " ".join(f"{'+−'[weight < 0]} {text.removeprefix('1 × ')}" for weight, text in terms)
        return f"{names[self.target]} = {right.removeprefix('+ ')}"


class Order(_OnTarget, frozen=True):
    """A column is never below another, or with a ``sign`` of −1 never above it."""

    kind: Literal["order"] = "order"
    source: NonNegativeInt
    sign: Literal[1, -1]
    least_distance: FiniteFloat
    decimals: Decimals
    difference_within: tuple[FiniteFloat, FiniteFloat] | None = None
    """The target's range, if the model draws its difference from the source in its place."""

    @property
    def read(self) -> tuple[int, ...]:
        return (self.source,)

    def from_difference(self, difference: Floats, source: Floats) -> Floats:
        assert self.difference_within
        return np.clip(np.round(source + difference, self.decimals), *self.difference_within) + 0.0

    def enforce(self, columns: Floats) -> None:
        values, bounds = self.sign * columns[self.target], self.sign * columns[self.source]
        bounds += self.least_distance
        rows = np.flatnonzero(values < bounds - SLACK)
        # The column's own next value keeps its codes and its grid.
        own = np.append(np.sort(values[~np.isnan(values)]), np.nan)
        nearest = own[np.searchsorted(own[:-1], bounds[rows] - SLACK)]
        nearest = np.where(np.isnan(nearest), np.round(bounds[rows], self.decimals), nearest)
        columns[self.target, rows] = self.sign * nearest + 0.0

    def words(self, names: Sequence[str]) -> str:
        strict, loose = ("above", "at least") if self.sign > 0 else ("below", "at most")
        return f"{names[self.target]} is {strict if self.least_distance else loose} {names[self.source]}"


class Pairing(_OnTarget, frozen=True):
    """Only some states of a column go with each state of another.

    A column's cuts divide its codes or numbers into states, and a gap is one more.
    """

    kind: Literal["pairing"] = "pairing"
    source: NonNegativeInt
    source_cuts: tuple[FiniteFloat, ...]
    target_cuts: tuple[FiniteFloat, ...]
    allowed: tuple[tuple[NonNegativeInt, ...], ...]
    """For each state of the source, the target's."""
    usual: tuple[FiniteFloat | None, ...]
    """For each state of the source, the target's value if no row has one to give. None is a gap."""

    @model_validator(mode="after")
    def _fits_its_cuts(self) -> Self:
        states = [state for each in self.allowed for state in each]
        rows, width = len(self.source_cuts) + 2, len(self.target_cuts) + 2
        if not len(self.allowed) == len(self.usual) == rows or max(states, default=0) >= width:
            raise ValueError("A rule's states do not fit its cuts.")
        if rows * width > 10**7:
            raise ValueError("A rule has too many states.")
        return self

    @property
    def read(self) -> tuple[int, ...]:
        return (self.source,)

    def enforce(self, columns: Floats) -> None:
        is_allowed = np.zeros((len(self.allowed), len(self.target_cuts) + 2), dtype=np.bool_)
        for row, allowed in zip(is_allowed, self.allowed, strict=True):
            row[list(allowed)] = True
        source, values = states(columns[self.source], self.source_cuts), columns[self.target]
        is_broken = ~is_allowed[source, states(values, self.target_cuts)]
        givers = donors(is_broken, columns[-1], source)
        usual = np.array(self.usual, dtype=np.float64)[source[is_broken]]
        values[is_broken] = np.where(givers < 0, usual, values[givers])

    def words(self, names: Sequence[str]) -> str:
        target, source = names[self.target], names[self.source]
        if not self.target_cuts:
            return f"the gaps in {target} follow from {source}"
        gap = len(self.target_cuts) + 1
        choices = [len(set(allowed) - {gap}) for allowed in self.allowed[:-1]]
        if np.median(choices) <= 1 and choices.count(gap) == 0:
            is_class = self.source == len(names) - 1
            return f"{source} follows from {target}" if is_class else f"{target} follows from {source}"
        return f"some values of {target} never go with some of {source}"


ColumnRule = Annotated[Flags | Formula | Order | Pairing, Field(discriminator="kind")]


def states(values: Floats, cuts: Sequence[float] | Floats) -> Ints:
    return np.where(np.isnan(values), len(cuts) + 1, np.searchsorted(cuts, values))


def donors(is_broken: Bools, classes: Floats, groups: Floats | Ints) -> Ints:
    """For each broken row, a sound one of its group, and if possible of its class. Else −1."""
    rows, sound = np.flatnonzero(is_broken), np.flatnonzero(~is_broken)
    found = np.full(len(rows), -1)
    if len(rows) and len(sound):
        for keys in (groups, groups * (classes.max() + 1) + classes):
            ordered = sound[np.argsort(keys[sound], kind="stable")]
            start, end = (np.searchsorted(keys[ordered], keys[rows], side) for side in ("left", "right"))
            picked = np.minimum(start + rows % np.maximum(end - start, 1), len(ordered) - 1)
            found = np.where(end > start, ordered[picked], found)
    return found
