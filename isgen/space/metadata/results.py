"""The results of a metadata.csv. They all share one unit, so that no reading changes their order."""

import numpy as np

from isgen.arrays import Bools, Floats
from isgen.space.metadata.scale import ResultScale, StatedScale, Unit
from isgen.space.metadata.sheet import Sheet


def read_results(
    sheet: Sheet, columns: list[str], values: Floats, stated: StatedScale, *, of_classifiers: bool
) -> tuple[Floats, ResultScale]:
    """The results as isgen holds them, and their scale. Whatever had to be assumed gets a note."""
    signed = sheet.ending_with("%", columns)
    as_shares = np.where(signed, values, values / 100)
    # A spreadsheet may have formatted only some of the percentages as such.
    partly_signed = stated.unit != "error" and bool(signed.any() and (values[~signed] > 1).any())
    if partly_signed:
        likeliest: Unit = "cost" if _outside(as_shares).any() else "percent"
    else:
        likeliest = _likeliest_unit(values, of_classifiers=of_classifiers)
    scale = ResultScale(stated.unit or likeliest, stated.better or "lower")
    if scale.unit == "percent" or partly_signed:
        values = as_shares
    if scale.is_error:
        highest = 100 if scale.unit == "percent" else 1
        complaint = f"is not a rate from 0 to {highest}. Correct it, or give the results another unit"
        sheet.refuse_first(columns, _outside(values), complaint)
    is_usual = of_classifiers and scale == ResultScale() and np.nanmedian(values) <= 0.5
    if None in stated and not is_usual:
        sheet.notes.append(
            f"Took the results as {scale.description}. If they are not, give --unit and --better."
        )
    if scale.better == "higher":
        values = 1 - values if scale.is_error else -values
    return values, scale


def _likeliest_unit(values: Floats, *, of_classifiers: bool) -> Unit:
    """Seconds and percentages look alike, so only a table of the paper's features is taken as percent."""
    outside = _outside(values)
    if not of_classifiers:
        return "cost" if outside.any() else "error"
    often_outside = 4 * outside.sum(axis=0) > (np.abs(values) > 0).sum(axis=0)
    if not often_outside.any():
        return "error"  # A stray value is a slip, which is refused.
    return "percent" if often_outside.mean() > 0.5 and not _outside(values / 100).any() else "cost"


def _outside(shares: Floats) -> Bools:
    return (shares < 0) | (shares > 1)
