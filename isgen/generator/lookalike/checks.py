"""What a request may ask of a look-alike, given its original."""

import numpy as np

from isgen.data import Dataset
from isgen.errors import InputError
from isgen.generator import limits
from isgen.generator.lookalike.coding import FEW_VALUES
from isgen.generator.quality.rules import LEAST_ATTRIBUTES, LEAST_PER_CLASS, LEAST_ROWS
from isgen.generator.request import DEFAULT_LABELS, Request
from isgen.text import counted
from isgen.validation import parsed


def check_request(request: Request, original: Dataset) -> None:
    labels = original.label_counts[original.label_counts > 0]
    own = {
        "classes": original.n_classes,
        "continuous": original.n_attributes - len(labels),
        "categorical": len(labels),
    }
    for name, count in own.items():
        if getattr(request, name) not in (None, count):
            what = name if name == "classes" else f"{name} attributes"
            raise InputError(
                f"A look-alike has the columns and classes of the table that it matches: the number of "
                f"{what} is {count} in {request.original}, not {getattr(request, name)}. Leave it out."
            )
    fewest, most = request.labels
    if request.labels != DEFAULT_LABELS and ((labels < fewest) | (labels > most)).any():
        raise InputError(
            f"A look-alike has the labels of the table that it matches: {request.original} has "
            f"{labels.min()} to {labels.max()}, not {fewest} to {most}. Leave labels out."
        )
    if request.components is not None and request.components < original.n_classes:
        raise InputError(
            f"The {original.n_classes} classes of {request.original} need at least as many components, "
            f"not {request.components}."
        )
    _check_limits(request, original)
    if request.sound:
        _check_soundness(request, original)


def _check_limits(request: Request, original: Dataset) -> None:
    rows, fewest, most = request.rows or original.n_rows, limits.FEWEST_ROWS, limits.MAX_ROWS
    if not fewest <= rows <= most:
        raise InputError(
            f"{request.original} has {counted(rows, 'row')}, and a look-alike can have {fewest} to {most:,}. "
            "Fix its rows."
        )
    parsed(limits.Classes, original.n_classes)
    distinct = np.array([len(np.unique(column[~np.isnan(column)])) for column in original.values.T])
    is_continuous = (original.label_counts == 0) & (distinct > FEW_VALUES)
    labels = int(distinct[~is_continuous].max(initial=2))
    limits.check_rows(rows, original.n_attributes + (request.irrelevant or 0), original.n_classes, labels)
    limits.check_challenges(request.challenges, rows, original.n_classes, bool(is_continuous.any()))


def _check_soundness(request: Request, original: Dataset) -> None:
    rows, attributes = request.rows or original.n_rows, original.n_attributes + (request.irrelevant or 0)
    smallest = request.challenges.class_counts(original.class_counts / original.n_rows, rows).min()
    needs = {
        f"{LEAST_ATTRIBUTES} attributes, not {attributes}": attributes < LEAST_ATTRIBUTES,
        f"{LEAST_ROWS} rows, not {rows}": rows < LEAST_ROWS,
        f"{LEAST_PER_CLASS} rows in each class, not {smallest}": smallest < LEAST_PER_CLASS,
    }
    for need, is_unmet in needs.items():
        if is_unmet:
            raise InputError(
                f"Only a sound table will do, but a look-alike of {request.original} would need {need}."
            )
