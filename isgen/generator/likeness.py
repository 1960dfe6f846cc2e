"""A look-alike beside its original, so that a user can judge it."""

from collections.abc import Sequence

import numpy as np

from isgen._support.arrays import Floats
from isgen._support.validation import validated
from isgen.data import Dataset
from isgen.data.style import PLAIN, ColumnStyle
from isgen.generator.quality import try_learners

MOST_COLUMNS, _BINS = 60, 12
QUICK_LEARNERS = ("Nearest neighbours", "Decision tree", "Linear discriminant", "Naive Bayes")


@validated(kw_only=True)
class ColumnLikeness:
    """Each field but the name holds the original's and then the look-alike's."""

    name: str
    summaries: tuple[str, str]
    """The 5th, 50th and 95th percentile or the commonest label, and the share of gaps."""
    shares: tuple[tuple[float, ...], tuple[float, ...]]
    """Of the rows in each bin of a histogram, or with each of the commonest labels."""


@validated(kw_only=True)
class Hardness:
    """The lowest balanced errors of learners that the search for a harder table did not use."""

    asked: float
    learners: tuple[str, ...]
    original_error: float
    fresh_error: float
    """The mean over fresh samples of the look-alike's model."""

    @property
    def rise(self) -> float:
        return self.fresh_error - self.original_error

    @property
    def is_confirmed(self) -> bool:
        return abs(self.rise - self.asked) <= max(self.asked / 2, 0.02)

    @property
    def words(self) -> str:
        return (
            f"The best balanced error of {', '.join(self.learners)}, which the search did not use, is "
            f"{self.original_error:.3f} on the original and {self.fresh_error:.3f} on fresh samples: "
            f"a change of {self.rise:+.3f}, where {self.asked:+g} was asked for."
        )


@validated(kw_only=True)
class Likeness:
    original_hash: str
    columns: tuple[ColumnLikeness, ...]
    rules: tuple[str, ...]
    errors: dict[str, tuple[float, float]]
    """Each quick learner's on the original and on the look-alike."""
    hardness: Hardness | None = None


def compared_columns(original: Dataset, table: Dataset) -> tuple[ColumnLikeness, ...]:
    """The class, and the first attributes."""
    own, drawn = (
        {each.class_name: (each.y.astype(np.float64), each.classes)}
        | {
            name: (values, labels)
            for (name, labels), values in zip(each.attributes, each.values.T, strict=True)
        }
        for each in (original, table)
    )
    return tuple(
        _labels(name, own[name], drawn[name])
        if own[name][1]
        else _numbers(name, own[name][0], drawn[name][0], table.style.column(name) if table.style else PLAIN)
        for name in [name for name in own if name in drawn][:MOST_COLUMNS]
    )


def compared_errors(original: Dataset, table: Dataset) -> dict[str, tuple[float, float]]:
    errors = zip(try_learners(original).errors.tolist(), try_learners(table).errors.tolist(), strict=True)
    return dict(zip(QUICK_LEARNERS, errors, strict=True))


def _numbers(name: str, own: Floats, drawn: Floats, style: ColumnStyle) -> ColumnLikeness:
    low, high = np.nanquantile(own / 2, [0.01, 0.99])
    edges = np.linspace(low, high, _BINS + 1)[1:-1] * 2

    def summary(values: Floats) -> str:
        marks = np.nanquantile(values, [0.05, 0.5, 0.95], method="nearest")
        texts = style.texts(marks) if style.date or style.number else [f"{mark:.8g}" for mark in marks]
        return " / ".join(texts) + _gaps(values)

    def shares(values: Floats) -> tuple[float, ...]:
        bins = np.searchsorted(edges, values[~np.isnan(values)])
        return tuple((np.bincount(bins, minlength=_BINS) / len(values)).round(3).tolist())

    return ColumnLikeness(
        name=name, summaries=(summary(own), summary(drawn)), shares=(shares(own), shares(drawn))
    )


def _labels(name: str, *columns: tuple[Floats, Sequence[str] | None]) -> ColumnLikeness:
    own, drawn = (
        {label: float(np.mean(codes == code)) for code, label in enumerate(labels or ())}
        for codes, labels in columns
    )
    common = sorted(own, key=own.__getitem__, reverse=True)[:_BINS]
    first, second = (tuple(round(each.get(label, 0), 3) for label in common) for each in (own, drawn))
    summaries = (
        f"{first[0]:.0%} {common[0]}{_gaps(columns[0][0])}",
        f"{second[0]:.0%} {common[0]}{_gaps(columns[1][0])}",
    )
    return ColumnLikeness(name=name, summaries=summaries, shares=(first, second))


def _gaps(values: Floats) -> str:
    return f", {np.isnan(values).mean():.0%} missing" if np.isnan(values).any() else ""
