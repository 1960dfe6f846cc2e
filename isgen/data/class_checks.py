"""What can be wrong with a table's class."""

from typing import Any

import numpy as np
import scipy

from isgen._support.arrays import Floats, Ints
from isgen._support.text import listed
from isgen.data.dataset import Dataset
from isgen.data.tidy import looks_like_ids
from isgen.errors import InputError

WARNING = "Warning:"
"""Starts a note that puts a table's results in doubt."""
NOTABLE_LOSS = 0.05
"""Leaving out a greater share of the rows needs more than a note."""
_FEWEST_ROWS = 10
"""In a smaller table a class of one row, or an attribute that decides the class, is no surprise."""
_ROWS_TO_A_GROUP = 5
_SAMPLE_ROWS = 40
_MOST_NAMED = 5
_SAMPLE_SLIPS = 3
"""So many rows of the sample may disagree with an attribute that all but decides the class."""


def refuse_unless_classes(distinct: list[Any], n_rows: int, name: str) -> None:
    advice, hint = "Choose another column as the class.", "Name it with --class-column."
    fractional = any(isinstance(value, float) and not value.is_integer() for value in distinct)
    many = len(distinct) > 10 and len(distinct) > n_rows / 2
    numbers = all(isinstance(value, int | float) for value in distinct)
    if numbers and (many or (fractional and len(distinct) > min(20, n_rows / 2))):
        raise InputError(
            f"Column {name!r} looks like a measurement, not a class: it has {len(distinct):,} different "
            f"numbers in {n_rows:,} rows. {advice}",
            hint,
        )
    if looks_like_ids(len(distinct), n_rows):
        raise InputError(
            f"Column {name!r} looks like names or ids, not a class: nearly all differ. {advice}", hint
        )


def lone_class_notes(y: Ints, classes: tuple[str, ...], lines: Ints | None) -> list[str]:
    """A class of one row is often a slip. ``y`` is -1 for no class, and ``lines`` are the rows' in a file."""
    counts = np.bincount(y + 1)[1:].tolist()
    lone = [code for code, count in enumerate(counts) if count == 1]
    if not lone or len(y) < _FEWEST_ROWS:
        return []
    rows = {classes[code][:40]: int(np.argmax(y == code)) for code in lone[:_MOST_NAMED]}
    places = [
        f"{label!r} {f'in row {row + 1}' if lines is None else f'on line {lines[row]}'}"
        for label, row in rows.items()
    ]
    more = f" and {len(lone) - _MOST_NAMED:,} more" * (len(lone) > _MOST_NAMED)
    subject = "A class has" if len(lone) == 1 else "Some classes have"
    return [f"{subject} a single row, which may be a slip: {', '.join(places)}{more}."]


def lost_rows_notes(y: Ints, name: str) -> list[str]:
    """Warn if many rows have no class, for which ``y`` is -1."""
    lost = int(np.count_nonzero(y < 0))
    if lost < 2 or lost <= NOTABLE_LOSS * len(y):
        return []
    return [f"{WARNING} {lost / len(y):.0%} of the rows have no class in {name!r}, and are left out."]


def give_away_notes(dataset: Dataset) -> list[str]:
    values, y = dataset.values, dataset.y
    if len(y) < _FEWEST_ROWS:
        return []
    names = [
        dataset.attributes[index].name
        for index in _suspects(dataset).tolist()
        if _decides(values[:, index], y)
    ]
    if not names:
        return []
    gives, it = ("gives", "it") if len(names) == 1 else ("each give", "them")
    return [
        f"{WARNING} {listed(names)} {gives} the class {dataset.class_name!r} away, with no other attribute's "
        f"help. Unless that is meant, drop {it}, or choose another class column."
    ]


def _suspects(dataset: Dataset) -> Ints:
    """The attributes that a few rows do not clear, which spares sorting all of the others."""
    step = max(1, dataset.n_rows // _SAMPLE_ROWS)
    values = dataset.values[::step]
    ranked, classes = np.sort(values, axis=0), dataset.y[::step][values.argsort(axis=0)]
    changes, rises = classes[1:] != classes[:-1], ranked[1:] - ranked[:-1]
    ties = rises == 0
    allowed = _allowed_slips(dataset.n_rows, dataset.n_rows - int(dataset.class_counts.max()))
    slips = 2 * min(_SAMPLE_SLIPS, allowed)  # A slip makes two changes of class.
    in_stretches = (changes & (rises > 0)).sum(axis=0) < dataset.n_classes + slips
    in_groups = ties.any(axis=0) | (dataset.label_counts > 0)
    return np.flatnonzero(((changes & ties).sum(axis=0) <= slips) & (in_stretches | in_groups))


def _decides(column: Floats, y: Ints) -> bool:
    """Whether, but for a few rows, each class has its own stretch of the values, or its own labels."""
    is_known = ~np.isnan(column)
    counts, known = np.bincount(y[is_known], minlength=1), np.count_nonzero(is_known)
    minority = known - counts.max()
    if 2 * known < len(y) or minority < _ROWS_TO_A_GROUP:
        return False
    values, places = np.unique(column[is_known], return_inverse=True)
    table = scipy.sparse.csc_array((np.ones(known), (places, y[is_known])))
    if len(values) <= known / _ROWS_TO_A_GROUP:
        right = table.max(axis=1).sum()
    else:
        # The most rows that are right up to each value, as the classes take their stretches in turn.
        most = np.zeros(len(values) + 1)
        for label in np.argsort(np.bincount(y[is_known], places) / np.maximum(counts, 1)):
            own = np.append(0, np.cumsum(table[:, [label]].toarray()))
            most = np.maximum.accumulate(most - own) + own
        right = most[-1]
    return bool(known - right <= _allowed_slips(int(known), int(minority)))


def _allowed_slips(rows: int, minority: int) -> int:
    """The best attribute of Iris leaves 6% of the majority's mistakes, and gives nothing away."""
    return int(max(0.05 * minority, min(0.015 * rows, 0.2 * minority)))
